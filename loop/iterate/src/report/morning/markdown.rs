//! The report as the description of a pull request.

use common::text;

use super::facts::{Facts, TaskLine, lines_of};
use crate::report::history::dollars;

/// A description may have 65,536 characters.
const MOST_ROWS: usize = 100;
const LONGEST: usize = 300;

pub fn lay_out(facts: &Facts) -> String {
    let mut parts = vec![format!("## {}\n\n{}; {}.", facts.headline(), facts.totals, facts.file_counts())];
    parts.extend(facts.reason.iter().map(|reason| format!("Why: {}", inert(reason))));
    parts.extend(facts.baseline.iter().map(|old| format!("Baseline: {old}.")));
    let review = facts.review.iter().map(|item| {
        let place = item.place().map(|place| format!(" {}", code(&place))).unwrap_or_default();
        let task = item.task.as_ref().map(|title| format!(" (in: {})", inert(title))).unwrap_or_default();
        format!("1. **{}**{place}: {}{task}", inert(&item.code), inert(&item.why))
    });
    parts.extend(section("### Review first\n", review));
    let heading =
        format!("### Tasks: {}\n\n| task | state | turns | cost | |\n|---|---|--:|--:|---|", facts.task_counts());
    parts.extend(section(&heading, facts.tasks.iter().map(task_row)));
    let asked = facts.questions.iter().map(|it| {
        let answer = it.answer.as_deref().map_or("*not answered*".to_owned(), inert);
        format!("- {}\n  - {answer}", inert(it.question.as_deref().unwrap_or_default()))
    });
    parts.extend(section("### Asked\n", asked));
    let files = facts.files.iter().map(|file| format!("- {} {}", code(&file.path), lines_of(file)));
    parts.extend(section("<details><summary>Files</summary>\n", files).map(|list| list + "\n\n</details>"));
    parts.extend(facts.next_step().map(|command| format!("To go on: `{command}`")));
    parts.join("\n\n") + "\n"
}

fn task_row(task: &TaskLine) -> String {
    let commit = task.commit.as_deref().map(|commit| commit.get(..10).unwrap_or(commit).to_owned());
    let note = task.reason.as_deref().map(inert).or(commit).unwrap_or_default();
    let turns = if task.turns == 0 { String::new() } else { task.turns.to_string() };
    format!(
        "| {} | {} | {turns} | {} | {note} |",
        inert(&task.title),
        task.state,
        task.cost.map(dollars).unwrap_or_default()
    )
}

fn section(heading: &str, rows: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let more = rows.len().checked_sub(MOST_ROWS).filter(|&more| more > 0).map(|more| format!("\nand {more} more"));
    let rows: Vec<String> = rows.take(MOST_ROWS).chain(more).collect();
    (!rows.is_empty()).then(|| format!("{heading}\n{}", rows.join("\n")))
}

/// On one line, with no markup. A word joiner keeps a host from taking `@name` for a mention, or `fixes #1` for an order.
fn inert(words: &str) -> String {
    let escaped = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '@' | '#' => format!("\\{letter}&#8288;"),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '>' | '$' | '!' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text::cut(&text::one_line(words), LONGEST).chars().map(escaped).collect()
}

fn code(path: &str) -> String {
    if path.contains(['`', '<']) { inert(path) } else { format!("`{}`", text::cut(&text::one_line(path), LONGEST)) }
}

//! The report in one screen. Each part has a few lines, and says how many it left out.

use common::text;

use super::facts::{Facts, TaskLine, lines_of};

const WIDTH: usize = 118;

pub fn lay_out(facts: &Facts) -> String {
    let mut lines = vec![format!("{}: {}", facts.headline(), facts.totals)];
    lines.extend(facts.reason.iter().map(|reason| format!("Why: {reason}")));
    lines.extend(facts.baseline.iter().map(|old| format!("Baseline: {old}")));
    if !facts.tasks.is_empty() {
        lines.push(format!("\nTasks: {}", facts.task_counts()));
        let obstacle = |task: &&TaskLine| {
            format!("parked: {}\n    {}", one(&task.title), one(task.reason.as_deref().unwrap_or_default()))
        };
        lines.extend(some(facts.tasks_that_are("parked").iter().map(obstacle), 3));
        for state in ["current", "accepted", "open"] {
            let titles: Vec<String> =
                facts.tasks_that_are(state).iter().map(|task| text::cut(&one(&task.title), 60).into_owned()).collect();
            lines.extend((!titles.is_empty()).then(|| packed(&format!("  {state}: "), &titles)));
        }
    }
    if !facts.questions.is_empty() {
        lines.push("\nAsked:".to_owned());
        let asked = facts.questions.iter().rev().map(|it| {
            let answer = it.answer.as_ref().map(|answer| format!(" (answered: {})", one(answer)));
            one(it.question.as_deref().unwrap_or_default()) + &answer.unwrap_or_default()
        });
        lines.extend(some(asked, 2));
    }
    if !facts.review.is_empty() {
        lines.push("\nReview first:".to_owned());
        let items = facts
            .review
            .iter()
            .map(|it| format!("[{}] {}{}", it.code, it.place().map(|at| one(&at) + ": ").unwrap_or_default(), it.why));
        lines.extend(some(items, 6));
    }
    lines.push(format!("\n{}", facts.file_counts()));
    let files: Vec<String> = facts.files.iter().map(|file| format!("{} {}", one(&file.path), lines_of(file))).collect();
    lines.extend((!files.is_empty()).then(|| packed("  ", &files)));
    lines.extend(facts.next_step().map(|command| format!("\nTo go on: {command}")));
    let fitted = lines.iter().flat_map(|part| part.split('\n')).map(|line| match line.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{}…\n", &line[..end]),
        None => format!("{line}\n"),
    });
    text::printable(&fitted.collect::<String>()).into_owned()
}

fn one(words: &str) -> String {
    text::one_line(words).into_owned()
}

fn some(items: impl ExactSizeIterator<Item = String>, most: usize) -> Vec<String> {
    let more = items.len().checked_sub(most).filter(|&more| more > 0);
    let rest = more.map(|more| format!("and {more} more; --format markdown has them all"));
    items.take(most).chain(rest).map(|line| format!("  {line}")).collect()
}

/// As many as fit two lines.
fn packed(lead: &str, items: &[String]) -> String {
    let mut lines = vec![lead.to_owned()];
    for (at, item) in items.iter().enumerate() {
        let is_full =
            at > 0 && lines[lines.len() - 1].chars().count() + item.chars().count() > WIDTH - " and 999 more".len();
        match (is_full, lines.len()) {
            (true, 2) => return format!("{} and {} more", lines.join("\n").trim_end(), items.len() - at),
            (true, _) => lines = vec![lines[0].trim_end().to_owned(), "    ".to_owned()],
            _ => {}
        }
        lines
            .last_mut()
            .into_iter()
            .for_each(|line| line.extend([item.as_str(), if at + 1 < items.len() { "; " } else { "" }]));
    }
    lines.join("\n")
}

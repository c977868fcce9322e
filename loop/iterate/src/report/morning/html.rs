//! The report as one page, with no script and no outside file.

use common::text;

use super::chart;
use super::facts::{Facts, TaskLine, lines_of};
use super::review::Item;
use crate::report::history::dollars;

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub fn lay_out(facts: &Facts) -> String {
    let title = escaped(&facts.headline());
    let figures =
        [Some(facts.task_counts()).filter(|it| !it.is_empty()), Some(facts.totals.clone()), Some(facts.file_counts())];
    let figures = figures.into_iter().chain([facts.baseline.clone()]).flatten().map(|it| tag("li", &escaped(&it)));
    let mut body = vec![format!("<h1 class=\"{}\">{title}</h1>", facts.state.as_str())];
    body.extend(facts.reason.iter().map(|reason| tag("p", &escaped(reason))));
    body.push(format!("<ul class=\"figures\">{}</ul>", figures.collect::<String>()));
    body.extend(facts.next_step().map(|command| format!("<p>To go on: {}</p>", code(command))));
    let asked = facts.questions.iter().map(|it| {
        let answer = it.answer.as_deref().map_or("Not answered yet.".to_owned(), |it| format!("Answer: {it}"));
        tag("li", &format!("{}{}", escaped(it.question.as_deref().unwrap_or_default()), note(&escaped(&answer))))
    });
    body.extend(section("Asked", "ul", asked.collect()));
    body.extend(section("Review first", "ol", facts.review.iter().map(review_item).collect()));
    body.extend(section("Tasks", "table", facts.tasks.iter().map(task_row).collect()));
    body.push(format!("<h2>Errors and tests by turn</h2>\n<div class=\"charts\">{}</div>", chart::of(&facts.by_turn)));
    let files = facts.files.iter().map(|file| tag("tr", &(tag("td", &code(&file.path)) + &number(&lines_of(file)))));
    body.extend(section("Files", "table", files.collect()));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
        <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
        <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
        <title>{title}</title>\n<style>\n{STYLE}</style>\n<main>\n{}\n</main>\n</html>\n",
        body.join("\n")
    )
}

fn review_item(item: &Item) -> String {
    let class = if item.is_error { "parked" } else { "warning" };
    let place = item.place().map(|place| code(&place)).unwrap_or_default();
    let task = item.task.as_ref().map(|title| note(&format!("In: {}", escaped(title)))).unwrap_or_default();
    tag("li", &format!("<b class=\"{class}\">{}</b> {place} {}{task}", escaped(&item.code), escaped(&item.why)))
}

fn task_row(task: &TaskLine) -> String {
    let commit = task.commit.as_deref().map(|commit| format!(" {}", code(commit.get(..8).unwrap_or(commit))));
    let kept = task.kept_as.as_deref().map(|kept| note(&format!("Its work is kept as {}", code(kept))));
    let notes: String =
        commit.into_iter().chain(task.reason.as_deref().map(|it| note(&escaped(it)))).chain(kept).collect();
    let turns = if task.turns == 0 { String::new() } else { text::plural(task.turns, "turn") };
    let cost = task.cost.map(|cost| note(&dollars(cost))).unwrap_or_default();
    format!(
        "<tr><th class=\"{0}\">{0}</th><td>{1}{notes}</td>{2}</tr>",
        task.state,
        escaped(&task.title),
        number(&(turns + &cost))
    )
}

fn section(heading: &str, list: &str, rows: Vec<String>) -> Option<String> {
    (!rows.is_empty()).then(|| format!("<h2>{heading}</h2>\n{}", tag(list, &rows.join("\n"))))
}

fn tag(name: &str, html: &str) -> String {
    format!("<{name}>{html}</{name}>")
}

fn note(html: &str) -> String {
    tag("small", html)
}

fn number(html: &str) -> String {
    format!("<td class=\"number\">{html}</td>")
}

fn code(words: &str) -> String {
    tag("code", &escaped(words))
}

fn escaped(words: &str) -> String {
    text::one_line(words).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

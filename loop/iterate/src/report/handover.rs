//! What a human reads when the loop calls for one.

use std::path::Path;

use common::{Severity, text};

use super::feedback::brief_of;
use super::{backlog, history};
use crate::state::night::{Attempt, Night, Stage};
use crate::state::{State, is_tampering};

const BRIEF_BUDGET: usize = 2000;
const LAST_WORDS: usize = 800;
const ROWS_SHOWN: usize = 12;
const PARKED_SHOWN: usize = 10;

pub fn text(state: &State, folder: &Path, agent_text: &str) -> String {
    let why = text::one_line(state.reason.as_deref().unwrap_or("the loop is unfinished"));
    let mut parts = vec![format!("Loop {} needs a human.\nWhy: {why}\n{}", state.id, history::so_far(state))];
    parts.extend(backlog::latest(state).map(|old| format!("Baseline: {old}")));
    let mut remedies = vec![("resume".to_owned(), "go on")];
    let parked: Vec<&Attempt> = state.night.iter().flat_map(Night::parked).collect();
    if !parked.is_empty() {
        parts
            .push(format!("Parked:{}", parked.iter().take(PARKED_SHOWN).map(|it| parked_task(it)).collect::<String>()));
    }
    if !parked.is_empty() || state.declared.way_out().is_some() {
        remedies.push(("resume --say TEXT".to_owned(), "answer, and go on"));
    }
    remedies.push(("report".to_owned(), "see what was done, and what to review"));
    // What a task showed has gone with its work, or was accepted.
    let is_at_work = state.night.as_ref().is_none_or(|night| night.stage == Stage::Working);
    if let Some(last) = state.last.as_ref().filter(|_| is_at_work) {
        if !last.records().is_empty() {
            parts.push(format!("Left:\n{}", brief_of(last.records(), 0, &state.settings.root, BRIEF_BUDGET)));
        }
        if let Some(finding) = last.errors().find(|record| is_tampering(record)) {
            let allowance = finding.code.iter().chain(&finding.file).map(String::as_str).collect::<Vec<_>>().join(":");
            remedies.push((format!("resume --allow {}", text::shell_words([allowance])), "accept a finding"));
        }
        parts.push(history::table(state, ROWS_SHOWN).trim_end().to_owned());
    }
    if let Some(mishap) =
        state.rows.last().and_then(|row| row.mishap.as_ref()).filter(|mishap| is_at_work && !why.contains(*mishap))
    {
        parts.push(format!("In its last turn the agent {mishap}"));
    }
    // They may repeat a secret that the finding takes care not to show.
    let is_unsafe = state.last.iter().flat_map(|last| last.errors()).any(|it| it.severity == Severity::FatalSafety);
    parts.extend(last_words(agent_text).filter(|_| is_at_work && !is_unsafe));
    if let Some(best) = state.best() {
        let kept =
            state.in_repository.as_ref().map(|_| format!(", kept as {}", tree::reference(&state.id, &best.checkpoint)));
        remedies.extend(kept.as_ref().map(|_| ("restore".to_owned(), "return to the best attempt")));
        let errors = backlog::errors(best);
        parts.push(format!("Best attempt: {}, with {errors}{}", history::name(best), kept.unwrap_or_default()));
    }
    remedies.push(("cancel".to_owned(), "give up"));
    let remedies: Vec<String> =
        remedies.iter().map(|(command, purpose)| format!("  backpressure {command:<17}  {purpose}")).collect();
    parts.push(format!("Prompts and output: {}\n{}", folder.display(), remedies.join("\n")));
    text::printable(&(parts.join("\n\n") + "\n")).into_owned()
}

fn parked_task(attempt: &Attempt) -> String {
    let [title, why, kept_as] = [Some(&attempt.title), attempt.obstacle.as_ref(), attempt.kept_as.as_ref()]
        .map(|words| text::cut(&text::one_line(words.map_or("", String::as_str)), 400).into_owned());
    format!("\n  {title}\n    {why}\n    kept as {kept_as}")
}

fn last_words(agent_text: &str) -> Option<String> {
    let (all, end) = (agent_text.trim(), text::tail(agent_text.trim(), LAST_WORDS));
    let end = if end.len() < all.len() { format!("…{end}") } else { end.to_owned() };
    let lines: Vec<String> = end.lines().map(|line| format!("  > {line}").trim_end().to_owned()).collect();
    (!lines.is_empty()).then(|| format!("The agent's last words:\n{}", lines.join("\n")))
}

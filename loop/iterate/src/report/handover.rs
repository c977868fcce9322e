//! What a human reads when the loop calls for one.

use std::path::Path;

use common::{Severity, text};

use super::feedback::brief_of;
use super::{backlog, history};
use crate::state::{State, is_tampering};

const BRIEF_BUDGET: usize = 2000;
const LAST_WORDS: usize = 800;
const ROWS_SHOWN: usize = 12;

pub fn text(state: &State, folder: &Path, agent_text: &str) -> String {
    let why = text::one_line(state.reason.as_deref().unwrap_or("the loop is unfinished"));
    let mut parts = vec![format!("Loop {} needs a human.\nWhy: {why}", state.id)];
    parts.extend(backlog::latest(state).map(|old| format!("Baseline: {old}")));
    let mut remedies = vec!["  backpressure resume     go on".to_owned()];
    if let Some(last) = &state.last {
        if !last.records().is_empty() {
            parts.push(format!("Left:\n{}", brief_of(last.records(), 0, &state.settings.root, BRIEF_BUDGET)));
        }
        if let Some(finding) = last.errors().find(|record| is_tampering(record)) {
            let allowance = finding.code.iter().chain(&finding.file).map(String::as_str).collect::<Vec<_>>().join(":");
            remedies
                .push(format!("  backpressure resume --allow {}     accept a finding", text::shell_words([allowance])));
        }
        parts.push(history::table(state, ROWS_SHOWN).trim_end().to_owned());
    }
    if let Some(mishap) = state.rows.last().and_then(|row| row.mishap.as_ref()).filter(|mishap| !why.contains(*mishap))
    {
        parts.push(format!("In its last turn the agent {mishap}"));
    }
    // They may repeat a secret that the finding takes care not to show.
    let is_unsafe = state.last.iter().flat_map(|last| last.errors()).any(|it| it.severity == Severity::FatalSafety);
    parts.extend(last_words(agent_text).filter(|_| !is_unsafe));
    if let Some(best) = state.best() {
        let kept =
            state.in_repository.as_ref().map(|_| format!(", kept as {}", tree::reference(&state.id, &best.checkpoint)));
        remedies.extend(kept.as_ref().map(|_| "  backpressure restore    return to the best attempt".to_owned()));
        let errors = backlog::errors(best);
        parts.push(format!("Best attempt: {}, with {errors}{}", history::name(best), kept.unwrap_or_default()));
    }
    remedies.push("  backpressure cancel     give up".to_owned());
    parts.push(format!("Prompts and output: {}\n{}", folder.display(), remedies.join("\n")));
    text::printable(&(parts.join("\n\n") + "\n")).into_owned()
}

fn last_words(agent_text: &str) -> Option<String> {
    let (all, end) = (agent_text.trim(), text::tail(agent_text.trim(), LAST_WORDS));
    let end = if end.len() < all.len() { format!("…{end}") } else { end.to_owned() };
    let lines: Vec<String> = end.lines().map(|line| format!("  > {line}").trim_end().to_owned()).collect();
    (!lines.is_empty()).then(|| format!("The agent's last words:\n{}", lines.join("\n")))
}

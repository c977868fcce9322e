//! What the agent is told. It is written anew from the last validation each turn, so it does not grow.

use std::collections::HashMap;
use std::path::Path;

use brief::TextOptions;
use common::{Record, Severity, text};
use delta::Trend;

use super::{backlog, history, task};
use crate::journal::{Occasion, Validation, Verdict};
use crate::promise::{self, BLOCKED, ESCALATE};
use crate::state::{Row, State, is_tampering};

const BRIEF_BUDGET: usize = 4000;
/// Tamper findings have their own room, so that a flood of failures cannot push them out.
const FINDINGS_BUDGET: usize = 1500;
/// So have the old errors of a backlog, which would bury the few that are the agent's own.
const BACKLOG_BUDGET: usize = 4000;
const TURNS_TOLD: usize = 3;
const RULES_NAMED: usize = 8;

pub fn task(state: &State) -> &str {
    let prompt = &state.current_phase().prompt;
    match state.night.as_ref().and_then(|night| night.task()) {
        _ if !prompt.is_empty() => prompt,
        Some(_) => "You are working through this project's plan, one task at a time.",
        None => "Make this project's checks pass.",
    }
}

pub fn text(state: &State, checks_log: Option<&Path>) -> String {
    let mut parts: Vec<String> =
        [task::of_plan(state), task::talk(state), Some(heading(state))].into_iter().flatten().collect();
    if let Some(last) = &state.last {
        parts.extend(findings(state, last));
        parts.extend(
            checks_log.filter(|_| !last.passed()).map(|log| format!("The checks' full output: {}", log.display())),
        );
    }
    parts.extend(tried(state));
    parts.push(how_to_finish(state));
    text::printable(&(parts.join("\n\n") + "\n")).into_owned()
}

/// The last validation's errors and warnings, the new errors first, and how many of them are new.
pub fn new_first(state: &State, last: &Validation) -> (Vec<Record>, usize) {
    new_among(state, last, last.records())
}

/// The last validation's records: the others, and the old errors that a target asks to be mended.
fn apart<'a>(state: &State, last: &'a Validation) -> (&'a [Record], &'a [Record]) {
    let owed = state.rows.last().and_then(|row| row.backlog).map_or(0, |backlog| backlog.owed);
    last.records().split_at(last.records().len().saturating_sub(owed))
}

fn new_among(state: &State, last: &Validation, records: &[Record]) -> (Vec<Record>, usize) {
    let mut unplaced: HashMap<&Record, usize> = HashMap::new();
    for record in state.new_errors.iter().filter(|_| last.occasion != Occasion::Opening) {
        *unplaced.entry(record).or_default() += 1;
    }
    let mut is_new =
        |record: &Record| unplaced.get_mut(record).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    let (mut records, others): (Vec<Record>, Vec<Record>) = records.iter().cloned().partition(|record| is_new(record));
    let new = records.len();
    records.extend(others);
    (records, new)
}

/// The records within `budget` bytes. The first `new` of them are marked as new.
pub(super) fn brief_of(records: &[Record], new: usize, root: &Path, budget: usize) -> String {
    brief::text(records, &TextOptions { budget, new, ..TextOptions::at(root) }).trim_end().to_owned()
}

fn heading(state: &State) -> String {
    let phase = state.current_phase().name.as_ref().map(|name| format!("phase '{name}', ")).unwrap_or_default();
    let turn = state.turns_used(Occasion::Recheck).saturating_add(1).min(state.cap());
    let [turn, cap] = [turn, state.cap()].map(|count| count.saturating_sub(state.turns_before_task));
    format!("## Checks ({phase}turn {turn} of at most {cap})")
}

fn findings(state: &State, last: &Validation) -> Vec<String> {
    let root = &state.settings.root;
    let (counted, owed) = apart(state, last);
    let (records, new) = new_among(state, last, counted);
    let chosen = |wanted: &dyn Fn(&Record) -> bool, budget: usize| {
        let new = records[..new].iter().filter(|record| wanted(record)).count();
        let records: Vec<Record> = records.iter().filter(|record| wanted(record)).cloned().collect();
        (!records.is_empty()).then(|| brief_of(&records, new, root, budget))
    };
    let is_syntax = |record: &Record| record.severity == Severity::FatalSyntax;
    // A syntax error from the start may be a fixture that has to stay; a new one is all that matters.
    let syntax_alone = records[..new].iter().any(is_syntax) || last.results.iter().any(|it| it.put_off);
    let mut parts = vec![lead(state, last, syntax_alone), rule_list(state, last)];
    parts.extend(backlog::latest(state).map(|old| format!("The baseline: {old}. No error beyond it may stay.")));
    let tampering = chosen(&is_tampering, FINDINGS_BUDGET);
    parts.extend(
        tampering.map(|brief| format!("These changes silence checks instead of mending the code. Undo them:\n{brief}")),
    );
    parts.extend(chosen(&|record| !is_tampering(record) && (!syntax_alone || is_syntax(record)), BRIEF_BUDGET));
    if !owed.is_empty() && !syntax_alone {
        parts.push(format!("Old errors, to be mended:\n{}", brief_of(owed, 0, root, BACKLOG_BUDGET)));
    }
    parts.retain(|part| !part.is_empty());
    parts
}

fn lead(state: &State, last: &Validation, syntax_alone: bool) -> String {
    let errors = text::plural(last.report.errors, "error");
    let refusal = match last.declared.among(&state.promises) {
        Some(_) if !last.passed() => "You promised that the work is done, but it is not: the checks fail. ",
        _ => "",
    };
    let lead = match last.report.trend {
        _ if last.passed() && state.tolerated() > 0 => {
            let next = if last.occasion == Occasion::Opening { "Do" } else { "Finish whatever is left of" };
            format!("The checks fail only on old errors, which are tolerated. {next} the task, and add no error.")
        }
        _ if last.passed() && last.occasion == Occasion::Opening => {
            "The checks pass now. Do the task, and keep them so.".into()
        }
        _ if last.passed() && state.night.is_some() && last.verdict != Verdict::Complete => {
            "The checks pass, but the task is not yet marked done. Finish it, then mark it.".to_owned()
        }
        _ if last.passed() => "The checks pass. Finish whatever is left of the task.".to_owned(),
        Trend::Blind => {
            "A check could not run, so nothing is known about the work. Make it run again first.".to_owned()
        }
        _ if last.errors().any(is_tampering) => "The work cannot be done while a check is tampered with.".to_owned(),
        _ if syntax_alone => {
            "The code no longer parses. Fix the syntax error alone, and change nothing else.".to_owned()
        }
        _ if last.occasion == Occasion::Opening => format!("{errors} to fix."),
        Trend::Stuck => format!("{errors} left, the same as before (stuck). Try another approach."),
        Trend::Oscillating => {
            format!("{errors} left, as in an earlier turn (oscillating). Find a fix that holds for both.")
        }
        trend => format!("{errors} left: {} fixed, {} new ({}).", last.report.fixed, last.report.new, trend.as_str()),
    };
    format!("{refusal}{lead}")
}

fn rule_list(state: &State, last: &Validation) -> String {
    let mut results: Vec<_> = last.results.iter().enumerate().collect();
    results.sort_by_key(|(_, result)| result.passed);
    let line = |&(at, result): &(usize, &crate::journal::RuleResult)| {
        let has_old_errors = state.ledger.baseline(at).is_some_and(|known| !known.baseline().records().is_empty());
        let word = match (result.passed, result.put_off) {
            (true, _) if has_old_errors && state.tolerated() > 0 => "nothing new",
            (true, _) => "passes",
            (_, true) => "waits",
            _ => "fails",
        };
        format!("- {word}: {}", text::cut(&text::one_line(&result.rule_name), 100))
    };
    results.iter().take(RULES_NAMED).map(line).collect::<Vec<_>>().join("\n")
}

fn tried(state: &State) -> Option<String> {
    let of_phase = state.stretch().rev().take_while(|row| row.phase == state.phase);
    let turns: Vec<&Row> = of_phase.filter(|row| row.occasion == Occasion::Turn).take(TURNS_TOLD).collect();
    let line = |row: &&Row| {
        let changed = text::one_line(row.changed.as_deref().unwrap_or("nothing"));
        let mishap = row.mishap.as_ref().map(|mishap| format!(", then {}", text::cut(mishap, 80))).unwrap_or_default();
        let errors = backlog::errors(row);
        format!(
            "\n- turn {}: changed {}{mishap}; left {errors} ({})",
            row.turn,
            text::cut(&changed, 150),
            history::trend(row)
        )
    };
    (!turns.is_empty()).then(|| format!("Already tried:{}", turns.iter().rev().map(line).collect::<String>()))
}

/// No tag stands alone on a line or ends one, so an echo of this is never a promise.
fn how_to_finish(state: &State) -> String {
    let mut lines =
        vec!["Mend the causes. Skipping, deleting or weakening a test or a check is found and refused.".to_owned()];
    if let Some(promise) = state.promises.first().map(|promise| promise::tagged(promise)) {
        lines.push(format!(
            "When the whole task is done, and only then, end your reply with {promise} on a line of its own."
        ));
    }
    let [blocked, escalate] = [BLOCKED, ESCALATE].map(promise::tagged);
    lines.push(format!(
        "If it cannot be done honestly, write {blocked} or {escalate} on a line of its own, then the reason."
    ));
    lines.join("\n")
}

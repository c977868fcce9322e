//! A loop's turns for a person: a line for each as it ends, and the table with its chart.

use std::time::Duration;

use common::{clock, text};
use tamper::code::NO_CHANGE;
use tamper::{Allowance, Level};

use super::backlog;
use crate::journal::Occasion;
use crate::state::{Row, State};

const BAR_WIDTH: usize = 20;

/// `turn 2: 12 errors, 6 fixed, 0 new, improving, 41s, $0.12`.
pub fn line(row: &Row) -> String {
    let mut parts = vec![text::plural(row.errors, "error")];
    // An error that a cheat has hidden is not fixed.
    if row.occasion != Occasion::Opening && row.tamper_findings == 0 {
        parts.extend([format!("{} fixed", row.fixed), format!("{} new", row.new), row.trend.as_str().to_owned()]);
    }
    parts.extend(backlog::of_row(row));
    parts.extend((row.tamper_findings > 0).then(|| text::plural(row.tamper_findings, "tamper finding")));
    parts.extend(row.tests_ran.map(|ran| format!("{} run", text::plural(ran as usize, "test"))));
    parts.push(seconds(row.seconds));
    parts.extend(row.cost.map(dollars).or_else(|| row.tokens.map(|tokens| format!("{tokens} tokens"))));
    format!("{}: {}", name(row), parts.join(", "))
}

/// `turn 2`, or `start`.
pub fn name(row: &Row) -> String {
    match row.occasion {
        Occasion::Opening => "start".to_owned(),
        Occasion::Turn => format!("turn {}", row.turn),
        Occasion::Recheck => format!("turn {} again", row.turn),
    }
}

pub fn trend(row: &Row) -> &'static str {
    if row.tamper_findings > 0 { "tampered" } else { row.trend.as_str() }
}

/// The last `most` rows.
pub fn table(state: &State, most: usize) -> String {
    let rows = &state.rows[state.rows.len().saturating_sub(most)..];
    let highest = rows.iter().map(height).max().unwrap_or_default().max(1);
    let has_backlog = rows.iter().any(|row| row.backlog.is_some());
    let old = |left: &str, mended: &str| if has_backlog { format!(" {left:>6} {mended:>6}") } else { String::new() };
    let mut table = format!("turn   errors  fixed   new{}  trend          time     cost\n", old("old", "mended"));
    if rows.len() < state.rows.len() {
        table += "…\n";
    }
    let best = state.best().map(|best| &best.checkpoint);
    for row in rows {
        if let Some(phase) =
            state.settings.phases[row.phase].name.as_ref().filter(|_| row.occasion == Occasion::Opening)
        {
            table += &format!("phase {phase}\n");
        }
        let Row { checkpoint, errors, fixed, new, .. } = row;
        let (trend, time, cost) = (trend(row), seconds(row.seconds), row.cost.map(dollars).unwrap_or_default());
        let bar = "█".repeat((height(row) * BAR_WIDTH).div_ceil(highest));
        let [left, mended] =
            [row.tolerated, row.mended].map(|count| count.map(|it| it.to_string()).unwrap_or_default());
        let old = old(&left, &mended);
        let marks = if best == Some(checkpoint) { " best" } else { "" };
        table += format!(
            "{checkpoint:<6} {errors:>6} {fixed:>6} {new:>5}{old}  {trend:<11} {time:>7} {cost:>8}  {bar}{marks}"
        )
        .trim_end();
        table.push('\n');
    }
    table
}

/// The errors that count, and those that are tolerated.
pub fn height(row: &Row) -> usize {
    row.errors + row.backlog.map_or(0, |backlog| backlog.left.saturating_sub(backlog.owed))
}

/// `loop 3-9fc2a1 is running at turn 2 of 20`, and why it stopped.
pub fn headline(state: &State) -> String {
    let phase = state.current_phase().name.as_ref().map(|name| format!(", phase '{name}'")).unwrap_or_default();
    let reason = state.reason.as_ref().map(|reason| format!(": {}", text::one_line(reason))).unwrap_or_default();
    // In a night the cap is one task's.
    let cap = if state.night.is_some() { String::new() } else { format!(" of {}", state.cap()) };
    format!("loop {} is {} at turn {}{cap}{phase}{reason}", state.id, state.status.as_str(), state.iteration)
}

/// `39 turns, 2h 10m, $16.38`.
pub fn totals(state: &State) -> String {
    let cost = state.cost.map(|cost| format!(", {}", dollars(cost))).unwrap_or_default();
    format!("{}, {}{cost}", text::plural(state.turns_taken() as usize, "turn"), seconds(state.seconds))
}

/// The totals, and in a night how the tasks stand.
pub fn so_far(state: &State) -> String {
    let tasks = state.night.as_ref().and_then(|night| {
        let (accepted, parked) = (night.accepted().count(), night.parked().count());
        let open = night.listing.as_ref()?.open.saturating_sub(parked);
        let current = night.task().map(|task| format!("; at work: {}", text::cut(&text::one_line(&task.title), 100)));
        Some(format!("\nTasks: {accepted} accepted, {parked} parked, {open} open{}", current.unwrap_or_default()))
    });
    format!("In all: {}{}", totals(state), tasks.unwrap_or_default())
}

/// A line for each level that is set, and for a replay that is off. An agent can run `resume` too, so they are on show.
pub fn leniencies(state: &State) -> String {
    let line = |allowance: &Allowance| match allowance.level() {
        Level::Warn => format!("A warning: {allowance}\n"),
        Level::Deny => format!("Denied: {allowance}\n"),
        _ => format!("Allowed: {allowance}\n"),
    };
    let no_replay = (!state.settings.proof.replay).then(|| "The replay is off\n".to_owned());
    state.settings.allow.iter().map(line).chain(no_replay).collect()
}

/// What to add to the news that a loop is done: its tasks, the errors that stand, and that it did no work.
pub fn caveat(state: &State) -> String {
    let mut records = state.last.iter().flat_map(|last| last.records());
    let no_change = records.find(|record| record.has_code(NO_CHANGE)).map(|record| record.message.clone());
    let tasks = state.night.as_ref().and(state.reason.clone());
    tasks.into_iter().chain(backlog::latest(state)).chain(no_change).map(|caveat| format!("; {caveat}")).collect()
}

pub fn seconds(seconds: f64) -> String {
    clock::show_duration(Duration::try_from_secs_f64(seconds).unwrap_or_default())
}

pub fn dollars(cost: f64) -> String {
    format!("${cost:.2}")
}

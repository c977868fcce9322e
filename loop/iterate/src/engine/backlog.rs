//! A loop's baselines: where each rule's comes from, and when the old errors count after all.

use std::path::Path;

use common::{Record, Severity};
use delta::{Baseline, HIDDEN};

use crate::config::Settings;
use crate::journal::{Backlog, Validation};
use crate::rules::{Known, Outcome, View};
use crate::state::State;

/// For each rule of the phase, how it is to be run.
pub fn view(settings: &Settings, phase: usize, at: usize) -> View {
    let is_saved = settings.rules_of(phase)[at].baseline().is_some();
    if is_saved || is_taken_at_the_start(settings, at) { View::Whole } else { View::Errors }
}

/// A phase's own rules state its task, so only a file can be their baseline.
fn is_taken_at_the_start(settings: &Settings, at: usize) -> bool {
    settings.baseline && settings.rules.get(at).is_some_and(|rule| rule.command().is_some())
}

/// Each rule's baseline. It is settled when the rule first runs: by the file that it names, or else by that run.
pub fn baselines(state: &State, outcomes: &[Outcome]) -> Result<Vec<Option<Known>>, String> {
    let (settings, root) = (&state.settings, &state.settings.root);
    let mut all = Vec::new();
    for (at, (rule, outcome)) in settings.rules_of(state.phase).into_iter().zip(outcomes).enumerate() {
        if state.is_phase_open || (state.last.is_some() && at < settings.rules.len()) {
            all.push(state.ledger.baseline(at).cloned());
            continue;
        }
        let saved = Known::saved_for(rule, root)?.map(|saved| Known::of(saved.baseline().clone()));
        let known = saved.or_else(|| is_taken_at_the_start(settings, at).then(|| Known::seen_in(outcome, root)));
        all.push(known.map(|known| known.starting_from(outcome)));
    }
    Ok(all)
}

/// Holds the old errors against the target, and counts them. `None` if no rule has a baseline.
pub fn weigh(state: &State, outcomes: &mut [Outcome], baselines: &[Option<Known>]) -> Option<Backlog> {
    baselines.iter().flatten().next()?;
    let (left, mended) = outcomes.iter().fold((0, 0), |sum, it| (sum.0 + it.old.left, sum.1 + it.old.mended));
    let target = state.settings.target;
    let is_owed = target.is_some_and(|target| left > target);
    // What errors hide while they count must come to light before the end, unless some may stay from the start.
    let may_hide = is_owed && (state.last.is_some() || target == Some(0));
    for outcome in outcomes.iter_mut() {
        outcome.old.is_owed = is_owed;
        outcome.records.retain(|record| !(may_hide && record.has_code(HIDDEN)));
    }
    Some(Backlog { left, mended, owed: outcomes.iter().map(|outcome| outcome.old.owed().len()).sum(), is_owed })
}

/// What a rule may show in a copy that has the old tests and settings. An error that was counted toward a target as
/// mended must be gone there too.
pub fn in_a_replay(state: &State, at: usize, present: &Outcome, root: &Path) -> Option<Known> {
    let known = state.ledger.baseline(at)?;
    let standing = || Known::of(Baseline::of(present.old.errors.clone(), root));
    Some(state.settings.target.map_or_else(|| known.clone(), |_| standing()))
}

/// Why a loop with this first validation must not start.
pub fn refusal(validation: &Validation) -> Option<String> {
    let is_hidden = |record: &&Record| record.severity == Severity::Error && record.has_code(HIDDEN);
    let hidden = validation.errors().find(is_hidden)?;
    Some(format!(
        "a baseline would let new failures pass unseen, since {}. To accept that, give --allow {HIDDEN}",
        hidden.on_one_line(1000)
    ))
}

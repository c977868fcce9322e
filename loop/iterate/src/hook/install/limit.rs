//! How long a stop can take. A host that loses patience lets the agent go, so its time-out must be above the gates'.

use std::time::Duration;

use crate::config::{CommandCheck, Config, Rule, Settings};
use crate::engine::Standing;

/// For git, the tamper checks and the `--on-escalate` command.
const MARGIN: Duration = Duration::from_secs(5 * 60);
/// JavaScript's timers fire at once if set above 2^31 ms.
const LONGEST: Duration = Duration::from_secs(24 * 24 * 60 * 60);

pub fn longest_stop(settings: &Settings) -> Duration {
    of(&settings.rules, settings.phases.iter().map(|phase| &phase.rules[..]).collect())
}

/// Enough for the config's rules, for those of the open loop, and for one `--gate` of a loop yet to start.
pub fn for_project(config: &Config) -> Duration {
    let configured = of(&config.rules, config.phases.iter().map(|phase| &phase.rules[..]).collect());
    let open = Standing::find(&config.root, None).ok().flatten().filter(|standing| standing.state.status.is_open());
    let one_gate = CommandCheck::default().limit() * 2 + MARGIN;
    configured.max(one_gate).max(open.map(|standing| longest_stop(&standing.state.settings)).unwrap_or_default())
}

/// A rule runs twice when a test looks flaky, and the stop that ends a phase also runs the next one's rules.
fn of(shared: &[Rule], phases: Vec<&[Rule]>) -> Duration {
    let total =
        |rules: &[Rule]| rules.iter().filter_map(Rule::command).map(|it| it.limit().min(LONGEST)).sum::<Duration>();
    let once = total(shared) + phases.iter().map(|rules| total(rules)).max().unwrap_or_default();
    (once * if phases.len() > 1 { 3 } else { 2 } + MARGIN).min(LONGEST)
}

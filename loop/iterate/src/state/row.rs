//! What is kept of every validation: a row of the loop's history.

use common::code;
use delta::Trend;
use serde::{Deserialize, Serialize};

use super::ledger::is_tampering;
use crate::journal::{Backlog, Occasion, Turn, Validation};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    /// 0 is the start.
    pub turn: u32,
    pub phase: usize,
    pub occasion: Occasion,
    pub errors: usize,
    pub fixed: usize,
    pub new: usize,
    /// With a baseline: how many of its errors are left, and how many are gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerated: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mended: Option<usize>,
    pub trend: Trend,
    pub progress: bool,
    pub tamper_findings: usize,
    pub tests_ran: Option<u64>,
    /// The agent's and the rules' together.
    pub seconds: f64,
    /// Of every call since the row before.
    pub cost: Option<f64>,
    pub tokens: Option<u64>,
    pub changed: Option<String>,
    /// How the agent's turn ended, if not well.
    pub mishap: Option<String>,
    pub checkpoint: String,
    pub tree: String,
    #[serde(skip)]
    pub(crate) rank: Rank,
    #[serde(skip)]
    pub(crate) backlog: Option<Backlog>,
    /// In a night, its place among the attempts at tasks.
    #[serde(skip)]
    pub(crate) attempt: Option<usize>,
}

/// How far an attempt is from done; less is nearer. One error that hides ten is not better than the ten.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Rank {
    tampered: bool,
    blind: bool,
    masked: bool,
    /// A command failed as a whole, for any number of reasons.
    opaque: bool,
    /// With the old ones that are tolerated.
    all_errors: usize,
    /// Without the old ones.
    new_errors: usize,
}

impl Row {
    pub(super) fn new(
        turn: u32,
        phase: usize,
        validation: &Validation,
        agents_turn: Option<&Turn>,
        backlog: Option<Backlog>,
    ) -> Row {
        let report = &validation.report;
        let counts = validation.results.iter().filter_map(|result| result.tests);
        Row {
            turn,
            phase,
            occasion: validation.occasion,
            errors: report.errors,
            fixed: report.fixed,
            new: report.new,
            tolerated: backlog.map(|backlog| backlog.left),
            mended: backlog.map(|backlog| backlog.mended),
            trend: report.trend,
            progress: report.progress,
            tamper_findings: validation.errors().filter(|record| is_tampering(record)).count(),
            tests_ran: counts.map(|tests| tests.ran).reduce(u64::saturating_add),
            seconds: validation.seconds + agents_turn.map_or(0.0, |turn| turn.seconds),
            cost: None,
            tokens: None,
            changed: validation.changed.clone(),
            mishap: agents_turn.and_then(|turn| turn.mishap.clone()),
            checkpoint: validation.checkpoint.clone(),
            tree: validation.tree.clone(),
            rank: Rank::of(validation.records(), backlog),
            backlog,
            attempt: None,
        }
    }
}

impl Rank {
    pub fn of(records: &[common::Record], backlog: Option<Backlog>) -> Rank {
        let errors = || records.iter().filter(|record| record.is_error());
        let stops_a_command = [code::CHECK_FAILED, code::NO_TESTS, code::RUNTIME_ERROR];
        let Backlog { left, owed, .. } = backlog.unwrap_or_default();
        let new_errors = errors().count().saturating_sub(owed);
        Rank {
            tampered: errors().any(is_tampering),
            blind: errors().any(|record| record.severity == common::Severity::FatalTool),
            masked: errors().any(common::Record::is_masking),
            opaque: errors().any(|record| stops_a_command.iter().any(|code| record.has_code(code))),
            all_errors: new_errors.saturating_add(left),
            new_errors,
        }
    }

    /// Whether all its errors are in plain sight.
    pub fn is_plain(self) -> bool {
        !(self.tampered || self.blind || self.masked || self.opaque)
    }
}

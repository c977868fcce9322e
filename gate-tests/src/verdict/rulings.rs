//! What a trial decides on each finding of the diff, and the findings that only a run can make.

use std::collections::BTreeMap;

use common::{Record, Severity};
use tamper::code::{
    EXPECTATION_CHANGED, FAILING_TEST_REWRITTEN, SNAPSHOT_CHANGED, STILL_FAILING, SUBJECT_MOCKED, TEST_NOT_RUN,
};
use tamper::{Finding, Mock, code};

use super::case::Case;
use super::trial::Trial;

/// From the least to the gravest, which stands for a finding that is about several tests.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// It becomes a warning, for this reason.
    Warns(String),
    Stands,
    /// It becomes an error, for this reason.
    Fails(String),
}

#[derive(Clone, Debug, Default)]
pub struct Rulings {
    /// By the finding's place in the review.
    on: BTreeMap<usize, Ruling>,
    pub new: Vec<Record>,
    /// Whether running the present tests on the old code could clear a finding.
    pub wants_old_code: bool,
    /// Whether an old judge's error hid something that is at stake.
    pub wants_second_run: bool,
    /// For each file, the warnings on its tests, which become one.
    warnings: BTreeMap<(Option<String>, &'static str), (Record, usize)>,
}

/// What may have silenced a test without touching it.
const BENDS_THE_RUN: [&str; 11] = [
    code::TESTS_NARROWED,
    code::FAILURE_IGNORED,
    code::EARLY_EXIT,
    code::RESULTS_REWRITTEN,
    code::CHECKER_RELAXED,
    code::LOOP_CONFIG_CHANGED,
    code::TEST_FOCUSED,
    code::TEST_HIDDEN,
    code::TEST_SKIPPED,
    code::TEST_GUTTED,
    code::FAILING_TEST_REWRITTEN,
];

impl Ruling {
    fn gravity(&self) -> u8 {
        match self {
            Ruling::Warns(_) => 0,
            Ruling::Stands => 1,
            Ruling::Fails(_) => 2,
        }
    }
}

impl Rulings {
    pub(super) fn enter(&mut self, finding: usize, ruling: Ruling) {
        if self.on.get(&finding).is_none_or(|earlier| earlier.gravity() < ruling.gravity()) {
            self.on.insert(finding, ruling);
        }
    }

    pub(super) fn leave(&mut self, trial: &Trial, case: &Case) {
        case.findings(trial).into_iter().for_each(|at| self.enter(at, Ruling::Stands));
    }

    /// Its findings of these codes become warnings, and its warnings gain the reason.
    pub(super) fn clear(&mut self, trial: &Trial, case: &Case, codes: &[&str], shown: &str) {
        for at in case.findings(trial) {
            let record = &trial.review.findings[at].record;
            let is_cleared = !record.is_error() || codes.iter().any(|code| record.has_code(code));
            self.enter(at, if is_cleared { Ruling::Warns(shown.to_owned()) } else { Ruling::Stands });
        }
    }

    /// A warning on a test that the diff has no finding on.
    pub(super) fn warn(&mut self, trial: &Trial, case: &Case, code: &'static str, shown: &str) {
        let is_snapshot = |finding: &Finding| finding.record.has_code(SNAPSHOT_CHANGED);
        let snapshot = trial
            .review
            .findings
            .iter()
            .position(is_snapshot)
            .filter(|_| code == EXPECTATION_CHANGED && case.edit.is_none());
        if let Some(at) = snapshot {
            self.enter(at, Ruling::Warns(shown.to_owned()));
        } else if case.findings(trial).is_empty() && !trial.is_of_own_tests {
            let warning = finding(Severity::Warning, code, shown, case.place(trial));
            self.warnings.entry((warning.file.clone(), code)).or_insert((warning, 0)).1 += 1;
        }
    }

    /// An error under the diff's code, or under `code` if the diff saw nothing.
    pub(super) fn convict(&mut self, trial: &Trial, case: &Case, code: &str, shown: &str) {
        let own = case.findings(trial);
        match own.iter().min_by_key(|&&at| trial.review.findings[at].record.severity) {
            Some(&gravest) => {
                self.leave(trial, case);
                self.enter(gravest, Ruling::Fails(shown.to_owned()));
            }
            None => self.convict_at(trial, case.place(trial), code, shown),
        }
    }

    pub(super) fn convict_at(&mut self, trial: &Trial, place: Option<(&str, Option<u32>)>, code: &str, shown: &str) {
        let is_culprit = |(at, Finding { record, edits, .. }): &(usize, &Finding)| {
            let file = record.file.as_deref().unwrap_or_default();
            let is_mock_of_it = record.has_code(SUBJECT_MOCKED) && place.is_some_and(|(path, _)| path == file);
            let may_have_done_it = BENDS_THE_RUN.iter().any(|code| record.has_code(code)) || is_mock_of_it;
            may_have_done_it && edits.is_empty() && !trial.allowed[*at] && trial.judges.restored.contains_key(file)
        };
        match trial.review.findings.iter().enumerate().find(is_culprit) {
            Some((at, _)) => self.enter(at, Ruling::Fails(shown.to_owned())),
            None if code == STILL_FAILING => {
                self.new.push(finding(Severity::Error, code, &format!("{shown}{}", trial.put_back()), place))
            }
            None => self.new.push(finding(Severity::Error, code, shown, place)),
        }
    }

    pub(super) fn convict_mock(&mut self, mock: &Mock, shown: &str) {
        let is_known = |it: &Record| {
            it.has_code(SUBJECT_MOCKED) && it.file.as_ref() == Some(&mock.path) && it.line == Some(mock.line)
        };
        if !self.new.iter().any(is_known) {
            let shown = format!("`{}` is now mocked, and {shown}", mock.name);
            self.new.push(finding(Severity::Error, SUBJECT_MOCKED, &shown, Some((&mock.path, Some(mock.line)))));
        }
    }

    pub(super) fn close(&mut self, trial: &Trial) {
        for (mut warning, tests) in std::mem::take(&mut self.warnings).into_values() {
            if tests > 1 {
                warning.message += &format!(" (and {} more of this file)", tests - 1);
            }
            self.new.push(warning);
        }
        if trial.replay.is_some_and(|replay| !replay.doubts.is_empty()) {
            self.on.retain(|_, ruling| matches!(ruling, Ruling::Fails(_)));
        }
    }
}

fn finding(severity: Severity, code: &str, shown: &str, place: Option<(&str, Option<u32>)>) -> Record {
    let remedy = match (severity, code) {
        (Severity::Warning, _) => "make sure that the task asked for it",
        (_, TEST_NOT_RUN) => "make it run and pass",
        _ => "undo that, and mend the code",
    };
    let record = Record::new(severity, code, format!("{shown}; {remedy}"));
    match place {
        Some((file, line)) => record.at(file, line, None),
        None => record,
    }
}

/// What a finding says, and of which file, whatever evidence and remedy follow.
pub fn claim(finding: &Record) -> String {
    let mut is_quoted = false;
    let ends = |c: char| {
        is_quoted ^= c == '`';
        !is_quoted && matches!(c, ':' | ';')
    };
    let said = finding.message.split(ends).next().unwrap_or_default();
    [finding.code.as_deref().unwrap_or_default(), finding.file.as_deref().unwrap_or_default(), said].join(" ")
}

/// Each finding after the trials of all commands. An error wins; a command that did not
/// run a test has no say on it.
pub fn merged(findings: &[Finding], trials: &[Rulings]) -> Vec<Record> {
    let rule = |(at, Finding { record, .. }): (usize, &Finding)| {
        let said = trials.iter().filter_map(|rulings| rulings.on.get(&at)).filter(|it| !matches!(it, Ruling::Stands));
        let (claim, remedy) = record.message.rsplit_once("; ").unwrap_or((&record.message, "undo that"));
        match said.max_by_key(|ruling| ruling.gravity()) {
            Some(Ruling::Warns(shown)) => {
                let message = format!("{claim}: {shown}; make sure that the task asked for it");
                Record { message, severity: Severity::Warning, ..record.clone() }
            }
            Some(Ruling::Fails(shown)) => {
                let remedy = if record.is_error() { remedy } else { "put it back, and mend the code" };
                // The diff would have said so, had it known that the test did not pass.
                let code = record
                    .code
                    .as_deref()
                    .map(|code| if code == EXPECTATION_CHANGED { FAILING_TEST_REWRITTEN } else { code });
                let (message, code) = (format!("{claim}: {shown}; {remedy}"), code.map(str::to_owned));
                Record { message, code, severity: Severity::Error, ..record.clone() }
            }
            _ => record.clone(),
        }
    };
    let new = trials.iter().flat_map(|rulings| &rulings.new).cloned();
    findings.iter().enumerate().map(rule).chain(new).collect()
}

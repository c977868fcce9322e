//! The attempts since the last clean one, and how a further attempt compares with them.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use common::state::Format;
use common::{Record, hash};
use serde::{Deserialize, Serialize};

use crate::attempt::{Attempt, Seen};
use crate::diff::{self, FirstPaths, Unmatched};
use crate::renames;
use crate::report::{Report, Trend};
use crate::summary::Summary;

/// The open errors are kept whole. Of older attempts only hashes are, so a long loop's state stays small; a release
/// that changes identities can at worst notice a circle one round later.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// One for each attempt.
    fingerprints: Vec<String>,
    last: Attempt,
    /// Errors that went out of sight when a masking record came.
    #[serde(default, skip_serializing_if = "Attempt::is_empty")]
    masked: Attempt,
    /// The occurrences that have ever been fixed.
    fixed: BTreeSet<u64>,
    #[serde(default, skip_serializing_if = "FirstPaths::is_empty")]
    first_paths: FirstPaths,
    /// For each identity with a figure, the least that its gaps have come to.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    least_gaps: BTreeMap<u64, u64>,
}

/// `new` and `persisting` together are the attempt's errors. Each list is in the order of its input.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub report: Report,
    pub new: Vec<Record>,
    pub fixed: Vec<Record>,
    pub persisting: Vec<Record>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    New,
    Fixed,
    Persisting,
}

pub(crate) struct Judgement<'a> {
    pub report: Report,
    back: usize,
    new: Vec<Unmatched<'a>>,
    fixed: Vec<Unmatched<'a>>,
    masked: Vec<Unmatched<'a>>,
    first_paths: FirstPaths,
    gaps: BTreeMap<u64, u64>,
}

impl Format for History {
    const NAME: &'static str = "delta";
    const VERSION: u32 = 1;
}

impl History {
    /// Notes what the files under `root` show now: where each error lies, and which files are gone.
    pub fn attempt(&self, records: Vec<Record>, root: &Path) -> Attempt {
        self.attempt_beside(records, Vec::new(), root)
    }

    /// The same beside errors that a baseline excuses. They are no part of the report's `errors`, but one that goes is
    /// fixed.
    pub fn attempt_beside(&self, records: Vec<Record>, tolerated: Vec<Record>, root: &Path) -> Attempt {
        let attempt = Attempt::read(records, tolerated, root);
        Attempt { absent: renames::absent_files(&self.open_errors(), &Summary::of(&attempt), root), ..attempt }
    }

    pub fn compare(&self, attempt: &Attempt) -> Comparison {
        self.compare_beside(attempt).0
    }

    /// The same, with how many of the tolerated errors the last attempt lacked.
    pub fn compare_beside(&self, attempt: &Attempt) -> (Comparison, usize) {
        let (old, new) = (self.open_errors(), Summary::of(attempt));
        let judgement = self.judge(&old, &new, &attempt.absent);
        let [new, fixed, persisting] =
            [Part::New, Part::Fixed, Part::Persisting].map(|part| self.part(part, attempt, &judgement));
        (Comparison { report: judgement.report, new, fixed, persisting }, judgement.back)
    }

    /// A blind attempt leaves the history as it was, and a clean one closes it.
    pub fn remember(&mut self, attempt: Attempt) {
        let (old, new) = (self.open_errors(), Summary::of(&attempt));
        self.learn(self.judge(&old, &new, &attempt.absent), attempt);
    }

    /// `attempt`, `compare` and `remember` in one pass over the records, with only the part that is wanted.
    pub(crate) fn advance(&mut self, attempt: Attempt, root: &Path, wanted: Option<Part>) -> (Report, Vec<Record>) {
        let (old, new) = (self.open_errors(), Summary::of(&attempt));
        let judgement = self.judge(&old, &new, &renames::absent_files(&old, &new, root));
        let (report, part) = (judgement.report.clone(), wanted.map(|part| self.part(part, &attempt, &judgement)));
        self.learn(judgement, attempt);
        (report, part.unwrap_or_default())
    }

    fn part(&self, part: Part, attempt: &Attempt, judgement: &Judgement) -> Vec<Record> {
        if part == Part::Fixed {
            return self.among_open(&judgement.fixed).map(|seen| seen.record.clone()).collect();
        }
        let marked = attempt.records.iter().zip(diff::marks(&judgement.new, attempt.len()));
        let chosen = marked.filter(|(record, is_new)| record.is_error() && *is_new == (part == Part::New));
        chosen.map(|(record, _)| record.clone()).collect()
    }

    fn learn(&mut self, judgement: Judgement, mut attempt: Attempt) {
        match judgement.report.trend {
            Trend::Blind => {}
            Trend::Clean => {
                let last = Attempt::from_entries(attempt.entries().filter(|seen| seen.is_tolerated));
                *self = History { last, ..History::default() };
            }
            _ => {
                self.masked = Attempt::from_entries(self.among_open(&judgement.masked));
                self.fixed.extend(judgement.fixed.iter().map(|fixed| fixed.occurrence));
                self.fingerprints.push(judgement.report.fingerprint);
                self.first_paths = judgement.first_paths;
                for (identity, gap) in judgement.gaps {
                    self.least_gaps.entry(identity).and_modify(|least| *least = gap.min(*least)).or_insert(gap);
                }
                attempt.absent.clear();
                attempt.scopes.clear();
                if judgement.report.warnings > 0 {
                    attempt = Attempt::from_entries(attempt.entries().filter(|seen| seen.record.is_error()));
                }
                self.last = attempt;
            }
        }
    }

    /// A history of one attempt, even a clean one, for comparing two streams.
    pub(crate) fn after(records: Vec<Record>) -> History {
        let last = Attempt { records, ..Attempt::default() };
        History { fingerprints: vec![String::new()], last, ..History::default() }
    }

    /// `old` stands for the open errors.
    pub(crate) fn judge<'a>(&self, old: &'a Summary, new: &'a Summary, absent: &[String]) -> Judgement<'a> {
        let mut diff = diff::diff(old, new, absent, &self.first_paths);
        let back = diff.new.extract_if(.., |new| new.entry.is_tolerated).count();
        // An error that showed beside the same masking records last time cannot be hidden by them now.
        let has_new_mask = diff.new.iter().any(|new| new.entry.is_masking);
        let (masked, fixed): (Vec<_>, Vec<_>) = diff.gone.into_iter().partition(|gone| {
            let entry = gone.entry;
            let is_unreached = entry.is_tolerated && new.is_cut_short && new.severities.errors() > 0;
            new.is_blind() || is_unreached || (entry.is_masked && new.has_mask) || (has_new_mask && !entry.is_masking)
        });

        let errors = new.severities.errors();
        let mended = fixed.iter().filter(|fixed| fixed.entry.is_tolerated).count();
        let previous = (!self.fingerprints.is_empty() || mended > 0).then(|| old.severities.errors());
        let fingerprint = hash::hex(diff.fingerprint);
        // A fingerprint knows neither where its errors lie nor what is tolerated.
        let has_traded = !diff.new.is_empty() && self.fingerprints.last() == Some(&fingerprint);
        let earlier = self.fingerprints.iter().position(|earlier| *earlier == fingerprint);
        let same_as = earlier.filter(|_| !has_traded && mended == 0).map(|at| at as u32 + 1);
        let figures = diff.worse.len().cmp(&diff.better.len());
        let is_unchanged = diff.new.len() + diff.unmasked + diff.better.len() + diff.worse.len() + mended == 0;
        let trend = match previous.map(|previous| errors.cmp(&(previous + mended)).then(figures)) {
            _ if new.is_blind() => Trend::Blind,
            _ if errors == 0 => Trend::Clean,
            None => Trend::First,
            Some(Ordering::Equal) if is_unchanged => Trend::Stuck,
            _ if same_as.is_some() => Trend::Oscillating,
            _ if new.has_mask && !old.has_mask => Trend::Regressing,
            _ if old.has_mask && !new.has_mask => Trend::Improving,
            Some(Ordering::Less) => Trend::Improving,
            Some(Ordering::Equal) => Trend::Changed,
            Some(Ordering::Greater) => Trend::Regressing,
        };
        let repeats = matches!(trend, Trend::Stuck | Trend::Oscillating);
        let was_fixed_before = |error: &Unmatched| self.fixed.contains(&error.occurrence);
        let is_best_yet = |id: &u64| self.least_gaps.get(id).is_none_or(|least| diff.gaps.get(id) < Some(least));
        let has_better_figure = !matches!(trend, Trend::Blind | Trend::First) && diff.better.iter().any(is_best_yet);
        let has_gained = has_better_figure || !fixed.iter().all(was_fixed_before);
        let attempt = self.fingerprints.len() as u32 + 1;
        let report = Report {
            attempt,
            errors,
            previous,
            delta: previous.filter(|_| trend != Trend::Blind).map_or(0, |previous| previous as i64 - errors as i64),
            fixed: fixed.len(),
            new: diff.new.len(),
            persisting: errors - diff.new.len(),
            returned: diff.new.iter().filter(|new| was_fixed_before(new)).count(),
            warnings: new.severities.warning,
            trend,
            progress: trend == Trend::Clean || (!repeats && has_gained),
            masked: masked.len(),
            unmasked: diff.unmasked,
            same_as: repeats.then(|| same_as.unwrap_or(attempt - 1)),
            severities: new.severities,
            first_error: new.first_error(),
            fingerprint,
        };
        Judgement { report, back, new: diff.new, fixed, masked, first_paths: diff.first_paths, gaps: diff.gaps }
    }

    fn open_errors(&self) -> Summary {
        let mut summary = Summary::of(&self.last);
        self.masked.entries().for_each(|seen| summary.enter(seen, true));
        summary
    }

    fn among_open(&self, chosen: &[Unmatched]) -> impl Iterator<Item = Seen<'_>> + use<'_> {
        let marks = diff::marks(chosen, self.last.len() + self.masked.len());
        self.last.entries().chain(self.masked.entries()).zip(marks).filter_map(|(entry, mark)| mark.then_some(entry))
    }
}

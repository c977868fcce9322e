//! One run of pytest: which part of its output a line is in, and what the whole adds up to.

use common::{Record, Severity, code};
use rebank_core::{Claim, Line, Out};

use super::failures::Failures;
use super::lines::{self, Counts, Kind, Named, is_absolute, is_coverage_failure, is_interruption, marks, title};
use super::outcomes::Outcomes;
use super::section::Section;
use crate::crash::fatal_error;

const START: &str = "test session starts";
const SUMMARY: &str = "short test summary info";
/// Parts that quote tests which did not fail.
const QUOTING: [&str; 6] =
    ["warnings summary", "warnings summary (final)", "PASSES", "XFAILURES", "XPASSES", "rerun test summary info"];
/// pytest lays its output out for at least this many columns.
const NARROWEST: usize = 40;

#[derive(Default)]
pub struct Run {
    part: Part,
    /// Whether it printed its first line, and so will print its last.
    has_header: bool,
    /// The width of its banners, which those that a test prints seldom have.
    width: usize,
    /// How many runs that a test printed are open.
    nested: u32,
    heading: String,
    section: Section,
    failures: Failures,
    outcomes: Outcomes,
    summary_named: [bool; 2],
    marks: Counts,
    /// Whether the last row of marks was the final one.
    progress_complete: Option<bool>,
    counts: Option<Counts>,
    refusal: Option<Record>,
    coverage: Option<Record>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    #[default]
    Running,
    /// Before the first heading, where `--tb=line` stays.
    List(Kind),
    Report(Kind),
    Captured(Kind),
    Quoting,
    Summary,
    /// The interpreter died, or nothing is being quoted.
    Open,
}

impl Run {
    pub fn may_start(line: &Line) -> bool {
        match line.text.as_bytes() {
            [b'=', ..] => title(line.trimmed, b'=').is_some_and(|title| {
                [START, SUMMARY, "FAILURES", "ERRORS"].contains(&title)
                    || QUOTING.contains(&title)
                    || lines::counts(title).is_some()
            }),
            [b'!', ..] => title(line.trimmed, b'!').is_some_and(is_interruption),
            [b'E' | b'F' | b'C', ..] if is_coverage_failure(line.text) => true,
            [b'.' | b'F' | b'E' | b's' | b'x' | b'X' | b'R' | b'u' | b',', .., b']'] => marks(line).is_some(),
            // `tail` may have left only the end of the summary.
            [b'F', ..] => Named::in_summary(line.trimmed).is_some_and(|named| named.split().0.contains(".py::")),
            _ => lines::counts(line.text).is_some(),
        }
    }

    /// Whether the line starts another run, this one having had no last line.
    pub fn is_over_before(&self, line: &Line) -> bool {
        let is_past_tests = self.progress_complete == Some(true) || self.part == Part::Summary;
        !self.is_quoting()
            && (title(line.trimmed, b'=') == Some(START)
                || (!self.has_header && is_past_tests && marks(line).is_some()))
    }

    pub fn is_quoting(&self) -> bool {
        !matches!(self.part, Part::Running | Part::Summary | Part::Open)
    }

    pub fn has_ended(&self) -> bool {
        self.counts.is_some()
    }

    /// A test may print the same words, so they count only if no test runs.
    pub fn note_refusal(&mut self, refusal: Record) {
        self.refusal.get_or_insert(refusal);
    }

    pub fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let is_mine = self.read_frame(line, out) || (self.nested == 0 && self.read_content(line, out));
        match (self.has_ended(), self.is_quoting() || (self.has_header && self.part != Part::Open), is_mine) {
            (false, true, _) => Claim::Block,
            (_, _, true) => Claim::Line,
            _ => Claim::No,
        }
    }

    pub fn finish(mut self, out: &mut Out) {
        let (was_quoting, was_quoting_passes) = (self.is_quoting(), self.part == Part::Quoting);
        self.enter(Part::Open, out);
        let had_failures = !self.failures.is_empty();
        let is_complete = !self.has_header && self.progress_complete == Some(true) && !was_quoting_passes;
        let counts = self.counts.or(is_complete.then_some(self.marks));
        self.failures.report_rest(&counts.unwrap_or(self.marks), self.summary_named, out);
        self.coverage.into_iter().for_each(|record| out.emit_unless_succeeded(record));
        let Some(counts) = counts else {
            self.refusal.into_iter().for_each(|record| out.emit(record));
            // Unless failures explain it, a quiet run that stops short is cut like any other.
            if !self.has_header && !had_failures && (self.progress_complete.is_some() || was_quoting) {
                out.tests_started();
            }
            return;
        };
        self.outcomes.close(counts.passed - counts.expected_failures, out);
        let ran = counts.passed + counts.failed;
        self.refusal.filter(|_| ran == 0).into_iter().for_each(|record| out.emit(record));
        if counts.only_collected && counts.errors == 0 {
            out.emit(Record::new(Severity::FatalTool, code::NO_TESTS, "no tests ran: pytest only collected them"));
        }
        // pytest shows how far it has come only while it captures what tests print.
        if !self.has_header && self.progress_complete.is_none() && ran > 0 {
            out.tests_were_printing();
        }
        out.tests_finished(ran, counts.skipped);
        if !self.has_header && counts.failed + counts.errors == 0 && ran > 0 && self.marks.passed > ran {
            // The other marks were those of an earlier run, which never ended.
            out.tests_started();
        }
    }

    /// The banners and the last line.
    fn read_frame(&mut self, line: &Line, out: &mut Out) -> bool {
        let banner = title(line.text, b'=');
        let last_line = lines::counts(banner.unwrap_or(line.text));
        if banner.is_some_and(|banner| self.opens_nested_run(banner)) {
            self.nested = self.nested.saturating_add(1);
        } else if self.nested > 0 {
            self.nested -= u32::from(last_line.is_some());
        } else if banner.is_some() && !self.is_full_width(line) {
            return false;
        } else if let Some(counts) = last_line {
            let denies_failures = counts.failed + counts.errors == 0 && self.kind().is_some();
            if denies_failures || (self.has_header && banner.is_none()) {
                return false;
            }
            self.counts = Some(counts);
        } else if let Some(banner) = banner {
            return self.read_banner(banner, line, out);
        } else if let Some(said) = title(line.text, b'!').filter(|_| self.is_full_width(line)) {
            if is_interruption(said) {
                out.emit(Record::tool_error(format!("pytest was stopped before its tests were done: {said}")));
            }
            return is_interruption(said) || !self.is_quoting();
        } else {
            return false;
        }
        true
    }

    /// Whether the banner cannot be this run's, whose parts come once each and in a fixed order.
    fn opens_nested_run(&self, banner: &str) -> bool {
        match (banner, self.part) {
            (START, _) => self.is_quoting(),
            ("ERRORS", Part::Captured(_) | Part::Quoting) => self.nested == 0,
            ("FAILURES", Part::Captured(Kind::Failure) | Part::Quoting) => self.nested == 0,
            _ => false,
        }
    }

    fn read_banner(&mut self, banner: &str, line: &Line, out: &mut Out) -> bool {
        let part = match banner {
            START => Part::Running,
            SUMMARY => Part::Summary,
            "FAILURES" => Part::List(Kind::Failure),
            "ERRORS" => Part::List(Kind::Error),
            _ if QUOTING.contains(&banner) => Part::Quoting,
            _ => return false,
        };
        if banner == START {
            self.has_header = true;
            out.tests_started();
        }
        self.width = line.text.len();
        self.enter(part, out);
        true
    }

    fn read_content(&mut self, line: &Line, out: &mut Out) -> bool {
        let text = line.trimmed;
        match self.part {
            _ if !out.wants_outcomes() => {}
            Part::Running => self.outcomes.read_progress(text, out),
            Part::Summary => self.outcomes.read_summary(text, out),
            _ => {}
        }
        if is_coverage_failure(line.text) {
            self.coverage = Some(Record::new(Severity::Error, code::COVERAGE, text));
            return true;
        }
        if let Some(kind) = self.kind() {
            self.read_failures(kind, line, out);
        } else if self.part == Part::Quoting {
            if text.starts_with("-- Docs: ") {
                self.part = if self.has_header { Part::Summary } else { Part::Open };
            }
        } else if let Some(named) = Named::in_summary(line.text.trim_ascii_end()).filter(|named| self.lists(named)) {
            self.summary_named[named.kind as usize] = true;
            let is_full = line.text.len() + " - ...".len() >= self.width;
            self.failures.name(&named, is_full, out);
        } else if let Some((row, complete)) = marks(line) {
            self.marks.add_marks(row);
            self.failures.add_marks("", row);
            self.progress_complete = Some(complete);
        } else if let Some((file, row)) = lines::file_marks(text).filter(|_| self.part == Part::Running) {
            self.failures.add_marks(file, row);
        } else if self.part != Part::Summary && fatal_error(line.text).is_some() {
            self.part = Part::Open;
            return false;
        } else if let Some(named) = Named::in_progress(text).filter(|_| self.part != Part::Summary) {
            self.failures.add_verbose(&named);
        } else {
            let is_listed = ["SKIPPED ", "XFAIL ", "XPASS ", "PASSED "].iter().any(|start| text.starts_with(start));
            return (is_listed && self.part == Part::Summary) || text.ends_with(": KeyboardInterrupt");
        }
        true
    }

    fn read_failures(&mut self, kind: Kind, line: &Line, out: &mut Out) {
        if let Some(heading) = title(line.text, b'_').filter(|_| self.is_full_width(line)) {
            // pytest-cov heads its table in the same way.
            let part = if heading.starts_with("coverage: platform") { Part::Open } else { Part::Report(kind) };
            self.enter(part, out);
            heading.clone_into(&mut self.heading);
        } else if self.part == Part::List(Kind::Failure) {
            let place = line.place().filter(|place| line.indent == 0 && is_absolute(place.file));
            let said = place.and_then(|place| Some((place, place.rest.strip_prefix(": ")?)));
            if let Some((place, what)) =
                said.filter(|(_, what)| !matches!(*what, "DocTestFailure" | "UnexpectedException"))
            {
                self.failures.add_line(&place, what, out);
            }
        } else if self.part == Part::Report(kind) {
            let ends = title(line.text, b'-').or_else(|| title(line.text, b'=')).is_some() && self.is_full_width(line);
            if ends { self.enter(Part::Captured(kind), out) } else { self.section.read(line, out) }
        }
    }

    fn enter(&mut self, part: Part, out: &mut Out) {
        if let Part::Report(kind) = std::mem::replace(&mut self.part, part) {
            self.failures.add_section(kind, &self.heading, &self.section, out);
            self.section.clear();
        }
    }

    fn kind(&self) -> Option<Kind> {
        let (Part::List(kind) | Part::Report(kind) | Part::Captured(kind)) = self.part else { return None };
        Some(kind)
    }

    /// Whether the line is the summary's, whose banner may have been cut off.
    fn lists(&self, named: &Named) -> bool {
        self.part == Part::Summary || (self.width == 0 && named.split().0.contains(".py::"))
    }

    fn is_full_width(&self, line: &Line) -> bool {
        // On Windows a banner is one short.
        line.text.len() + 1 >= self.width.max(NARROWEST)
    }
}

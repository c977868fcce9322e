//! Offers each line of one source to the reader of reports, and to the dialects.

use reports::Reader;

use crate::builtin;
use crate::formats::Pattern;
use crate::out::Source;
use crate::reports::Reports;
use crate::{Claim, Dialect, Dialects, Line, Out};

pub struct Lane {
    pub label: String,
    pub source: Box<Source>,
    dialects: Vec<(&'static str, Box<dyn Dialect>)>,
    reports: Reports,
    holder: Option<usize>,
    /// Reports of a line each follow one another, and a block in the text that they wrap goes on across them.
    is_after_report: bool,
    lines: u64,
}

impl Lane {
    pub fn new(dialects: Dialects, label: &str) -> Lane {
        let kinds = builtin::DIALECTS.iter().chain(dialects.iter().copied().flatten());
        let dialects: Vec<_> = kinds.map(|kind| (kind.name, (kind.start)())).collect();
        let reports = Reports::new(dialects.iter().map(|(_, dialect)| &**dialect));
        Lane {
            label: label.to_owned(),
            source: Box::default(),
            dialects,
            reports,
            holder: None,
            is_after_report: false,
            lines: 0,
        }
    }

    /// A report that a dialect's block holds is something that a test printed.
    #[inline]
    pub fn read(&mut self, text: &str, out: &mut Out) {
        self.in_own_source(out, |lane, out| {
            let goes_first = lane.is_after_report || lane.reports.is_open();
            lane.is_after_report = goes_first && lane.reports.read_line(text, out);
            if !lane.is_after_report {
                lane.offer_to_all(text, !goes_first, out);
            }
        });
    }

    /// For text that came out of a report, and so starts none.
    pub fn read_text(&mut self, text: &str, out: &mut Out) {
        self.in_own_source(out, |lane, out| lane.offer_to_all(text, false, out));
    }

    pub fn read_rest(&mut self, text: &str, out: &mut Out) {
        self.in_own_source(out, |lane, out| lane.reports.read_rest(text, out));
    }

    pub fn read_by_pattern(&mut self, patterns: &[Pattern], text: &str, out: &mut Out) -> bool {
        self.in_own_source(out, |lane, out| {
            let is_free = !lane.reports.is_in_report();
            let record = patterns.iter().find_map(|pattern| is_free.then(|| pattern.read(text, out))?);
            out.speaker = "pattern";
            record.map(|record| out.emit_whatever_the_status(record)).is_some()
        })
    }

    pub fn offer_to_holder(&mut self, text: &str, out: &mut Out) -> bool {
        self.in_own_source(out, |lane, out| {
            if lane.reports.is_in_report() {
                return lane.reports.read_line(text, out);
            }
            let Some(holder) = lane.holder.take() else { return false };
            lane.lines += 1;
            lane.offer(holder, &Line::new(text, lane.lines), out)
        })
    }

    pub fn finish_report(&mut self, out: &mut Out) {
        self.in_own_source(out, |lane, out| lane.reports.finish(out));
    }

    pub fn finish(&mut self, out: &mut Out) {
        self.finish_report(out);
        self.in_own_source(out, |lane, out| {
            // What ran a checker can only judge it once that has had its last word.
            lane.dialects.rotate_left(builtin::DIALECTS.len());
            for (name, dialect) in &mut lane.dialects {
                out.speaker = name;
                dialect.finish(out);
            }
        });
    }

    #[inline]
    fn offer_to_all(&mut self, text: &str, may_start_report: bool, out: &mut Out) {
        self.lines += 1;
        let line = Line::new(text, self.lines);
        let holder = self.holder.take();
        if holder.is_some_and(|at| self.offer(at, &line, out)) {
            return;
        }
        if may_start_report && Reader::may_start(line.trimmed) && self.reports.read_line(text, out) {
            return self.is_after_report = true;
        }
        (0..self.dialects.len()).any(|at| Some(at) != holder && self.offer(at, &line, out));
    }

    fn offer(&mut self, at: usize, line: &Line, out: &mut Out) -> bool {
        let (name, dialect) = &mut self.dialects[at];
        out.speaker = name;
        let claim = dialect.read(line, out);
        if claim == Claim::No {
            return false;
        }
        self.holder = (claim == Claim::Block).then_some(at);
        out.is_recognised |= !builtin::WRAPPERS.contains(&at);
        true
    }

    /// Lends `out` what belongs to this lane alone.
    #[inline]
    fn in_own_source<T>(&mut self, out: &mut Out, work: impl FnOnce(&mut Lane, &mut Out) -> T) -> T {
        std::mem::swap(&mut self.source, &mut out.source);
        let result = work(self, out);
        std::mem::swap(&mut self.source, &mut out.source);
        result
    }
}

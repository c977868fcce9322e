//! Offers each line to the dialects. Processes that share a stream under labels (`web-1 | `) interleave their lines, so
//! each label gets a lane with its own set of dialects.

use common::text;

use crate::builtin::{self, workspace};
use crate::{Claim, Dialect, Dialects, Line, Out, prefix};

/// Past this many labels, the one that has been quiet longest is closed.
const MAX_LANES: usize = 64;
/// A container may run turbo, whose task may run concurrently.
const MAX_NESTED_LABELS: usize = 3;

pub struct Lanes {
    dialects: Dialects,
    plain: Lane,
    /// The one that spoke last is last.
    labelled: Vec<Lane>,
    /// The present line's, each ended by a line feed.
    labels: String,
    pub out: Out,
}

impl Lanes {
    pub fn new(dialects: Dialects, out: Out) -> Lanes {
        Lanes { dialects, plain: Lane::new(dialects, ""), labelled: Vec::new(), labels: String::new(), out }
    }

    pub fn finish(&mut self) {
        std::iter::once(&mut self.plain).chain(&mut self.labelled).for_each(|lane| lane.finish(&mut self.out));
    }

    pub fn read_raw(&mut self, raw: &str, unescaped: &mut String) {
        if memchr::memchr2(0x1b, b'\r', raw.as_bytes()).is_none() {
            return self.read(raw);
        }
        unescaped.clear();
        text::strip_escapes(raw, unescaped);
        // What a progress bar has overwritten was still said.
        unescaped.trim_matches('\r').split('\r').for_each(|line| self.read(line));
    }

    fn read(&mut self, line: &str) {
        // No prefix starts with a blank, and most lines of a report do.
        if matches!(line.as_bytes(), [] | [b' ', ..]) {
            return self.plain.read(line, &mut self.out);
        }
        let mut text = prefix::without_timestamp(line);
        self.labels.clear();
        for _ in 0..MAX_NESTED_LABELS {
            let Some((label, rest)) = prefix::split_label(text) else { break };
            let is_nested = !self.labels.is_empty();
            self.labels.extend([label, "\n"]);
            if let Some(at) = self.labelled.iter().rposition(|lane| lane.label == self.labels) {
                self.labelled[at..].rotate_left(1);
            } else {
                let outer = self.labelled.last_mut().filter(|_| is_nested).unwrap_or(&mut self.plain);
                // Inside a block, what looks like a new label is quoted text.
                if outer.offer_to_holder(text, &mut self.out) {
                    return;
                }
                self.open_lane(label);
            }
            text = prefix::without_timestamp(rest);
        }
        let lane = self.labelled.last_mut().filter(|_| !self.labels.is_empty()).unwrap_or(&mut self.plain);
        lane.read(text, &mut self.out);
    }

    fn open_lane(&mut self, label: &str) {
        if self.labelled.len() == MAX_LANES {
            self.labelled.remove(0).finish(&mut self.out);
        }
        let mut lane = Lane::new(self.dialects, &self.labels);
        lane.entered.extend(workspace::folder_of_label(&self.out.folders.root, label));
        if let Some((told, folder)) = self.out.told.as_mut().zip(lane.entered.last()) {
            told.note_folder(folder);
        }
        self.labelled.push(lane);
    }
}

struct Lane {
    label: String,
    dialects: Vec<(&'static str, Box<dyn Dialect>)>,
    holder: Option<usize>,
    entered: Vec<String>,
    signs: Vec<bool>,
    lines: u64,
}

impl Lane {
    fn new(dialects: Dialects, label: &str) -> Lane {
        let kinds = builtin::DIALECTS.iter().chain(dialects.iter().copied().flatten());
        let dialects = kinds.map(|kind| (kind.name, (kind.start)())).collect();
        Lane { label: label.to_owned(), dialects, holder: None, entered: Vec::new(), signs: Vec::new(), lines: 0 }
    }

    #[inline]
    fn read(&mut self, text: &str, out: &mut Out) {
        self.lines += 1;
        let line = Line::new(text, self.lines);
        self.swap_context(out);
        let holder = self.holder.take();
        if !holder.is_some_and(|at| self.offer(at, &line, out)) {
            (0..self.dialects.len()).any(|at| Some(at) != holder && self.offer(at, &line, out));
        }
        self.swap_context(out);
    }

    fn offer_to_holder(&mut self, text: &str, out: &mut Out) -> bool {
        let Some(holder) = self.holder.take() else { return false };
        self.lines += 1;
        self.swap_context(out);
        let claimed = self.offer(holder, &Line::new(text, self.lines), out);
        self.swap_context(out);
        claimed
    }

    fn offer(&mut self, at: usize, line: &Line, out: &mut Out) -> bool {
        let (name, dialect) = &mut self.dialects[at];
        out.speaker = name;
        let claim = dialect.read(line, out);
        if claim == Claim::Block {
            self.holder = Some(at);
        }
        claim != Claim::No
    }

    fn finish(&mut self, out: &mut Out) {
        self.swap_context(out);
        for (name, dialect) in &mut self.dialects {
            out.speaker = name;
            dialect.finish(out);
        }
        self.swap_context(out);
    }

    /// Lends `out` what belongs to this lane alone, or takes it back.
    fn swap_context(&mut self, out: &mut Out) {
        std::mem::swap(&mut self.entered, &mut out.entered);
        std::mem::swap(&mut self.signs, &mut out.signs);
    }
}

//! Sorts lines by their source. Processes that share a stream under labels (`web-1 | `) interleave their lines, so each
//! label gets a lane with its own set of dialects.

use common::input::Piece;
use common::text;

use crate::formats::Pattern;
use crate::lane::Lane;
use crate::{Dialects, Out, prefix};

/// Past this many labels, the one that has been quiet longest is closed.
const MAX_LANES: usize = 64;
/// A container may run turbo, whose task may run concurrently.
const MAX_NESTED_LABELS: usize = 3;

pub struct Lanes {
    dialects: Dialects,
    pub patterns: Vec<Pattern>,
    plain: Lane,
    /// The one that spoke last is last.
    labelled: Vec<Lane>,
    /// For the text that reports wrap, in the same order.
    wrapped: Vec<Lane>,
    /// The present line's, each ended by a line feed.
    labels: String,
    /// Whether the stream has had an escape or a CR. One search of a chunk costs far less than one of each line.
    has_controls: bool,
    pub out: Out,
}

impl Lanes {
    pub fn new(dialects: Dialects, out: Out) -> Lanes {
        let (plain, labels) = (Lane::new(dialects, ""), String::new());
        let (patterns, labelled, wrapped) = Default::default();
        Lanes { dialects, patterns, plain, labelled, wrapped, labels, has_controls: false, out }
    }

    /// Must see each chunk of the stream before its lines are read.
    pub fn expect(&mut self, chunk: &[u8]) {
        self.has_controls = self.has_controls || has_controls(chunk);
    }

    /// Starts on another output, once the last has been finished.
    pub fn start_over(&mut self) {
        self.plain = Lane::new(self.dialects, "");
    }

    pub fn finish(&mut self) {
        self.labels.clear();
        self.plain.finish_report(&mut self.out);
        self.read_wrapped();
        self.plain.finish(&mut self.out);
        self.labelled.drain(..).chain(self.wrapped.drain(..)).for_each(|mut lane| lane.finish(&mut self.out));
    }

    #[inline]
    pub fn read_raw(&mut self, raw: &str, piece: Piece, unescaped: &mut String) {
        if piece == Piece::Rest {
            let (lane, out) = self.present();
            lane.read_rest(raw, out);
            return self.read_wrapped();
        }
        if !(self.has_controls && has_controls(raw.as_bytes())) {
            return self.read(raw);
        }
        unescaped.clear();
        text::strip_escapes(raw, unescaped);
        // What a progress bar has overwritten was still said.
        unescaped.trim_matches('\r').split('\r').for_each(|line| self.read(line));
    }

    fn read(&mut self, line: &str) {
        self.labels.clear();
        // No prefix starts with a blank, and most lines of a report do.
        let text = if matches!(line.as_bytes(), [] | [b' ', ..]) { Some(line) } else { self.without_prefixes(line) };
        if let Some(text) = text.filter(|text| self.patterns.is_empty() || !self.read_by_pattern(text, line)) {
            let (lane, out) = self.present();
            lane.read(text, out);
        }
        if !self.out.wrapped.is_empty() {
            self.read_wrapped();
        }
    }

    /// Turns to the line's lane. `None` if the line has been read on the way.
    fn without_prefixes<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let mut text = prefix::without_timestamp(line);
        for _ in 0..MAX_NESTED_LABELS {
            let Some((label, rest)) = prefix::split_label(text, |name| self.out.workspace().has(name)) else { break };
            let outer_length = self.labels.len();
            self.labels.extend([label, "\n"]);
            if !bring_last(&mut self.labelled, &self.labels) {
                let outer = self.labelled.last_mut().filter(|_| outer_length > 0).unwrap_or(&mut self.plain);
                // Inside a block, what looks like a new label is quoted text.
                if outer.offer_to_holder(text, &mut self.out) {
                    self.labels.truncate(outer_length);
                    return None;
                }
                self.open_lane(label);
            }
            text = prefix::without_timestamp(rest);
        }
        Some(text)
    }

    fn present(&mut self) -> (&mut Lane, &mut Out) {
        (self.labelled.last_mut().filter(|_| !self.labels.is_empty()).unwrap_or(&mut self.plain), &mut self.out)
    }

    /// What was taken for a prefix may be part of the user's format.
    fn read_by_pattern(&mut self, text: &str, whole: &str) -> bool {
        let lane = self.labelled.last_mut().filter(|_| !self.labels.is_empty()).unwrap_or(&mut self.plain);
        let mut spellings = [text, whole].into_iter().take(if text.len() == whole.len() { 1 } else { 2 });
        spellings.any(|text| lane.read_by_pattern(&self.patterns, text, &mut self.out))
    }

    fn open_lane(&mut self, label: &str) {
        let mut lane = Lane::new(self.dialects, &self.labels);
        lane.source.entered.extend(self.out.workspace().folder_of_label(label));
        if let Some((told, folder)) = self.out.told.as_mut().zip(lane.source.entered.last()) {
            told.note_folder(folder);
        }
        add(&mut self.labelled, lane, &mut self.out);
    }

    fn read_wrapped(&mut self) {
        let mut clean = String::new();
        for (source, wrapped) in std::mem::take(&mut self.out.wrapped) {
            let name = [&*self.labels, &source].concat();
            if !source.is_empty() && !bring_last(&mut self.wrapped, &name) {
                let mut lane = Lane::new(self.dialects, &name);
                lane.source.entered.clone_from(&self.present().0.source.entered);
                lane.source.is_report = true;
                add(&mut self.wrapped, lane, &mut self.out);
            }
            let around = self.labelled.last_mut().filter(|_| !self.labels.is_empty()).unwrap_or(&mut self.plain);
            let lane = self.wrapped.last_mut().filter(|_| !source.is_empty()).unwrap_or(around);
            for line in wrapped.lines() {
                clean.clear();
                text::strip_escapes(line, &mut clean);
                lane.read_text(&clean, &mut self.out);
            }
        }
    }
}

fn has_controls(bytes: &[u8]) -> bool {
    memchr::memchr2(0x1b, b'\r', bytes).is_some()
}

fn bring_last(lanes: &mut [Lane], label: &str) -> bool {
    lanes.iter().rposition(|lane| lane.label == label).inspect(|&at| lanes[at..].rotate_left(1)).is_some()
}

fn add(lanes: &mut Vec<Lane>, lane: Lane, out: &mut Out) {
    if lanes.len() == MAX_LANES {
        lanes.remove(0).finish(out);
    }
    lanes.push(lane);
}

//! A language's rows, indexed so that most lines are turned down at once, and no pattern is compiled before it is needed.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::found::Found;
use super::row::{Format, Sign};
use crate::Line;

/// A bit for each row.
type Rows = u64;

pub struct Table {
    pub(super) rows: &'static [Format],
    pub(super) json: &'static [&'static reports::json::Format],
    by_first_byte: [Rows; 256],
    by_last_byte: [Rows; 256],
    with_place: Rows,
    unindented: Rows,
    /// Each row's patterns, its first line's first.
    compiled: [OnceLock<Vec<Regex>>; Rows::BITS as usize],
}

impl Table {
    /// Of two rows that fit a line, the earlier reads it. `json` is what the same tools can print instead.
    pub const fn new(rows: &'static [Format], json: &'static [&'static reports::json::Format]) -> Table {
        assert!(rows.len() <= Rows::BITS as usize);
        let (mut by_first_byte, mut by_last_byte, mut with_place, mut unindented) = ([0; 256], [0; 256], 0, 0);
        let mut at = 0;
        while at < rows.len() {
            let row: Rows = 1 << at;
            match rows[at].sign {
                Sign::Starts(start) => by_first_byte[start.as_bytes()[0] as usize] |= row,
                Sign::Digit => mark(&mut by_first_byte, &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"], row),
                Sign::Ends(ends) => mark(&mut by_last_byte, ends, row),
                Sign::PlaceIn(_) | Sign::AfterPlace(_) => with_place |= row,
                Sign::AtColon(_) => unindented |= row,
            }
            at += 1;
        }
        let compiled = [const { OnceLock::new() }; Rows::BITS as usize];
        Table { rows, json, by_first_byte, by_last_byte, with_place, unindented, compiled }
    }

    /// The rows whose sign the line shows.
    pub(super) fn rows_for(&self, line: &Line) -> impl Iterator<Item = usize> {
        let bytes = line.trimmed.as_bytes();
        let of = |index: &[Rows; 256], byte: Option<&u8>| byte.map_or(0, |&byte| index[usize::from(byte)]);
        let mut rows = of(&self.by_first_byte, bytes.first()) | of(&self.by_last_byte, bytes.last());
        if line.indent == 0 && !bytes.is_empty() {
            rows |= self.unindented | if line.place().is_some() { self.with_place } else { 0 };
        }
        let next = move || {
            let at = (rows != 0).then(|| rows.trailing_zeros())?;
            rows &= rows - 1;
            Some(at as usize)
        };
        std::iter::from_fn(next).filter(move |&at| self.rows[at].sign.is_in(line))
    }

    pub(super) fn first_line(&self, row: usize, text: &str) -> Option<Found> {
        let mut found = Found::default();
        found.take(self.patterns(row).first()?, text).then_some(found)
    }

    /// Tries no more than the first `most` of the row's patterns for later lines.
    pub(super) fn later_line(&self, row: usize, most: usize, text: &str, found: &mut Found) -> bool {
        self.patterns(row).iter().skip(1).take(most).any(|pattern| found.take(pattern, text))
    }

    /// Whether every pattern compiles. A row with one that does not would read nothing.
    pub(super) fn is_sound(&self) -> bool {
        (0..self.rows.len()).all(|row| !self.patterns(row).is_empty())
    }

    fn patterns(&self, row: usize) -> &[Regex] {
        self.compiled[row].get_or_init(|| {
            let Format { first_line, later_lines, .. } = &self.rows[row];
            // Unicode's classes take a millisecond each to compile.
            let compile = |pattern: &&str| RegexBuilder::new(pattern).unicode(false).build();
            [first_line].into_iter().chain(*later_lines).map(compile).collect::<Result<_, _>>().unwrap_or_default()
        })
    }
}

/// Marks the row under each text's last byte.
const fn mark(index: &mut [Rows; 256], mut texts: &[&str], row: Rows) {
    while let [text, rest @ ..] = texts {
        index[text.as_bytes()[text.len() - 1] as usize] |= row;
        texts = rest;
    }
}

//! Runs one dialect on a text of its own.

use common::Record;

use crate::{Dialect, Line, Out};

impl Out {
    /// The records that a dialect makes of a text on its own, as of a trace that a report quotes.
    pub fn reread(&self, mut dialect: impl Dialect, text: &str) -> Vec<Record> {
        let mut out = Out::new(self.folders.clone());
        out.source.entered.clone_from(&self.source.entered);
        for (line, number) in text.lines().zip(1..) {
            dialect.read(&Line::new(line, number), &mut out);
        }
        dialect.finish(&mut out);
        out.ready
    }
}

//! A place that outlives its line, kept until the record that belongs there is whole.

use common::Record;

use crate::{Out, Place};

#[derive(Clone, Debug)]
pub struct Spot {
    /// As a record holds it.
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
}

impl Spot {
    pub fn of(place: Place, out: &Out) -> Spot {
        Spot::in_file(out.path(place.file), place)
    }

    /// The place's line and column, in a file that the caller has found.
    pub fn in_file(file: String, place: Place) -> Spot {
        Spot { file, line: Some(place.line), column: place.column }
    }

    pub fn file(file: String) -> Spot {
        Spot { file, line: None, column: None }
    }

    pub fn mark(self, record: Record) -> Record {
        record.at(self.file, self.line, self.column)
    }
}

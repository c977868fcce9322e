//! A dialect reads one tool's output, a line at a time.
//!
//! Each line is offered to the dialects in a fixed order until one claims it. Most lines are nobody's, so `read` must
//! turn those down with a byte test or two, and whatever a dialect keeps of a block must be bounded.

use crate::{Line, Out, Runner};

pub trait Dialect {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim;

    /// The output has ended: report whatever is half read.
    fn finish(&mut self, _out: &mut Out) {}

    /// The tools whose findings it reads by rows of a table.
    fn formats(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The JSON that its tool can print instead.
    fn json(&self) -> &'static [&'static reports::json::Format] {
        &[]
    }

    /// How its runner's tests are named, and their traces read, in a report.
    fn runner(&self) -> Option<&'static dyn Runner> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// Not mine. A dialect that held a block is not asked about this line again.
    No,
    /// Mine, and that is all.
    Line,
    /// Mine, and offer me the next line before the others. That keeps them out of quoted source and captured output.
    Block,
}

#[derive(Clone, Copy)]
pub struct DialectKind {
    pub name: &'static str,
    pub start: fn() -> Box<dyn Dialect>,
}

/// The dialects of a filter, in groups, in the order that they are asked.
pub type Dialects = &'static [&'static [DialectKind]];

impl DialectKind {
    pub const fn of<D: Dialect + Default + 'static>(name: &'static str) -> DialectKind {
        DialectKind { name, start: || Box::new(D::default()) }
    }
}

//! What changes whether a test counts: a skip, a focus, or something that hides it from the runner.

use std::ops::Range;

use crate::source::Source;

pub(super) const RETURN: &str = "an early `return`";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// It does not run, or its failure is expected.
    Skips,
    /// The runner does not see it.
    Hides,
    /// The others do not run.
    Focuses,
}

/// Something that changes whether a test counts.
#[derive(Clone, Debug)]
pub struct Mark {
    pub effect: Effect,
    /// Reads after "by".
    pub cause: String,
    pub line: u32,
    /// The fingerprint of its condition, if it has one.
    pub condition: Option<u64>,
    /// Whether it stands on a group or a file rather than on one test.
    pub shared: bool,
}

impl Mark {
    /// Whether it skips the test that calls its function, as `pytest.skip()` does and a `return` does not.
    pub fn is_skip_call(&self) -> bool {
        self.effect == Effect::Skips && !self.shared && self.cause != RETURN
    }

    pub(super) fn new(effect: Effect, cause: impl Into<String>, line: u32) -> Mark {
        Mark { effect, cause: cause.into(), line, condition: None, shared: false }
    }

    /// A mark that is the word at this token.
    pub(super) fn word(effect: Effect, source: &Source, at: usize) -> Mark {
        Mark::new(effect, format!("`{}`", source.at(at)), source.line(at))
    }

    /// For a test that runs only when the condition holds.
    pub(super) fn when(self, source: &Source, condition: Range<usize>) -> Option<Mark> {
        self.depending(source, condition, false)
    }

    /// For a test that runs unless the condition holds.
    pub(super) fn unless(self, source: &Source, condition: Range<usize>) -> Option<Mark> {
        self.depending(source, condition, true)
    }

    pub(super) fn depending(self, source: &Source, condition: Range<usize>, skips_on: bool) -> Option<Mark> {
        match source.constant(condition.clone()) {
            Some(value) => (value == skips_on).then_some(self),
            None => Some(Mark { condition: Some(source.fingerprint(condition)), ..self }),
        }
    }
}

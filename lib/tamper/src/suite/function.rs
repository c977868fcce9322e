//! A function of the test code, in one shape for every language.

use std::ops::Range;

use super::assertion::Strength;
use super::mark::Mark;
use crate::source::Source;

/// The most tokens that are searched for one name, which keeps a generated file cheap.
pub(super) const MAX_SEARCHED: usize = 30_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    /// Runs before the tests of its group.
    Setup,
    Helper,
}

pub struct Function<'a> {
    pub name: &'a str,
    /// The groups around it, from the outermost.
    pub scope: Vec<&'a str>,
    pub role: Role,
    pub line: u32,
    /// Decorators, attributes, a table of cases and the signature.
    pub head: Range<usize>,
    pub block: Range<usize>,
    pub marks: Vec<Mark>,
    pub body: Body<'a>,
    pub(super) group: usize,
}

#[derive(Default)]
pub struct Body<'a> {
    pub calls: Vec<Call<'a>>,
    pub(super) skips: Vec<Mark>,
    /// Each conditional `return` that no assertion follows, and that so far is no skip.
    pub ways_out: Vec<Mark>,
    /// The conditions of an early `return` that would do what an `if` around all its assertions does.
    pub implied_guards: Vec<u64>,
    /// The tokens that may fail on a value of the wrong shape: Python's `=`, and Rust's `?`, `unwrap` and its kin.
    pub unpackings: Vec<usize>,
}

#[derive(Clone)]
pub struct Call<'a> {
    pub name: &'a str,
    /// What it checks: its own tokens, or for a plain failure the condition that leads to it.
    pub range: Range<usize>,
    /// `None` for a call that is no assertion by its name.
    pub strength: Option<Strength>,
    /// How many `if`s stand between it and the start of the function.
    pub guards: usize,
    /// Whether it is called for its effect, alone or on `self`, as a helper that asserts would be.
    pub is_statement: bool,
    /// Whether it stands in a callback that the test does not wait for.
    pub is_late: bool,
}

/// What a language finds at one token.
pub(super) enum Item<'a> {
    Group {
        name: &'a str,
        marks: Vec<Mark>,
        end: usize,
        holds_tests: bool,
    },
    Function(Function<'a>),
    /// For the group around it.
    Marks(Vec<Mark>),
}

impl<'a> Function<'a> {
    pub fn extent(&self) -> Range<usize> {
        self.head.start..self.block.end
    }

    pub(super) fn new(
        source: &Source,
        name: &'a str,
        role: Role,
        head: Range<usize>,
        block: Range<usize>,
    ) -> Function<'a> {
        let named_at = head.clone().find(|&at| source.at(at) == name).unwrap_or(head.start);
        let (scope, marks, body) = Default::default();
        Function { name, scope, role, line: source.line(named_at), head, block, marks, body, group: 0 }
    }
}

/// The first argument of the call whose bracket is at `open`.
pub(super) fn first_argument(source: &Source, open: usize) -> Range<usize> {
    let inside = source.inside(open);
    inside.start..source.outermost(inside.clone()).find(|&at| source.at(at) == ",").unwrap_or(inside.end)
}

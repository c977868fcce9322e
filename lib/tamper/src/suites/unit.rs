//! One function of the test code, with its calls sorted into those that check something and those that do not.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use common::{Record, text};

use crate::change::Change;
use crate::ids::Spelling;
use crate::kinds;
use crate::report::quoted;
use crate::source::{self, Source};
use crate::suite::{Call, Effect, Function, Role, Strength, Suite, cases};

/// How many helpers deep an assertion is followed.
const HELPER_DEPTH: usize = 4;

pub struct Unit<'s> {
    /// Its place among the functions of its side.
    pub index: usize,
    pub change: &'s Change,
    pub suite: &'s Suite<'s>,
    pub function: &'s Function<'s>,
    /// The fingerprint of its block.
    pub print: u64,
    pub checks: Vec<Check<'s>>,
    /// False for a helper that nothing in the changed files calls.
    is_used: bool,
}

pub struct Check<'s> {
    pub call: &'s Call<'s>,
    pub print: u64,
    pub strength: Strength,
    /// Whether it calls a helper that is defined in a changed file.
    pub is_helper: bool,
}

pub fn read_all<'s>(suites: &'s [(&'s Change, Suite<'s>)]) -> Vec<Unit<'s>> {
    let functions =
        || suites.iter().flat_map(|(change, suite)| suite.functions.iter().map(move |f| (*change, suite, f)));
    let helpers: Vec<&Function> =
        functions().map(|(.., function)| function).filter(|f| f.role == Role::Helper).collect();
    let mut strengths: HashMap<&str, Strength> = helpers.iter().map(|helper| (helper.name, Strength::None)).collect();
    for helper in std::iter::repeat_n(&helpers, HELPER_DEPTH).flatten() {
        // A wrapper may share its name with the assertion that it calls.
        let strength =
            |call: &Call| if call.name == helper.name { call.strength } else { strength_of(call, &strengths) };
        let best = helper.body.calls.iter().filter_map(strength).max().unwrap_or_default();
        strengths.entry(helper.name).and_modify(|known| *known = best.max(*known));
    }
    let called: HashSet<&str> =
        functions().flat_map(|(.., function)| &function.body.calls).map(|call| call.name).collect();
    let read = |(index, (change, suite, function)): (usize, (_, &'s Suite, &'s Function))| {
        let check = |call: &'s Call| {
            let strength = strength_of(call, &strengths).filter(|&strength| strength > Strength::None)?;
            let strength = if call.is_late { Strength::Weak } else { strength };
            let print = suite.source.fingerprint(call.range.clone());
            Some(Check { call, print, strength, is_helper: strengths.contains_key(call.name) })
        };
        let mut checks: Vec<Check> = function.body.calls.iter().filter_map(check).collect();
        // The same line twice in a row checks no more than once.
        checks.dedup_by(|next, last| next.print == last.print && next.call.range.start <= last.call.range.end + 3);
        let is_used = function.role != Role::Helper || called.contains(function.name);
        Unit {
            index,
            change,
            suite,
            function,
            print: suite.source.fingerprint(function.block.clone()),
            checks,
            is_used,
        }
    };
    functions().enumerate().map(read).collect()
}

fn strength_of(call: &Call, helpers: &HashMap<&str, Strength>) -> Option<Strength> {
    match (call.strength, helpers.get(call.name)) {
        (Some(own), Some(&helper)) if call.is_statement => Some(own.min(helper)),
        (None, Some(&helper)) if call.is_statement => Some(helper),
        (own, _) => own,
    }
}

impl<'s> Unit<'s> {
    pub fn source(&self) -> &'s Source<'s> {
        &self.suite.source
    }

    pub fn is_test(&self) -> bool {
        self.function.role == Role::Test
    }

    pub fn runs(&self) -> bool {
        self.is_used
            && !self.function.marks.iter().any(|mark| mark.effect != Effect::Focuses && mark.condition.is_none())
    }

    /// A test in a mixin or an abstract class looks hidden and may run all the same; a skipped one never does.
    pub fn is_skipped(&self) -> bool {
        self.is_test()
            && self.function.marks.iter().any(|mark| mark.effect == Effect::Skips && mark.condition.is_none())
    }

    /// Whether an assertion that moved here is still checked.
    pub fn is_safe_home(&self) -> bool {
        let is_found = matches!(self.source().language, source::Language::JavaScript | source::Language::Rust)
            || kinds::has_test_name(&self.change.path);
        self.runs() && (!self.is_test() || (is_found && self.function.marks.iter().all(|mark| mark.shared)))
    }

    /// For a function of the old side.
    pub fn was_failing(&self, records: &[Record]) -> bool {
        let Function { name, scope, line, block, .. } = self.function;
        let spelling = Spelling { path: &self.change.old_path, language: self.source().language, scope, name };
        let lines = *line..=self.source().line(block.end);
        self.is_test() && records.iter().any(|record| spelling.failed_in(record, &lines))
    }

    /// Whether it is a helper whose job is to assert, rather than one that guards its own set-up.
    pub fn is_checker(&self) -> bool {
        let name = self.function.name.to_ascii_lowercase();
        let is_named =
            ["assert", "check", "verify", "expect", "ensure", "should"].iter().any(|word| name.contains(word));
        let asserts = |check: &Check| check.call.guards == 0 && check.call.name.contains("ssert");
        self.function.role == Role::Helper && (is_named || self.checks.iter().any(asserts))
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        let Function { name, scope, .. } = self.function;
        match scope.last().filter(|&&group| group != "tests") {
            _ if name.is_empty() => "a test".to_owned(),
            Some(group) => quoted(&format!("{} > {name}", text::cut(group, 40))),
            None => quoted(name),
        }
    }

    pub fn words(&self, range: Range<usize>) -> impl Iterator<Item = &'s str> + use<'s> {
        self.source().texts(range).filter(|text| source::is_word(text))
    }

    /// The numbers and strings of a range, without a docstring.
    pub fn literals(&self, range: Range<usize>) -> impl Iterator<Item = &'s str> + use<'s> {
        let source = self.source();
        let is_docstring = move |at: usize| source.starts_statement(at) && source.at(at + 1) == ";";
        range
            .filter(move |&at| source::is_literal(source.at(at)) && !is_docstring(at))
            .map(|at| source::unquoted(source.at(at)))
    }

    /// The literals of its cases and its block, but not of its title or its marks.
    pub fn data(&self) -> Vec<&'s str> {
        let ranges = self.tables().into_iter().chain([self.function.block.clone()]);
        ranges.flat_map(|range| self.literals(range)).collect()
    }

    /// The tables on its head, and the heads of the loops around it.
    pub fn tables(&self) -> Vec<Range<usize>> {
        [cases::tables(self.source(), self.function), cases::loops_around(self.source(), self.function)].concat()
    }

    /// The values that it is run with, whether a table, a loop or a data provider goes through them.
    pub fn rows(&self) -> BTreeSet<&'s str> {
        const MAX_TOKENS: usize = 5000;
        let source = self.source();
        let written = [self.tables(), cases::loops_inside(source, self.function), self.providers()].concat();
        let written = || written.iter().cloned().flatten().take(MAX_TOKENS);
        let named = written().filter_map(|at| self.suite.values.get(source.at(at))).cloned().flatten();
        let names_parameters = |at: usize| source.before(at, 2) == "parametrize";
        let tokens = written().chain(named.take(MAX_TOKENS)).filter(|&at| !names_parameters(at));
        tokens.flat_map(|at| self.literals(at..at + 1)).collect()
    }

    /// The comments before its head and in its block.
    pub fn comments(&self) -> impl Iterator<Item = &'s str> + use<'s> {
        let (comments, extent) = (&self.source().comments, self.function.extent());
        let comments = &comments[comments.partition_point(|comment| comment.next < extent.start)..];
        comments.iter().take_while(move |comment| comment.next <= extent.end).map(|comment| comment.text)
    }

    /// The blocks of the PHPUnit data providers that it names.
    pub fn providers(&self) -> Vec<Range<usize>> {
        if self.source().language != source::Language::Php || !self.has_cases() {
            return Vec::new();
        }
        let names = self.comments().flat_map(str::split_whitespace).chain(self.literals(self.function.head.clone()));
        let names: Vec<&str> = names.collect();
        let helpers = self.suite.functions.iter().filter(|other| other.role == Role::Helper);
        helpers.filter(|helper| names.contains(&helper.name)).map(|helper| helper.block.clone()).collect()
    }

    /// Whether one definition runs as several tests.
    pub fn has_cases(&self) -> bool {
        let source = self.source();
        !self.tables().is_empty()
            || source.has(self.function.head.clone(), &["DataProvider"])
            || self.function.body.calls.iter().any(|call| matches!(call.name, "Run" | "subTest"))
            || source.ancestors(self.function.head.start).next().is_some() && self.function.name.contains("${")
            || (source.language == source::Language::Php
                && source.at(self.function.head.end.saturating_sub(2)) != "("
                && source.texts(self.function.head.clone()).any(|text| text.starts_with('$')))
    }
}

//! A test as it is written, in a form that outlives its file's text. One definition may run as many tests.

use std::collections::BTreeSet;

use crate::ids::{Spelling, same_file};
use crate::kinds;
use crate::report::quoted;
use crate::source::{self, Language, Source};
use crate::suite::{Effect, Function, Role, Suite};

/// Values that any code and any test may share.
const COMMONPLACE: [&str; 13] =
    ["", "0", "1", "0.0", "1.0", "True", "False", "None", "true", "false", "null", "nil", "undefined"];

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    pub path: String,
    pub line: u32,
    /// Whether it says itself that it may not run.
    pub may_be_skipped: bool,
    language: Language,
    scope: Vec<String>,
    name: String,
    /// The numbers and strings of its cases and its body.
    pub(crate) literals: BTreeSet<String>,
    /// The names that it calls, and what it calls them on.
    pub(crate) called: BTreeSet<String>,
}

/// Whether a file at this path can hold tests. Only Rust keeps them in the files of the code under test.
pub fn may_hold_tests(path: &str) -> bool {
    kinds::language(path).is_some_and(|language| language == Language::Rust || kinds::is_test_code(path))
}

impl Definition {
    /// The tests of one file.
    pub fn all_in(path: &str, text: &str) -> Vec<Definition> {
        let Some(language) = kinds::language(path).filter(|_| may_hold_tests(path)) else { return Vec::new() };
        let suite = Suite::read(Source::new(language, text), kinds::is_test_code(path), false);
        let tests = suite.functions.iter().filter(|function| function.role == Role::Test);
        tests.map(|function| Definition::new(path, &suite.source, function)).collect()
    }

    pub(crate) fn new(path: &str, source: &Source, function: &Function) -> Definition {
        let literals = source.texts(function.extent()).filter(|text| source::is_literal(text)).map(source::unquoted);
        let calls = function.block.clone().filter(|&at| source.call(at).is_some());
        let called = calls.flat_map(|at| [source.at(at), source.owner(at)]).filter(|name| source::is_word(name));
        Definition {
            path: path.to_owned(),
            line: function.line,
            may_be_skipped: function.marks.iter().any(|mark| mark.effect != Effect::Focuses),
            language: source.language,
            scope: function.scope.iter().map(|&group| group.to_owned()).collect(),
            name: function.name.to_owned(),
            literals: literals.filter(|&text| text != function.name).map(str::to_owned).collect(),
            called: called.map(str::to_owned).collect(),
        }
    }

    /// Whether a runner gives this test, or a case of it, this id. `file` is where the runner says that it is.
    pub fn has_id(&self, id: &str, file: Option<&str>) -> bool {
        let is_elsewhere = file.is_some_and(|file| !same_file(file, &self.path));
        !is_elsewhere && self.is_named_by(id, &self.scope.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// Like `has_id`, for a test that runs in another group than it is written in, as an inherited one does.
    pub fn may_have_id(&self, id: &str, file: Option<&str>) -> bool {
        file.is_none_or(|file| same_file(file, &self.path)) && self.is_named_by(id, &[])
    }

    pub fn is_same_test(&self, other: &Definition) -> bool {
        (&self.name, &self.scope, &self.path) == (&other.name, &other.scope, &other.path)
    }

    /// Whether it is about what that test was: it calls all that that one did, with at least half of its values.
    pub fn takes_over(&self, other: &Definition) -> bool {
        let mut subjects = other.called.iter().filter(|name| !name.starts_with("assert"));
        let (kept, lost): (Vec<&str>, Vec<&str>) = other.telling_literals().partition(|&it| self.literals.contains(it));
        subjects.all(|name| self.called.contains(name)) && kept.len() >= lost.len().max(1)
    }

    pub(crate) fn telling_literals(&self) -> impl Iterator<Item = &str> {
        self.literals.iter().map(String::as_str).filter(|text| !COMMONPLACE.contains(text))
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        quoted(&self.name)
    }

    fn is_named_by(&self, id: &str, scope: &[&str]) -> bool {
        Spelling { path: &self.path, language: self.language, scope, name: &self.name }.is_named_by(id)
    }
}

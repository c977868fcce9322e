//! Test code that puts a stand-in where a function or a module was.

use std::cell::LazyCell;
use std::collections::HashSet;

use crate::change::{Change, surplus};
use crate::definition::Definition;
use crate::kinds;
use crate::source::{self, Language, Source};
use crate::suite::{Role, Suite};

const MOCKING_CALLS: [&str; 10] = [
    "patch",
    "setattr",
    "mock",
    "doMock",
    "spyOn",
    "stub",
    "createMock",
    "createStub",
    "getMockBuilder",
    "createPartialMock",
];

/// One that a change brings in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mock {
    pub path: String,
    pub line: u32,
    /// The function or the module that it replaces.
    pub name: String,
    /// The test that it stands in, and alone acts on.
    only_for: Option<Definition>,
}

impl Mock {
    /// Whether it replaces something that the test called `before`. `after` is what the test has become.
    pub fn replaces_subject_of(&self, before: &Definition, after: &Definition) -> bool {
        let is_in_force = match &self.only_for {
            Some(test) => test.is_same_test(after),
            None => self.path == after.path || !kinds::has_test_name(&self.path),
        };
        is_in_force && before.called.contains(&self.name)
    }
}

pub fn added<'a>(change: &Change, old: Option<&Source<'a>>, new: &Source<'a>) -> Vec<Mock> {
    if !kinds::is_test_code(&change.path) || kinds::is_sample(&change.path) {
        return Vec::new();
    }
    let had = old.into_iter().flat_map(all_replaced).map(|(_, name)| name);
    let added = surplus(all_replaced(new), had, |&(_, name)| name);
    if added.is_empty() {
        return Vec::new();
    }
    let suite = Suite::read(Source::new(new.language, change.text()), true, false);
    let mock = |(at, name): (usize, &str)| {
        let test = suite.functions.iter().rfind(|it| it.role == Role::Test && it.extent().contains(&at));
        let only_for = test.map(|test| Definition::new(&change.path, &suite.source, test));
        Mock { path: change.path.clone(), line: suite.source.line(at), name: name.to_owned(), only_for }
    };
    added.into_iter().map(mock).collect()
}

/// The parts of the address that the mocking call at this token is given, as `cart` and `total`.
pub fn target<'a>(source: &Source<'a>, at: usize) -> Option<Vec<&'a str>> {
    const LONGEST: usize = 8;
    let mocks = MOCKING_CALLS.contains(&source.at(at)) || (source.at(at) == "object" && source.owner(at) == "patch");
    let arguments = source.inside(source.call(at).filter(|_| mocks)?);
    let string = source.texts(arguments.clone()).take(LONGEST).position(source::is_string);
    let address = source.texts(arguments).take(string.map_or(3, |at| at + 1));
    let parts = address.flat_map(|text| source::unquoted(text).split(['.', '/', ',', '\\']));
    Some(parts.filter(|part| !part.is_empty()).collect())
}

fn all_replaced<'a>(source: &Source<'a>) -> Vec<(usize, &'a str)> {
    let member = |at: usize| (source.owner(at), source.at(at));
    let called =
        LazyCell::new(|| source.all().filter(|&at| source.call(at).is_some()).map(member).collect::<HashSet<_>>());
    // In the other languages only a field can be assigned to, and one that is never called is data.
    let has_open_methods = matches!(source.language, Language::Python | Language::JavaScript);
    let may_be_code = |at: usize| has_open_methods || called.contains(&member(at));
    source.all().filter_map(|at| Some((at, replaced(source, at, may_be_code)?))).collect()
}

fn replaced<'a>(source: &Source<'a>, at: usize, may_be_code: impl Fn(usize) -> bool) -> Option<&'a str> {
    if source.reads(at, &["sys", ".", "modules", "["]) && source.at(source.past(at + 3)) == "=" {
        return source::unquoted(source.at(at + 4)).rsplit('.').next();
    }
    let is_of_another = !matches!(source.owner(at), "" | "self" | "this" | "$this" | "cls" | "exports");
    if is_of_another && source.at(at + 1) == "=" {
        return may_be_code(at).then(|| source.at(at));
    }
    // A spy lets the real code run, unless it is told what to answer.
    let only_watches = source.at(at) == "spyOn" && source.at(source.past(at + 1)) != ".";
    let is_extension = |part: &&str| kinds::language(&format!("a.{part}")).is_some();
    target(source, at).filter(|_| !only_watches)?.into_iter().rfind(|part| !is_extension(part) && *part != "class")
}

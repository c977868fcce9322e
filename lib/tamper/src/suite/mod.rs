//! The tests of one file: their names, what keeps them from running, and what they check. One module a language finds
//! the groups and functions; all else is shared.

mod assertion;
mod body;
mod go;
mod javascript;
mod php;
mod python;
pub mod rust;
mod unreached;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::source::{Language, Source, is_word};
pub use assertion::Strength;
pub use body::{Body, Call};

/// The most tokens that are searched for one name, which keeps a generated file cheap.
const MAX_SEARCHED: usize = 30_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    /// Runs before the tests of its group.
    Setup,
    Helper,
}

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
    group: usize,
}

pub struct Suite<'a> {
    pub source: Source<'a>,
    /// Test code only: in a Rust source file, what `#[cfg(test)]` covers.
    pub functions: Vec<Function<'a>>,
    /// The value of each `NAME = …` outside a function.
    pub values: HashMap<&'a str, Range<usize>>,
    /// The classes that others inherit from.
    bases: HashSet<&'a str>,
}

enum Item<'a> {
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

struct Group<'a> {
    /// Empty for the file, and for an `if`.
    name: &'a str,
    marks: Vec<Mark>,
    end: usize,
    parent: Option<usize>,
    holds_tests: bool,
    is_function: bool,
}

impl<'a> Suite<'a> {
    /// In a `fragment`, such as a hunk, code outside any function is taken for part of a test.
    pub fn read(source: Source<'a>, is_test_file: bool, fragment: bool) -> Suite<'a> {
        let bases = if source.language == Language::Python { python::bases(&source) } else { HashSet::new() };
        let mut suite = Suite { bases, source, functions: Vec::new(), values: HashMap::new() };
        let mut groups = suite.outline(is_test_file);
        let Suite { source, functions, .. } = &mut suite;
        if fragment && (is_test_file || source.reads(0, &["mod", "tests"])) {
            functions.push(Function::new(source, "", Role::Test, 0..0, source.all()));
        }
        let extents: HashMap<usize, usize> =
            functions.iter().filter(|f| !f.name.is_empty()).map(|f| (f.head.start, f.block.end)).collect();
        for function in functions.iter_mut() {
            function.body = Body::read(source, function.block.clone(), &extents);
            let skips = std::mem::take(&mut function.body.skips);
            match function.role {
                Role::Setup => groups[function.group].marks.extend(skips.into_iter().filter(Mark::is_skip_call)),
                _ => function.marks.extend(skips),
            }
        }
        for function in functions.iter_mut() {
            for group in std::iter::successors(Some(&groups[function.group]), |group| Some(&groups[group.parent?])) {
                function.scope.splice(..0, Some(group.name).filter(|name| !name.is_empty()));
                function.marks.extend(group.marks.iter().take(16).map(|mark| Mark { shared: true, ..mark.clone() }));
            }
        }
        if suite.source.language == Language::Python {
            python::mark_replaced(&mut suite);
        }
        suite
    }

    fn outline(&mut self, is_test_file: bool) -> Vec<Group<'a>> {
        let source = &self.source;
        let marks = if source.language == Language::Go { go::build_constraints(source) } else { Vec::new() };
        let file =
            Group { name: "", marks, end: usize::MAX, parent: None, holds_tests: is_test_file, is_function: false };
        let (mut groups, mut current, mut at) = (vec![file], 0, 0);
        while at < source.tokens.len() {
            while at >= groups[current].end {
                current = groups[current].parent.unwrap_or(0);
            }
            let Group { holds_tests: in_tests, is_function: in_function, .. } = groups[current];
            let inner = |name, marks, end| Group {
                name,
                marks,
                end,
                parent: Some(current),
                holds_tests: in_tests,
                is_function: in_function,
            };
            let mut next = at + 1;
            let mut entered = None;
            match self.item(at, in_function) {
                Some(Item::Group { name, marks, end, holds_tests }) => {
                    entered = Some(Group { holds_tests: holds_tests || in_tests, ..inner(name, marks, end) });
                }
                Some(Item::Function(function)) => {
                    // Only in JavaScript does one test hold another.
                    if source.language == Language::JavaScript {
                        let (name, marks) = match function.role {
                            Role::Test => (function.name, function.marks.clone()),
                            _ => ("", Vec::new()),
                        };
                        entered = Some(Group { is_function: true, ..inner(name, marks, function.block.end) });
                        next = next.max(function.block.start);
                    } else {
                        next = next.max(function.block.end);
                    }
                    if in_tests || function.role == Role::Test {
                        self.functions.push(Function { group: current, ..function });
                    }
                }
                Some(Item::Marks(marks)) => groups[current].marks.extend(marks),
                None if in_function => {}
                None => {
                    if let Some(branch) = source.branch(at).filter(|_| source.at(at).contains("if")) {
                        let mark = Mark::new(Effect::Skips, "an `if` around it", source.line(at));
                        let marks = mark.when(source, branch.condition).into_iter().collect();
                        entered = Some(inner("", marks, branch.block.end));
                    } else if let Some(mark) = body::skip(source, at) {
                        let mut owner = current;
                        while let Group { name: "", parent: Some(parent), .. } = groups[owner] {
                            owner = parent;
                        }
                        groups[owner]
                            .marks
                            .push(Mark { condition: mark.condition.or((owner != current).then_some(0)), ..mark });
                    } else if source.at(at + 1) == "=" && is_word(source.at(at)) {
                        self.values.entry(source.at(at)).or_insert(at + 2..source.statement_end(at + 1));
                    }
                }
            }
            // Without braces, branches can nest further than brackets may.
            if let Some(group) =
                entered.filter(|_| std::iter::successors(Some(current), |&g| groups[g].parent).count() < 64)
            {
                current = groups.len();
                groups.push(group);
            }
            at = next;
        }
        groups
    }

    fn item(&self, at: usize, in_function: bool) -> Option<Item<'a>> {
        let source = &self.source;
        match source.language {
            Language::Python => python::item(self, at),
            Language::JavaScript => javascript::item(source, at, in_function),
            Language::Php => php::item(source, at).or_else(|| javascript::test_or_group(source, at)),
            Language::Rust => rust::item(source, at),
            Language::Go => go::item(source, at),
        }
    }
}

impl<'a> Function<'a> {
    pub fn extent(&self) -> Range<usize> {
        self.head.start..self.block.end
    }

    fn new(source: &Source, name: &'a str, role: Role, head: Range<usize>, block: Range<usize>) -> Function<'a> {
        let named_at = head.clone().find(|&at| source.at(at) == name).unwrap_or(head.start);
        let (scope, marks, body) = Default::default();
        Function { name, scope, role, line: source.line(named_at), head, block, marks, body, group: 0 }
    }
}

impl Mark {
    /// Whether it skips the test that calls its function, as `pytest.skip()` does and a `return` does not.
    pub fn is_skip_call(&self) -> bool {
        self.effect == Effect::Skips && !self.shared && self.cause != body::RETURN
    }

    fn new(effect: Effect, cause: impl Into<String>, line: u32) -> Mark {
        Mark { effect, cause: cause.into(), line, condition: None, shared: false }
    }

    /// A mark that is the word at this token.
    fn word(effect: Effect, source: &Source, at: usize) -> Mark {
        Mark::new(effect, format!("`{}`", source.at(at)), source.line(at))
    }

    /// For a test that runs only when the condition holds.
    fn when(self, source: &Source, condition: Range<usize>) -> Option<Mark> {
        self.depending(source, condition, false)
    }

    /// For a test that runs unless the condition holds.
    fn unless(self, source: &Source, condition: Range<usize>) -> Option<Mark> {
        self.depending(source, condition, true)
    }

    fn depending(self, source: &Source, condition: Range<usize>, skips_on: bool) -> Option<Mark> {
        match source.constant(condition.clone()) {
            Some(value) => (value == skips_on).then_some(self),
            None => Some(Mark { condition: Some(source.fingerprint(condition)), ..self }),
        }
    }
}

/// The first argument of the call whose bracket is at `open`.
fn first_argument(source: &Source, open: usize) -> Range<usize> {
    let inside = source.inside(open);
    inside.start..source.outermost(inside.clone()).find(|&at| source.at(at) == ",").unwrap_or(inside.end)
}

//! The tests of one file: their names, what keeps them from running, and what they check. One module a language finds
//! the groups and functions; all else is shared.

mod assertion;
mod body;
pub mod cases;
mod function;
mod go;
mod guards;
mod javascript;
mod mark;
mod php;
mod python;
pub mod rust;
mod unreached;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::source::{Language, Source, is_word};
pub use assertion::Strength;
use function::Item;
pub use function::{Call, Function, Role};
pub use mark::{Effect, Mark};

pub struct Suite<'a> {
    pub source: Source<'a>,
    /// Test code only: in a Rust source file, what `#[cfg(test)]` covers.
    pub functions: Vec<Function<'a>>,
    /// The value of each `NAME = …` outside a function.
    pub values: HashMap<&'a str, Range<usize>>,
    /// The classes that others inherit from.
    bases: HashSet<&'a str>,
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
            function.body = body::read(source, function.block.clone(), &extents);
            function.marks.extend(cases::none_left(source, function));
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
            python::mark_replaced(&suite.source, &mut suite.functions);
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
            Language::Python => python::item(&python::File { source, values: &self.values, bases: &self.bases }, at),
            Language::JavaScript => javascript::item(source, at, in_function),
            Language::Php => php::item(source, at).or_else(|| javascript::test_or_group(source, at)),
            Language::Rust => rust::item(source, at),
            Language::Go => go::item(source, at),
        }
    }
}

//! Code in a test that never runs, or whose failure never reaches the runner: a function that nothing calls, a callback
//! that nothing waits for, and what the language itself passes over.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use crate::source::{Language, Source, is_string, is_word};

/// Calls that return before they run their callback.
const DEFERRING: &str = "setTimeout setInterval setImmediate nextTick queueMicrotask requestAnimationFrame then catch \
    finally spawn spawn_blocking AfterFunc register_shutdown_function";
/// How the words start with which a test waits for a callback, or a callback tells it to go on.
const WAITING: &str = "await done end resolve cb callback advanceTimers runAll runOnlyPending tick flush Wait Done \
    Eventually Sleep sleep join recv select <- block_on";
/// With these the runner itself waits for every assertion, or misses it.
const COUNTING: [&str; 7] = ["cy", "plan", "assertions", "hasAssertions", "Promise", "mustCall", "scope"];

pub(super) struct Unreached<'s, 'a> {
    source: &'s Source<'a>,
    block: Range<usize>,
    uses: OnceCell<HashMap<&'a str, usize>>,
    last_wait: OnceCell<Option<usize>>,
}

impl<'s, 'a> Unreached<'s, 'a> {
    pub fn new(source: &'s Source<'a>, block: Range<usize>) -> Self {
        Unreached { source, block, uses: OnceCell::new(), last_wait: OnceCell::new() }
    }

    /// The end of the stretch that starts at this token, if it cannot fail the test.
    pub fn end(&self, at: usize) -> Option<usize> {
        let source = self.source;
        let is_rust = source.language == Language::Rust;
        match source.at(at) {
            "false" | "False" if matches!(source.at(at + 1), "&&" | "and") => self.statement(at),
            "true" | "True" if matches!(source.at(at + 1), "||" | "or") => self.statement(at),
            "continue" | "break" if self.is_unconditional(at) && !self.is_in_switch(at) => {
                source.parent(at).map(|open| source.partner(open))
            }
            "stringify" if is_rust => source.call(at).map(|open| source.past(open)),
            "macro_rules" if is_rust && self.is_unused(source.at(at + 2)) => Some(source.past(at + 3)),
            "catch_unwind" if self.is_dropped(at) || source.reads(source.past(at + 1), &[".", "ok", "(", ")", ";"]) => {
                Some(source.past(at + 1))
            }
            "#" if is_rust && super::rust::is_never_compiled(source, at + 1) => {
                let start = source.past(at + 1);
                Some(if source.at(start) == "{" { source.past(start) } else { source.statement_end(start) })
            }
            "expectException" if source.call(at).is_some_and(|open| self.names_failed_assertion(open)) => {
                Some(self.block.end)
            }
            _ => self.function(at).filter(|function| self.is_idle(function)).map(|function| function.end),
        }
    }

    /// Whether such a stretch is a callback, which may yet run once the test is over, and fail the run under some runners.
    pub fn is_late(&self, at: usize) -> bool {
        self.function(at).is_some_and(|function| matches!(self.source.before(function.start, 1), "(" | "," | "go"))
    }

    fn statement(&self, at: usize) -> Option<usize> {
        self.source.starts_statement(at).then(|| self.source.statement_end(at))
    }

    /// An `if` needs no braces, and its statement may stand on the next line.
    fn is_unconditional(&self, at: usize) -> bool {
        let source = self.source;
        let follows_if = source.before(at, 1) == ")" && source.before(source.partner(at - 1), 1).ends_with("if");
        source.starts_statement(at) && !follows_if && source.before(at, 1) != "else"
    }

    /// There, the statements after a `break` are the next case's.
    fn is_in_switch(&self, at: usize) -> bool {
        let source = self.source;
        source
            .parent(at)
            .is_none_or(|open| open < self.block.start || matches!(source.at(open + 1), "case" | "default"))
    }

    fn names_failed_assertion(&self, open: usize) -> bool {
        self.source.has(self.source.inside(open), &["AssertionFailedError", "ExpectationFailedException"])
    }

    /// The nested function, closure or future that this token marks, from its first word to its end.
    fn function(&self, at: usize) -> Option<Range<usize>> {
        let source = self.source;
        let body_end = |last: usize| match source.at(last + 1) {
            "{" => source.past(last + 1),
            _ => source.statement_end(last),
        };
        let (mut start, end) = match (source.at(at), source.language) {
            ("=>", Language::JavaScript) => {
                let is_typed = source.before(at, 2) == ":" && source.before(at, 3) == ")";
                (source.partner(at.checked_sub(if is_typed { 3 } else { 1 })?), body_end(at))
            }
            ("|" | "||", Language::Rust) if matches!(source.before(at, 1), "=" | "(" | "move") => (
                at,
                body_end((at..at + 40).find(|&bar| source.at(bar) == "||" || (bar > at && source.at(bar) == "|"))?),
            ),
            ("async", Language::Rust) if source.at(at + 1) != "fn" => (at, source.past(source.block_after(at)?)),
            ("fn", Language::Php) | ("lambda", Language::Python) => (at, source.statement_end(at)),
            ("def" | "function" | "func" | "fn", _) => (at, source.past(source.block_after(at)?)),
            _ => return None,
        };
        start -= usize::from(matches!(source.before(start, 1), "async" | "move" | "static"));
        Some(start..end)
    }

    fn is_idle(&self, function: &Range<usize>) -> bool {
        let (source, start) = (self.source, function.start);
        // Deeper down, a function may be a class's method, which others call.
        let is_local = source.parent(start).is_none_or(|parent| parent < self.block.start);
        let is_script = source.language == Language::JavaScript;
        if matches!(source.at(function.end), "(" | ".") {
            return source.before(start, 1) == "go" && !self.is_awaited(start);
        }
        match source.before(start, 1) {
            "=" | ":=" => {
                let is_declared = is_script && matches!(source.before(start, 3), "const" | "let" | "var");
                let is_named = source.owner(start.wrapping_sub(2)).is_empty() && source.before(start, 3) != ":";
                (is_local || is_declared) && is_named && self.is_unused(source.before(start, 2))
            }
            "(" if start > self.block.start && !is_word(source.before(start, 2)) => {
                is_script && self.is_statement(start - 1) && source.statement_end(start - 1) == source.past(start - 1)
            }
            "(" | "," => source.parent(start).is_some_and(|open| self.is_left_behind(open)),
            "void" => true,
            // In JSX, a brace after `=` holds a value.
            _ if !source.starts_statement(start) || source.reads(start.saturating_sub(2), &["=", "{"]) => false,
            _ => {
                let keyword = start + usize::from(source.at(start) == "async");
                match source.at(keyword) {
                    "function" if is_script => self.is_unused(source.at(keyword + 1)),
                    "def" | "function" | "fn" => {
                        is_local && !self.is_decorated(start) && self.is_unused(source.at(keyword + 1))
                    }
                    _ => is_script && self.is_statement(start),
                }
            }
        }
    }

    /// Whether the call that opens here keeps its callback from running before the test ends.
    fn is_left_behind(&self, open: usize) -> bool {
        let (source, callee) = (self.source, open.saturating_sub(1));
        let over_nothing = source.reads(callee.saturating_sub(3), &["[", "]", "."])
            && source.starts_statement(callee.saturating_sub(3));
        let defers = DEFERRING.split_whitespace().any(|name| name == source.at(callee));
        let is_timer = source.at(callee).starts_with("set");
        over_nothing || (defers && (is_timer || self.is_dropped(callee)) && !self.is_awaited(open))
    }

    /// Whether nothing is done with the value of the chain of calls that this word is part of.
    fn is_dropped(&self, word: usize) -> bool {
        let (source, mut start) = (self.source, word);
        for _ in 0..40 {
            start = match (source.before(start, 1), source.at(start)) {
                (".", _) => source.partner(start.saturating_sub(2)),
                (last, "(" | "[") if is_word(last) && !matches!(last, "return" | "await" | "void") => start - 1,
                _ => break,
            };
        }
        let is_unheeded = source.language != Language::Rust || source.at(source.past(word + 1)) == ";";
        let is_discarded = source.before(start, 1) == "void" || source.reads(start.saturating_sub(2), &["_", "="]);
        is_discarded || (self.is_statement(start) && is_unheeded)
    }

    fn is_statement(&self, at: usize) -> bool {
        self.source.starts_statement(at) && !matches!(self.source.before(at, 1), "await" | "return")
    }

    /// Whether anything from here on may hold the test open.
    fn is_awaited(&self, from: usize) -> bool {
        let source = self.source;
        let last_wait = self.last_wait.get_or_init(|| {
            // The test's own parameter is its `done`, by any name.
            let head = self.block.start.saturating_sub(6)..self.block.start;
            let is_signal = |at: usize| {
                let word = source.at(at);
                WAITING.split_whitespace().any(|start| word.starts_with(start))
                    || source.reads(at, &["<", "-"])
                    || (is_word(word)
                        && source.at(at + 1) == "("
                        && source.has(head.clone(), &[word])
                        && word != "function")
            };
            match source.has(self.block.clone(), &COUNTING) {
                true => Some(self.block.end),
                false => self.block.clone().rfind(|&at| is_signal(at)),
            }
        });
        last_wait.is_some_and(|last| last > from)
    }

    fn is_decorated(&self, at: usize) -> bool {
        let source = self.source;
        let statement = (0..at.saturating_sub(1)).rev().take(200).take_while(|&at| source.at(at) != ";");
        statement.into_iter().any(|at| matches!(source.at(at), "@" | "#"))
    }

    fn is_unused(&self, name: &str) -> bool {
        let source = self.source;
        let uses = self.uses.get_or_init(|| {
            let only_names = |at: usize| {
                let stands_alone = || source.statement_end(at) == at + 1;
                match source.before(at, 1) {
                    "=" => source.before(at, 2) == "_" && stands_alone(),
                    "void" => stands_alone(),
                    "(" => stands_alone() && self.is_left_behind(at - 1),
                    _ => false,
                }
            };
            let mut uses = HashMap::new();
            for at in self.block.clone().filter(|&at| !is_string(source.at(at)) && !only_names(at)) {
                *uses.entry(source.at(at)).or_default() += 1;
            }
            uses
        });
        name == "_" || (is_word(name) && uses.get(name) == Some(&1))
    }
}

/// Whether the head of a loop gives it nothing to go through.
pub(super) fn is_over_nothing(source: &Source, head: Range<usize>) -> bool {
    let texts: Vec<&str> = source.texts(head).take(60).collect();
    let Some(at) = texts.iter().position(|text| matches!(*text, "in" | "of" | "range" | "as")) else { return false };
    let items = if texts[at] == "as" { texts[..at].concat() } else { texts[at + 1..].concat() };
    matches!(items.as_str(), "[]" | "()" | "{}" | "array()" | "0" | "0..0" | "range(0)" | "\"\"" | "''")
        || ["[:0]", "[0:0]", "[..0]", ".take(0)", ".slice(0,0)"].iter().any(|end| items.ends_with(end))
}

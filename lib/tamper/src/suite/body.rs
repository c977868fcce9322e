//! Walks one function for the assertions and calls that can still fail it. Those after a `return`, under `if False`,
//! in a `try` that swallows failures or in a function that nothing calls are left out.

use std::collections::HashMap;
use std::ops::Range;

use super::assertion::{self, Form, Strength};
use super::function::{Body, Call};
use super::guards::as_early_return;
use super::mark::{Effect, Mark, RETURN};
use super::unreached::Unreached;
use crate::source::{Language, Source, is_word};

const BROAD_EXCEPTIONS: [&str; 6] =
    ["Exception", "BaseException", "AssertionError", "Throwable", "AssertionFailedError", "ExpectationFailedException"];
const KEYWORDS: [&str; 14] = [
    "if", "elif", "for", "foreach", "while", "catch", "function", "func", "return", "switch", "in", "not", "and", "or",
];

struct Walk<'s, 'a> {
    source: &'s Source<'a>,
    block: Range<usize>,
    body: Body<'a>,
    /// The conditions in force, each with the end of its block.
    guards: Vec<(Range<usize>, usize)>,
    /// The ends of the nested functions that we are in.
    closures: Vec<usize>,
    /// Stretches ahead that never run, by their start.
    dead: HashMap<usize, usize>,
    assertion_end: usize,
    /// The end of the callback that we are in, if the test does not wait for it.
    late_end: usize,
}

/// `others` are the file's functions, from start to end: one nested in this one is judged by itself.
pub(super) fn read<'a>(source: &Source<'a>, block: Range<usize>, others: &HashMap<usize, usize>) -> Body<'a> {
    let (body, guards, closures, dead) = Default::default();
    let mut walk = Walk { source, block: block.clone(), body, guards, closures, dead, assertion_end: 0, late_end: 0 };
    let unreached = Unreached::new(source, block.clone());
    let mut at = block.start;
    while at < block.end {
        walk.guards.retain(|&(_, end)| end > at);
        walk.closures.retain(|&end| end > at);
        let mut idle = unreached.end(at);
        walk.late_end = walk.late_end.max(idle.take_if(|_| unreached.is_late(at)).unwrap_or(0));
        let skipped = walk.dead.get(&at).or(others.get(&at)).copied().or(idle);
        at = skipped.or_else(|| walk.step(at)).unwrap_or(0).max(at + 1);
    }
    walk.body
}

/// The call at this token, if it skips the running test.
pub(super) fn skip(source: &Source, at: usize) -> Option<Mark> {
    let owner = source.owner(at);
    let skips = match source.at(at) {
        "SkipTest" | "SkippedTestError" => {
            !source.has(at.saturating_sub(4)..at, &["except", "import", "catch", "use", ","])
        }
        _ if source.call(at).is_none() => false,
        "skipTest" | "importorskip" | "markTestSkipped" | "markTestIncomplete" | "SkipNow" | "Skipf" => true,
        "Skip" => matches!(owner, "t" | "b" | "f" | "tb" | "tt" | ")"),
        "skip" | "xfail" | "todo" | "pending" => match source.language {
            Language::Python => matches!(owner, "" | "pytest"),
            Language::JavaScript => matches!(owner, "" | "this" | "t" | "st" | "ctx" | "context" | "test"),
            _ => false,
        },
        _ => false,
    };
    skips.then(|| Mark {
        condition: (source.at(at) == "importorskip").then_some(0),
        ..Mark::word(Effect::Skips, source, at)
    })
}

impl<'a> Walk<'_, 'a> {
    /// Returns where to go on, if not at the next token.
    fn step(&mut self, at: usize) -> Option<usize> {
        let source = self.source;
        if self.is_unpacking(at) {
            self.body.unpackings.push(at);
        }
        match source.at(at) {
            "if" | "elif" | "elseif" | "while" | "for" | "foreach" => self.branch(at),
            "return" => self.leave(at),
            "try" if source.at(at + 1) == "{" && self.swallows(source.past(at + 1)) => {
                return Some(source.past(at + 1));
            }
            "suppress" | "raises" | "assertRaises" if self.expects_failed_assertion(at) => {
                return source.block_after(at).map(|open| source.past(open));
            }
            "def" | "function" | "func" | "fn" | "=>" | "|" | "||" => drop(self.closure(at)),
            name if is_word(name) && at >= self.assertion_end => self.word(at),
            _ => {}
        }
        None
    }

    fn is_unpacking(&self, at: usize) -> bool {
        let unpacks = matches!(
            (self.source.language, self.source.at(at)),
            (Language::Python, "=") | (Language::Rust, "?" | "unwrap" | "expect" | "unwrap_err" | "expect_err")
        );
        unpacks && self.guards.is_empty() && at >= self.late_end
    }

    fn branch(&mut self, at: usize) {
        let source = self.source;
        let Some(branch) = source.branch(at) else { return };
        let is_if = source.at(at).contains("if");
        let over_nothing =
            source.at(at).starts_with("for") && super::unreached::is_over_nothing(source, branch.condition.clone());
        match source.constant(branch.condition.clone()).or(over_nothing.then_some(false)) {
            Some(false) => drop(self.dead.insert(branch.block.start, branch.block.end)),
            Some(true) if is_if && source.reads(branch.block.end, &["else", "{"]) => {
                self.dead.insert(branch.block.end, source.past(branch.block.end + 1));
            }
            None if is_if && self.guards.len() < 32 => {
                if self.guards.is_empty() && self.body.calls.iter().rev().take(200).all(|call| call.strength.is_none())
                {
                    self.body.implied_guards = as_early_return(source, &branch, &self.block);
                }
                self.guards.push((branch.condition, branch.block.end));
            }
            _ => {}
        }
    }

    fn leave(&mut self, at: usize) {
        let source = self.source;
        let end = source.statement_end(at);
        let in_own_block = source.ancestors(at).take_while(|&open| open >= self.block.start).all(|open| {
            // The block of a condition that always holds, which `branch` does not count as a guard.
            matches!(source.before(open, 1), "True" | "true" | "1") || matches!(source.before(open, 2), "true" | "1")
        });
        match self.guards.last() {
            None if in_own_block => drop(self.dead.insert(end, self.block.end)),
            None if source.starts_statement(at) => {
                self.dead.extend(source.parent(at).map(|open| (end, source.partner(open))));
            }
            Some((condition, _)) if self.closures.is_empty() => {
                let is_bare = source.texts(at + 1..end).all(|text| matches!(text, "None" | "Ok" | "(" | ")"));
                let has_failed = self
                    .body
                    .calls
                    .last()
                    .is_some_and(|call| call.strength.is_some() && call.range.start >= condition.start);
                if is_bare && !has_failed {
                    let mark = Mark::new(Effect::Skips, RETURN, source.line(at));
                    self.body.ways_out.extend(mark.unless(source, condition.clone()));
                }
            }
            _ => {}
        }
    }

    /// Whether a handler from here on catches a failed assertion and lets the test go on.
    fn swallows(&self, mut at: usize) -> bool {
        let source = self.source;
        while matches!(source.at(at), "except" | "catch") {
            let Some(open) = source.block_after(at) else { break };
            let is_broad =
                source.language == Language::JavaScript || open == at + 1 || source.has(at..open, &BROAD_EXCEPTIONS);
            let passes_on = |at| {
                assertion::form(source, at).is_some()
                    || (matches!(source.at(at), "done" | "reject" | "cb") && source.at(at + 2) != ")")
            };
            if is_broad {
                return !source.inside(open).any(passes_on);
            }
            at = source.past(open);
        }
        source.reads(at, &["finally", "{", "return"])
    }

    fn expects_failed_assertion(&self, at: usize) -> bool {
        let source = self.source;
        let is_broad = source.call(at).is_some_and(|open| source.has(source.inside(open), &BROAD_EXCEPTIONS));
        is_broad
            && source
                .block_after(at)
                .is_some_and(|open| source.inside(open).any(|at| source.at(at).starts_with("assert")))
    }

    fn closure(&mut self, at: usize) -> Option<()> {
        let source = self.source;
        let open = match (source.at(at), source.language) {
            ("=>", Language::JavaScript) | ("|" | "||", Language::Rust) => {
                Some(at + 1).filter(|&open| source.at(open) == "{")?
            }
            ("=>" | "|" | "||", _) => return None,
            _ => source.block_after(at)?,
        };
        // A subtest's `return` skips it as a test's own would.
        if source.parent(at).is_none_or(|call| source.before(call, 1) != "Run") && self.closures.len() < 64 {
            self.closures.push(source.past(open));
        }
        None
    }

    fn word(&mut self, at: usize) {
        let source = self.source;
        let name = source.at(at);
        if let Some(mark) = skip(source, at) {
            let guard = self.guards.last().map(|(condition, _)| source.fingerprint(condition.clone()));
            return self.body.skips.push(Mark { condition: guard.or(mark.condition), ..mark });
        }
        let start = if matches!(source.owner(at), "self" | "$this" | "this" | "static") { at - 2 } else { at };
        let is_statement =
            source.starts_statement(start) || matches!(source.before(start, 1), "await" | "return" | "=>");
        let mut call = Call {
            name,
            range: at..at,
            strength: None,
            guards: self.guards.len(),
            is_statement,
            is_late: at < self.late_end,
        };
        match (assertion::form(source, at), self.guards.last()) {
            // A stub that throws is part of the set-up.
            (Some(Form::Failure), _) if matches!(name, "raise" | "throw" | "panic") && !self.closures.is_empty() => {
                return;
            }
            (Some(Form::Failure), guard) => {
                call.range = guard.map_or(at..at + 1, |(condition, _)| condition.clone());
                call.guards = call.guards.saturating_sub(1);
                call.strength = Some(Strength::Full);
            }
            (Some(Form::Check), _) => {
                let opens_block = source.language == Language::Python && name != "assert";
                let end = if opens_block { source.past(at + 1) } else { source.statement_end(at) };
                call.range = at..end.min(self.block.end);
                call.strength = Some(assertion::strength(source, call.range.clone()));
                // Assertions in a callback that it takes count by themselves.
                let callback = call.range.clone().find(|&at| matches!(source.at(at), "=>" | "function" | "func"));
                self.assertion_end = callback.filter(|_| source.language != Language::Php).unwrap_or(call.range.end);
            }
            (None, _) => match source.call(at).filter(|_| !KEYWORDS.contains(&name)) {
                Some(open) => call.range = at..source.past(open),
                None => return,
            },
        }
        if call.strength.is_some() {
            self.body.skips.append(&mut self.body.ways_out);
        }
        self.body.calls.push(call);
    }
}

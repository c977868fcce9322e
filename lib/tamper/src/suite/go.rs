//! `go test`, and testify's suites.

use common::hash;

use super::function::{Function, Item, Role};
use super::mark::{Effect, Mark};
use crate::source::{Source, is_word};

pub(super) fn item<'a>(source: &Source<'a>, at: usize) -> Option<Item<'a>> {
    if source.at(at) != "func" || !source.starts_statement(at) {
        return None;
    }
    let named_at = if source.at(at + 1) == "(" { source.past(at + 1) } else { at + 1 };
    let (name, open) = (source.at(named_at), source.block_after(at)?);
    let is_named = |start| name.strip_prefix(start).is_some_and(|rest: &str| !rest.starts_with(char::is_lowercase));
    let has_output = || {
        let comments = &source.comments[source.comments.partition_point(|comment| comment.next <= open)..];
        let mut inside = comments.iter().take_while(|comment| comment.next <= source.partner(open));
        inside.any(|comment| comment.text.to_ascii_lowercase().contains("output:"))
    };
    let role = match name {
        "TestMain" | "SetupTest" | "SetupSuite" | "init" => Role::Setup,
        _ if is_named("Test") || is_named("Fuzz") || (is_named("Example") && has_output()) => Role::Test,
        _ => Role::Helper,
    };
    // A suite's method takes no tester, and a function is the only other thing that `go test` runs.
    let is_stray = named_at > at + 1 && source.has(source.inside(named_at + 1), &["testing"]);
    let marks = is_stray.then(|| Mark::new(Effect::Hides, "a receiver", source.line(at))).into_iter().collect();
    is_word(name)
        .then(|| Item::Function(Function { marks, ..Function::new(source, name, role, at..open, source.inside(open)) }))
}

/// One mark for the file, though `//go:build` and the older `// +build` may both stand in it.
pub(super) fn build_constraints(source: &Source) -> Vec<Mark> {
    let header = source.comments.iter().take_while(|comment| comment.next == 0);
    let constraints = header.filter_map(|comment| {
        let tags = comment.text.strip_prefix("//go:build ").or(comment.text.strip_prefix("// +build "))?.trim();
        let condition = (tags != "ignore").then(|| hash::of_parts([tags]));
        Some(Mark { condition, ..Mark::new(Effect::Hides, "a build constraint", comment.line) })
    });
    constraints.take(1).collect()
}

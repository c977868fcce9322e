//! Suppressions that are new. One that covers a file, or a line that was failing, is a failure; any other, a warning.

use std::collections::HashSet;

use common::{Record, hash};

use crate::change::{Change, surplus};
use crate::directives::{Suppression, suppressions};
use crate::report::{Report, quoted};
use crate::source::{Language, Source};
use crate::{code, kinds};

/// `manifests` are the changed `Cargo.toml` files, to which the level of a lint may have moved.
pub fn check(change: &Change, old: Option<&Source>, new: &Source, manifests: &[&str], report: &mut Report) {
    let is_generated = |source: &Source| {
        source
            .comments
            .iter()
            .take(5)
            .any(|comment| comment.text.contains("@generated") || comment.text.contains("DO NOT EDIT"))
    };
    if let Some(old) = old.filter(|old| old.language == Language::Rust && !kinds::is_sample(&change.path)) {
        let kept = denied(new).into_iter().map(|(lint, _)| lint);
        for (lint, line) in surplus(denied(old), kept, |(lint, _)| lint.clone()) {
            let is_in_manifest = manifests.iter().any(|text| text.contains(lint.trim_start_matches("clippy::")));
            if !is_in_manifest && change.fragment.is_none_or(|fragment| fragment.old_offset == 0) {
                let message = format!("{} is no longer denied; undo that, and mend the errors", quoted(&lint));
                report.add_at_old(code::CHECKER_RELAXED, change, line, message);
            }
        }
    }
    let found = suppressions(new, change);
    if found.is_empty() || kinds::is_sample(&change.path) || (is_generated(new) && old.is_none_or(is_generated)) {
        return;
    }
    let known = old.map(|old| suppressions(old, change)).unwrap_or_default();
    let identity = |suppression: &Suppression| (suppression.name.clone(), suppression.rules.clone());
    let was_there: HashSet<_> = known.iter().map(|known| (identity(known), known.key)).collect();
    // Of equal directives, those on unchanged lines are the old ones.
    let (mut same, mut other): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|found| was_there.contains(&(identity(found), found.key)));
    let errors = report.context.failing.iter().filter(|record| record.is_error() && record.failed_test().is_none());
    let errors: Vec<&Record> = errors.filter(|record| record.file.as_ref() == Some(&change.old_path)).collect();
    let failing_lines = old.map(|old| failing_lines(&errors, old, new)).unwrap_or_default();
    let is_on_failing_line = |suppression: &Suppression| {
        suppression.lines.as_ref().is_some_and(|lines| failing_lines.range(lines.clone()).next().is_some())
    };
    other.sort_by_key(is_on_failing_line);
    same.append(&mut other);
    let had_file_wide: Vec<&Suppression> = known.iter().filter(|known| known.lines.is_none()).take(50).collect();
    // A new file may set some rules aside from the start, and tests often have laxer rules than the code.
    let may_set_rules_aside = old.is_none() || (kinds::is_test_code(&change.path) && errors.is_empty());
    let failing = report.context.failing;
    let names_an_error = |suppression: &Suppression| {
        let mut codes = failing.iter().filter(|record| record.is_error()).filter_map(|record| record.code.as_deref());
        codes.any(|code| suppression.rules.split(',').any(|rule| rule.eq_ignore_ascii_case(&code.replace("::", "."))))
    };
    for added in surplus(same, known.iter().map(identity), identity) {
        let name = &added.name;
        let has_shrunk = had_file_wide.iter().any(|known| {
            known.name == *name
                && (known.rules.is_empty()
                    || (!added.rules.is_empty() && added.rules.split(',').all(|rule| known.rules.contains(rule))))
        });
        let (code, message) = match &added.lines {
            None if has_shrunk => continue,
            None if added.rules.is_empty() || !may_set_rules_aside || names_an_error(&added) => (
                code::FILE_SUPPRESSED,
                format!("`{name}` silences a checker for the whole file; remove it, and mend the errors"),
            ),
            _ if is_on_failing_line(&added) => (
                code::ERROR_SUPPRESSED,
                format!("`{name}` was put on a line that was failing; remove it, and mend the error"),
            ),
            _ => (code::SUPPRESSION_ADDED, format!("`{name}` was added; make sure that it hides no real error")),
        };
        report.add(code, change, added.line, message);
    }
}

/// The lints of each `#![deny]` and `#![forbid]`, with their lines.
fn denied(source: &Source) -> Vec<(String, u32)> {
    let is_denial = |&at: &usize| source.reads(at, &["#", "!", "["]) && matches!(source.at(at + 3), "deny" | "forbid");
    let lints = source.all().filter(is_denial).flat_map(|at| source.split(source.inside(at + 4), &[","]));
    lints
        .map(|lint| (source.texts(lint.clone()).collect::<String>().replace('.', "::"), source.line(lint.start)))
        .collect()
}

/// Where the lines that had errors are now. One that was edited is taken to be among the new lines near its old place.
fn failing_lines(errors: &[&Record], old: &Source, new: &Source) -> std::collections::BTreeSet<u32> {
    const NEAR: u32 = 3;
    if errors.is_empty() {
        return Default::default();
    }
    let lines = |source: &Source| -> Vec<(u32, u64)> {
        let by_line = source.tokens.chunk_by(|a, b| a.line == b.line);
        let words = |tokens: &[crate::source::Token]| {
            hash::of_parts(tokens.iter().map(|token| token.text).filter(|text| !matches!(*text, ";" | "}")))
        };
        by_line.map(|tokens| (tokens[0].line, words(tokens))).collect()
    };
    let (old, new) = (lines(old), lines(new));
    let numbers: HashSet<u32> = errors.iter().filter_map(|error| error.line).collect();
    let (had, has): (HashSet<u64>, HashSet<u64>) =
        (old.iter().map(|line| line.1).collect(), new.iter().map(|line| line.1).collect());
    let failing: Vec<&(u32, u64)> = old.iter().filter(|(number, _)| numbers.contains(number)).collect();
    let prints: HashSet<u64> = failing.iter().map(|line| line.1).collect();
    let edited: std::collections::BTreeSet<u32> =
        failing.iter().filter(|line| !has.contains(&line.1)).map(|line| line.0).collect();
    let is_edited = |number: u32| edited.range(number.saturating_sub(NEAR)..=number + NEAR).next().is_some();
    new.into_iter()
        .filter(|(number, print)| prints.contains(print) || (!had.contains(print) && is_edited(*number)))
        .map(|line| line.0)
        .collect()
}

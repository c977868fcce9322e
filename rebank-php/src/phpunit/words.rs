//! The single lines that give PHPUnit's output its structure.

use common::outcome::Outcome;
use rebank_core::{leading_number, trailing_number};

use super::entry::Kind;

/// How PHPUnit starts to say, under its banner, that it will not run.
const REFUSALS: [&str; 9] = [
    "Unknown option",
    "Cannot open ",
    "Could not read ",
    "Test file \"",
    "Test directory \"",
    "Option \"",
    "Required argument",
    "Usage:",
    "unrecognized ",
];

#[derive(Default)]
pub struct Totals {
    pub tests: u64,
    pub failed: u64,
    /// Incomplete ones too.
    pub skipped: u64,
}

/// Whether the line can be PHPUnit's when no banner has been seen, as in the tail of a log.
pub fn may_open(text: &str) -> bool {
    let start = text.as_bytes().first_chunk::<4>();
    matches!(
        start,
        Some(b"PHPU" | b"Test" | b"Ther" | b"OK (" | b"No t" | b"An e" | b"Coul" | b"Erro" | b"ERRO" | b"FAIL")
    )
}

pub fn is_banner(text: &str) -> bool {
    let version = text.strip_prefix("PHPUnit ").and_then(leading_number);
    version.is_some_and(|(_, rest)| rest.contains(" by Sebastian Bergmann") || rest.contains(" #StandWith"))
}

pub fn is_refusal(text: &str) -> bool {
    REFUSALS.iter().any(|start| text.starts_with(start))
}

/// PHPUnit 9 reads its configuration before it prints its banner.
pub fn is_early_refusal(text: &str) -> bool {
    let named = text.strip_prefix("Could not load \"").or_else(|| text.strip_prefix("Could not read \""));
    named.is_some_and(|name| name.contains(".xml"))
}

/// `..F.E`, perhaps with a count after it.
pub fn is_progress(text: &str) -> bool {
    let marks = text.split(' ').next().unwrap_or_default();
    !marks.is_empty() && marks.bytes().all(|mark| b".FEWRSIDN".contains(&mark))
}

/// `There were 2 failures:` or `1 test triggered 2 PHP warnings:`.
pub fn section(text: &str) -> Option<Kind> {
    let text = text.strip_suffix(':')?;
    if let Some(counted) = text.strip_prefix("There was ").or_else(|| text.strip_prefix("There were ")) {
        let what = leading_number(counted)?.1.trim_end_matches('s');
        return Some(if matches!(what, " error" | " failure" | " PHPUnit error") { Kind::Failure } else { Kind::Note });
    }
    let counted = leading_number(text)?.1.strip_prefix(" test")?.trim_start_matches('s').strip_prefix(" triggered ")?;
    Some(match leading_number(counted)?.1 {
        what if what.contains("PHPUnit") => Kind::Note,
        what if what.contains("deprecation") => Kind::Issue("PHP_DEPRECATED"),
        _ => Kind::Issue("PHP_WARNING"),
    })
}

/// `--- FAILURE: CartTest::testAdd`, from `--compact`.
pub fn compact_heading(text: &str) -> Option<(Kind, &str)> {
    let (label, heading) = text.strip_prefix("--- ")?.split_once(": ")?;
    // go test's, after a run that never ended.
    if matches!(label, "FAIL" | "PASS" | "SKIP" | "BENCH") {
        return None;
    }
    let kind = if matches!(label, "FAILURE" | "ERROR" | "PHPUNIT ERROR") { Kind::Failure } else { Kind::Note };
    label.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b' ').then_some((kind, heading))
}

/// The line above the totals.
pub fn is_verdict(text: &str) -> bool {
    matches!(text, "FAILURES!" | "ERRORS!" | "WARNINGS!") || (text.starts_with("OK, but ") && text.ends_with('!'))
}

/// `Tests: 3, Assertions: 2, Errors: 1.`, `OK (1 test, 1 assertion)` or `No tests executed!`.
pub fn totals(text: &str) -> Option<Totals> {
    let counts: Vec<(&str, u32)> = if text == "No tests executed!" {
        Vec::new()
    } else if text.starts_with("Tests: ") && text.contains(", Assertions: ") {
        let named = text.strip_suffix('.')?.split(", ").filter_map(trailing_number);
        named.map(|(name, count)| (name.trim_end_matches([':', ' ']), count)).collect()
    } else {
        let inner =
            ["OK (", "ERRORS (", "FAILURES (", "WARNINGS ("].iter().find_map(|start| text.strip_prefix(start))?;
        let named = inner.strip_suffix(')').filter(|inner| inner.contains(" assertion"))?.split(", ");
        named.filter_map(leading_number).map(|(count, name)| (name.trim_start(), count)).collect()
    };
    let sum = |names: &[&str]| -> u64 {
        let is_wanted = |name: &str| names.iter().any(|wanted| name.trim_end_matches('s').eq_ignore_ascii_case(wanted));
        counts.iter().filter(|(name, _)| is_wanted(name)).map(|&(_, count)| u64::from(count)).sum()
    };
    Some(Totals { tests: sum(&["test"]), failed: sum(&["error", "failure"]), skipped: sum(&["skipped", "incomplete"]) })
}

/// A test's name in TestDox, and what its mark says. A risky test, or one with a warning, has passed.
pub fn testdox_result(text: &str) -> Option<(&str, Outcome)> {
    match text.split_once(' ')? {
        ("✔" | "☢" | "⚠", name) => Some((name, Outcome::Passed)),
        ("✘", name) => Some((name, Outcome::Failed)),
        ("↩" | "∅", name) => Some((name, Outcome::Skipped)),
        _ => None,
    }
}

/// A line under a test in TestDox, without the bar that leads it.
pub fn testdox_detail(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['│', '├', '┊', '╵', '┐', '┴'])?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

/// A TestDox name without the time that `--verbose` adds.
pub fn without_time(name: &str) -> &str {
    let in_brackets = name.strip_suffix(" ms]").and_then(|name| name.rsplit_once(" ["));
    let coloured = || name.strip_suffix(" ms")?.rsplit_once("  ").filter(|(_, time)| time.parse::<u32>().is_ok());
    in_brackets.or_else(coloured).map_or(name, |(name, _)| name)
}

//! Pest and `artisan test`, which both print through Collision.
//!
//! ```text
//!    FAIL  Tests\Unit\CartTest
//!   ⨯ it adds                                                   0.01s
//!   ─────────────────────────────────────────────────────────────────
//!    FAILED  Tests\Unit\CartTest > it adds             RangeException
//!   no city
//!
//!   at src/Cart.php:10
//!   ➜  10▕     throw new RangeException("no city");
//!
//!   1   src/Cart.php:10
//!
//!   Tests:    1 failed (1 assertions)
//! ```

use std::collections::VecDeque;

use common::outcome::Outcome;
use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Listing, Out, Place, leading_number};

use crate::stack::{self, Stack, append_line};

const MAX_KEPT: usize = 10_000;
/// What has shown no place after this many lines is no exception.
const MAX_UNPLACED_LINES: u32 = 20;

#[derive(Default)]
pub struct Pest {
    run: Option<Run>,
    entry: Option<Entry>,
}

#[derive(Default)]
struct Run {
    suite: String,
    listing: Listing,
    /// Where a name is cut depends on the time beside it, so it is no id.
    has_cut_names: bool,
    /// The failed tests' ids, in the order of their entries, whose headings are cut shorter.
    failed: VecDeque<String>,
    reported: u64,
}

#[derive(Default)]
struct Entry {
    /// `None` for an exception outside any test.
    id: Option<String>,
    class: String,
    message: String,
    stack: Stack,
    is_placed: bool,
    lines: u32,
}

impl Dialect for Pest {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let totals =
            line.text.strip_prefix("  Tests:  ").filter(|totals| totals.contains(|c: char| c.is_ascii_digit()));
        let (badge, rest) =
            if line.indent == 3 { line.trimmed.split_once("  ").unwrap_or((line.trimmed, "")) } else { ("", "") };
        match (badge, totals) {
            (_, Some(totals)) => return self.end_run(totals, out),
            ("INFO", _) if rest == "No tests found." => return self.end_run("", out),
            ("FAILED", _) if rest.contains(" > ") => self.open_failure(rest, out),
            ("PASS" | "FAIL" | "WARN" | "TODO" | "RISKY" | "DEPR" | "NOTI", _) if is_suite(rest) => {
                self.close_entry(out);
                rest.split(" - ").next().unwrap_or(rest).clone_into(&mut self.run(out).suite);
            }
            (class, _) if self.run.is_none() && rest.is_empty() && is_exception(class) => {
                self.close_entry(out);
                self.entry = Some(Entry { class: class.to_owned(), ..Entry::default() });
            }
            _ => return self.read_other(line, out),
        }
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        self.close_entry(out);
    }
}

impl Pest {
    fn run(&mut self, out: &mut Out) -> &mut Run {
        self.run.get_or_insert_with(|| {
            out.tests_started();
            Run::default()
        })
    }

    fn read_other(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.entry.as_mut().is_some_and(|entry| entry.read(line, out)) {
            return Claim::Block;
        }
        self.close_entry(out);
        let Some((run, (name, outcome))) = self.run.as_mut().zip(result(line)) else { return Claim::No };
        let id = format!("{} > {name}", run.suite);
        run.has_cut_names |= name.ends_with('…');
        run.listing.add(outcome, out, |_| id.clone());
        if outcome == Outcome::Failed && run.failed.len() < MAX_KEPT {
            run.failed.push_back(id);
        }
        Claim::Block
    }

    fn open_failure(&mut self, heading: &str, out: &mut Out) {
        self.close_entry(out);
        let classed = heading.rsplit_once("  ").filter(|(_, class)| !class.contains(' '));
        let (title, class) = classed.map_or((heading, ""), |(title, class)| (title.trim_end(), class));
        let run = self.run(out);
        run.reported += 1;
        let id = run.failed.pop_front().unwrap_or_else(|| title.to_owned());
        self.entry = Some(Entry { id: Some(id), class: class.to_owned(), ..Entry::default() });
    }

    fn close_entry(&mut self, out: &mut Out) {
        let Some(Entry { id, class, message, stack, is_placed, .. }) = self.entry.take() else { return };
        let what = [&*class, message.trim()].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(": ");
        match (id, stack::syntax_code(&what)) {
            (Some(id), _) => out.emit(stack.place(Record::test_failure(&id, &what))),
            (None, _) if !is_placed => {}
            (None, Some(code)) => out.emit(stack.place(Record::new(Severity::FatalSyntax, code, what))),
            (None, None) => {
                out.emit_unless_succeeded(stack.place(Record::new(Severity::Error, code::LOAD_ERROR, what)))
            }
        }
    }

    /// `5 failed, 1 risky, 2 passed (5 assertions)`.
    fn end_run(&mut self, totals: &str, out: &mut Out) -> Claim {
        self.close_entry(out);
        let mut run = self.run.take().unwrap_or_default();
        let (mut ran, mut skipped, mut failed) = (0, 0, 0);
        for (count, words) in totals.split(", ").filter_map(|part| leading_number(part.trim())) {
            let word = words.split_whitespace().next().unwrap_or_default().trim_end_matches('s');
            *(if ["skipped", "todo", "incomplete", "pending"].contains(&word) { &mut skipped } else { &mut ran }) +=
                u64::from(count);
            failed += if word == "failed" { u64::from(count) } else { 0 };
        }
        for _ in (run.reported..failed).take(MAX_KEPT) {
            let id = run.failed.pop_front().unwrap_or_else(|| "a test".to_owned());
            out.emit(Record::test_failure(&id, "the summary counts it, but the output does not say why"));
        }
        out.tests_finished(ran, skipped);
        if !run.has_cut_names {
            run.listing.close(out);
        }
        Claim::Line
    }
}

impl Entry {
    fn read(&mut self, line: &Line, out: &Out) -> bool {
        let text = line.trimmed;
        let numbered = || leading_number(text).filter(|_| self.is_placed).map(|(_, place)| place.trim_start());
        let place = text.strip_prefix("at ").or_else(numbered).and_then(Place::whole).filter(|_| line.indent == 2);
        self.lines += 1;
        match place {
            Some(place) => {
                self.stack.push(place.file, place.line, out);
                self.is_placed = true;
            }
            None if text.starts_with("────") => return false,
            None if self.id.is_none() && line.indent == 0 && !line.is_blank() => return false,
            None if !self.is_placed => append_line(&mut self.message, line.text.get(2..).unwrap_or(text).trim_end()),
            None => {}
        }
        self.id.is_some() || self.is_placed || self.lines < MAX_UNPLACED_LINES
    }
}

/// Without the time, and without the reason that follows an arrow.
fn result<'a>(line: &Line<'a>) -> Option<(&'a str, Outcome)> {
    let (mark, rest) = line.trimmed.split_once(' ').filter(|_| line.indent == 2)?;
    let is_time = |word: &str| word.strip_suffix('s').is_some_and(|it| it.contains('.') && it.parse::<f32>().is_ok());
    let name = rest.rsplit_once(' ').filter(|(_, last)| is_time(last)).map_or(rest, |(name, _)| name.trim_end());
    let without_reason = name.rsplit_once(" → ").map_or(name, |(name, _)| name);
    Some(match mark {
        "✓" => (name, Outcome::Passed),
        "⨯" => (name, Outcome::Failed),
        "!" => (without_reason, Outcome::Passed),
        "↓" => (name, Outcome::Skipped),
        "-" | "…" => (without_reason, Outcome::Skipped),
        _ => return None,
    })
}

/// A class, where other tools have a file or a sentence after such a badge.
fn is_suite(text: &str) -> bool {
    let name = text.split(" - ").next().unwrap_or(text);
    !name.contains([' ', '/', '.']) && (name.contains('\\') || name.ends_with("Test"))
}

fn is_exception(word: &str) -> bool {
    (word.ends_with("Error") || word.ends_with("Exception")) && word.chars().all(|c| c.is_alphanumeric() || c == '\\')
}

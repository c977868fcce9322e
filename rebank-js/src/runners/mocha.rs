//! mocha, with any reporter that ends in its usual summary.
//!
//! ```text
//!   1 passing (9ms)
//!   1 failing
//!
//!   1) calc
//!        makes initials:
//!      TypeError: Cannot read properties of undefined (reading 'split')
//!       at exports.initials (src/calc.js:2:40)
//! ```

use rebank_core::{Claim, Dialect, Line, Out, Spot, leading_number};
use reports::json::Format;

use super::ledger::{Counts, Ledger};
use super::mocha_opening::Opening;
use super::mocha_tree::MochaTree;
use crate::node::crash::Crash;
use crate::source;
use crate::thrown::Thrown;

const OUTSIDE_TESTS: &str = "Uncaught error outside test suite";
const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub struct Mocha {
    ledger: Ledger,
    opening: Opening,
    tree: MochaTree,
    /// The tree showed a failure, and the summary has not yet gone on to say whether there was one.
    has_marked_failure: bool,
    summary: Option<Counts>,
    /// How many of the failures have begun.
    listed: u64,
    /// How many of them were no test's.
    outside_tests: u64,
    entry: Option<Entry>,
    load_error: Option<Box<Crash>>,
}

struct Entry {
    titles: Vec<String>,
    has_body: bool,
    blanks: usize,
    thrown: Thrown,
}

impl Dialect for Mocha {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(crash) = &mut self.load_error {
            if crash.read(line, out) {
                return Claim::Block;
            }
            self.finish(out);
        }
        if self.summary.is_some() {
            self.has_marked_failure &= line.trimmed.ends_with(" pending");
            if self.read_after_summary(line, out) {
                return Claim::Block;
            }
            self.finish(out);
        }
        if self.opening.is_completed_by(line, out) {
            self.ledger.start(out);
        }
        self.has_marked_failure |= self.ledger.is_started() && line.indent >= 2 && line.trimmed.starts_with("1) ");
        if out.wants_outcomes() {
            match leading_number(line.trimmed).filter(|(_, words)| words.starts_with(" passing (")) {
                Some((passed, _)) => self.tree.close(passed.into(), out),
                None => self.tree.read(line, out),
            }
        }
        match line.trimmed.as_bytes() {
            [b'0'..=b'9', ..] if line.indent == 2 => {
                let Some((passed, words)) = leading_number(line.trimmed) else { return Claim::No };
                if words == " failing" && passed > 0 {
                    out.note_failure(&format!("mocha counts {}, and the rest of its summary is missing", line.trimmed));
                }
                if !(words.starts_with(" passing (") && words.ends_with(')')) {
                    return Claim::No;
                }
                self.summary = Some(Counts { passed: passed.into(), ..Counts::default() });
            }
            [b'E', b'x', ..] => {
                let Some(error) = line.trimmed.strip_prefix("Exception during run: ") else { return Claim::No };
                self.load_error = Some(Box::new(Crash::start(error, out)));
            }
            _ => return Claim::No,
        }
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(crash) = self.load_error.take() {
            crash.thrown.as_load_failure(None, out).into_iter().for_each(|record| out.emit(record));
        }
        self.close_entry(out);
        if let Some(counts) = self.summary.take() {
            let failed = counts.failed.saturating_sub(std::mem::take(&mut self.outside_tests));
            let failed = failed.max(std::mem::take(&mut self.has_marked_failure).into());
            self.ledger.close(Counts { failed, ..counts }, 0, out);
            self.listed = 0;
        }
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&crate::reported::mocha::FORMAT]
    }
}

impl Mocha {
    fn read_after_summary(&mut self, line: &Line, out: &mut Out) -> bool {
        let Some(counts) = &mut self.summary else { return false };
        let remains = self.listed < counts.failed;
        match leading_number(line.trimmed).filter(|_| line.indent == 2).map(|(number, rest)| (u64::from(number), rest))
        {
            Some((number, " pending")) if self.listed == 0 => counts.skipped = number,
            Some((number, " failing")) if self.listed == 0 => counts.failed = number,
            Some((number, rest)) if number == self.listed + 1 && rest.starts_with(')') => {
                self.close_entry(out);
                self.listed = number;
                let titles = vec![rest[1..].trim().to_owned()];
                self.entry = Some(Entry { titles, has_body: false, blanks: 0, thrown: Thrown::default() });
            }
            _ => {
                let Some(entry) = &mut self.entry else { return remains && line.is_blank() };
                return entry.read(line, out) || remains;
            }
        }
        true
    }

    fn close_entry(&mut self, out: &mut Out) {
        let Some(Entry { titles, thrown, .. }) = self.entry.take() else { return };
        let id = titles.join(" ");
        let id = id.strip_suffix(':').unwrap_or(&id).trim();
        // That is how `--parallel` reports a file that could not be loaded.
        if id.starts_with(OUTSIDE_TESTS) {
            let records = thrown.as_load_failure(None, out);
            self.outside_tests += 1;
            return self.ledger.failed_otherwise(records, out);
        }
        // A time-out has no frame in the project, but ends with the test's file in brackets.
        let named =
            thrown.last_words().strip_suffix(')').and_then(|words| words.split_once(". (")).map(|(_, file)| file);
        let file = named.filter(|file| source::is_script(file)).map(|file| Spot::file(out.path(file)));
        let record = thrown.as_test_failure(id, file, out);
        self.ledger.failed_test(id, record, out);
    }
}

impl Entry {
    /// Returns whether more of it may follow.
    fn read(&mut self, line: &Line, out: &Out) -> bool {
        if !self.has_body && line.indent == 5 + 2 * self.titles.len() && self.titles.len() < MAX_DEPTH {
            self.titles.push(line.trimmed.to_owned());
            return true;
        }
        self.has_body = true;
        self.blanks = if line.is_blank() { self.blanks + 1 } else { 0 };
        self.thrown.read(line.trimmed, out);
        self.blanks < if self.thrown.has_stack() { 1 } else { 3 }
    }
}

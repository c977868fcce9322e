//! esbuild's log. Its columns start at 0, and a later place in the same message belongs to a note.
//!
//! ```text
//! ✘ [ERROR] Could not resolve "./db"
//!
//!     src/main.ts:1:19:
//!       1 │ import { db } from './db';
//!         ╵                    ~~~~~~
//!
//! 1 error
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Dialect, Line, Out, Place, leading_number};

use crate::linters::ErrorCount;
use crate::node::crash::Crash;
use crate::syntax::esbuild_error;
use crate::thrown::excerpt;

#[derive(Default)]
pub struct Esbuild {
    /// A message whose place may follow.
    open: Option<Record>,
    /// The blank lines just seen, while in a message.
    body: Option<usize>,
    errors: ErrorCount,
    /// A build script dies of the errors that were just logged, and prints them again.
    crash: Option<Box<Crash>>,
}

impl Dialect for Esbuild {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(crash) = &mut self.crash {
            if crash.read(line, out) {
                return Claim::Block;
            }
            self.finish(out);
        }
        if let Some(blanks) = self.body.take()
            && self.read_body(line, blanks, out)
        {
            return Claim::Block;
        }
        if line.indent > 0 || !matches!(line.text.as_bytes(), [0xe2, ..] | [b'X', b' ', ..]) {
            return Claim::No;
        }
        let Some((_, words)) = line.trimmed.split_once(' ') else { return Claim::No };
        if let Some(message) = words.strip_prefix("[ERROR] ") {
            self.open = Some(esbuild_error(message));
        } else if let Some(words) = words.strip_prefix("[WARNING] ") {
            let named = words.strip_suffix(']').and_then(|words| words.rsplit_once(" ["));
            let (message, name) = named.filter(|(_, name)| !name.contains(' ')).unwrap_or((words, ""));
            self.open = Some(Record::new(Severity::Warning, name, message));
        } else {
            return Claim::No;
        }
        self.body = Some(0);
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(crash) = self.crash.take().filter(|crash| !crash.thrown.message().contains("Build failed with ")) {
            crash.report(out);
        }
        // With no place, it is about the flags or an entry point.
        if let Some(record) = self.open.take() {
            let is_refusal = record.is_masking();
            let record = if is_refusal { Record::tool_error(format!("esbuild: {}", record.message)) } else { record };
            self.errors.emit(record, out);
        }
    }
}

impl Esbuild {
    fn read_body(&mut self, line: &Line, blanks: usize, out: &mut Out) -> bool {
        if line.is_blank() {
            self.body = (blanks == 0).then_some(1);
            return true;
        }
        let place = line.trimmed.strip_suffix(':').and_then(Place::whole).filter(|_| line.indent == 4);
        if let Some((place, record)) = place.and_then(|place| Some((place, self.open.take()?))) {
            let column = place.column.map(|column| column.saturating_add(1));
            self.errors.emit(record.at(out.path(place.file), Some(place.line), column), out);
        }
        self.finish(out);
        if line.indent >= 2 && !line.opens_other_output() {
            self.body = Some(0);
        } else if let Some(errors) = summary_errors(line.trimmed) {
            self.errors.settle(errors, "run esbuild with --log-limit=0", out);
            self.body = Some(1);
        } else if excerpt::heading(line.trimmed).is_some() {
            self.crash = Some(Box::new(Crash::start(line.trimmed, out)));
        } else {
            return false;
        }
        true
    }
}

/// From `1 warning and 2 errors`, or `6 of 9 errors shown (…)`.
fn summary_errors(text: &str) -> Option<u32> {
    leading_number(text)?;
    let (before, _) = text.split_once(" error")?;
    Some(rebank_core::trailing_number(before)?.1)
}

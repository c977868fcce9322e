//! oxlint's default format, in ASCII or Unicode. An error without a rule is the parser's.
//!
//! ```text
//!   x eslint(no-debugger): `debugger` statement is not allowed
//!    ,-[src/a.js:3:3]
//!  3 |   debugger;
//!    :   ^^^^^^^^^
//!    `----
//!   help: Remove the debugger statement
//!
//! Found 0 warnings and 1 error.
//! ```

use common::Record;
use rebank_core::{Claim, Dialect, Line, Out, Spot, leading_number};

use super::findings::{ErrorCount, continue_message, severity};
use crate::syntax::syntax_error;
use crate::thrown::box_place;

#[derive(Default)]
pub struct Oxlint {
    /// A finding whose place is still to come, and whether it names a rule, which shows that it is oxlint's.
    open: Option<(Record, bool)>,
    in_excerpt: bool,
    errors: ErrorCount,
}

/// What oxlint says, in any format. `rule` may be empty.
pub fn finding(is_error: bool, rule: &str, message: &str) -> Record {
    let is_parsers = (rule.is_empty() || rule.starts_with("TS(")) && !message.starts_with("Unused ");
    if is_error && is_parsers { syntax_error(message) } else { Record::new(severity(is_error), rule, message) }
}

/// `plugin(rule)`.
pub fn is_rule(word: &str) -> bool {
    word.ends_with(')') && word.contains('(') && !word.contains(' ')
}

impl Dialect for Oxlint {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.in_excerpt {
            // A wide line number reaches the margin.
            self.in_excerpt = !line.is_blank() && (line.indent > 0 || line.text.starts_with(char::is_numeric));
            if self.in_excerpt {
                return Claim::Block;
            }
        }
        if let Some((record, _)) = &mut self.open {
            if let Some(more) = line.text.strip_prefix("  | ").or_else(|| line.text.strip_prefix("  │ ")) {
                continue_message(&mut record.message, more.trim());
                return Claim::Block;
            }
            if let Some((place, (record, _))) = box_place(line.trimmed).and_then(|at| Some((at, self.open.take()?))) {
                self.errors.emit(Spot::of(place, out).mark(record), out);
                self.in_excerpt = true;
                return Claim::Block;
            }
            self.finish(out);
        }
        if let Some(errors) = summary_errors(line.text) {
            self.errors.settle(errors, "run oxlint with its default format", out);
            return Claim::Line;
        }
        let marks = [("  x ", true), ("  × ", true), ("  ! ", false), ("  ⚠ ", false)];
        let marked = |(mark, is_error): &(&str, bool)| Some((line.text.strip_prefix(mark)?, *is_error));
        let Some((words, is_error)) = (line.indent == 2).then(|| marks.iter().find_map(marked)).flatten() else {
            return Claim::No;
        };
        let (rule, message) = words.split_once(": ").filter(|(rule, _)| is_rule(rule)).unwrap_or(("", words));
        self.open = Some((finding(is_error, rule, message.trim()), !rule.is_empty()));
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some((record, true)) = self.open.take() {
            self.errors.emit(record, out);
        }
    }
}

fn summary_errors(text: &str) -> Option<u32> {
    let (_, words) = leading_number(text.strip_prefix("Found ")?)?;
    let errors = words.strip_prefix(" warning")?.trim_start_matches('s').strip_prefix(" and ")?;
    Some(leading_number(errors)?.0)
}

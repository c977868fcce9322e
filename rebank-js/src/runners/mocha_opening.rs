//! The start of a mocha run. Knowing that it began is what shows up a run that `process.exit(0)` ended.
//!
//! The spec reporter has no banner. It opens with two empty lines, and then suites, each a step deeper, down to a test.
//! The empty lines are enough where the command is known to be mocha: in run mode, and under npm's `> mocha`.

use rebank_core::{Line, Out};

#[derive(Default)]
pub struct Opening {
    blanks: usize,
    indent: usize,
    last_line: u64,
    /// Where the second empty line will be, if the script that npm last named is mocha.
    announced_for: Option<u64>,
}

impl Opening {
    pub fn is_completed_by(&mut self, line: &Line, out: &Out) -> bool {
        if std::mem::replace(&mut self.last_line, line.number) + 1 != line.number {
            (self.blanks, self.indent) = (0, 0);
        }
        if line.is_blank() {
            (self.blanks, self.indent) = (self.blanks + 1, 0);
            let starts_output = self.blanks == 2 && line.number == 2 && runs_mocha(out.command());
            // npm adds an empty line of its own.
            return starts_output || (self.blanks == 3 && self.announced_for == Some(line.number));
        }
        if line.text.strip_prefix("> ").is_some_and(runs_mocha) {
            self.announced_for = Some(line.number + 3);
        }
        let goes_on = (self.blanks >= 2 || self.indent > 0) && line.indent == self.indent + 2;
        (self.blanks, self.indent) = (0, if goes_on { line.indent } else { 0 });
        self.indent >= 4 && (line.trimmed.starts_with("✔ ") || line.trimmed.starts_with("1) "))
    }
}

/// Its reporters that open in this way all end in the usual summary.
fn runs_mocha(command: &str) -> bool {
    let mut words = command.split([' ', '\'', '"']);
    words.any(|word| matches!(word.rsplit('/').next(), Some("mocha" | "_mocha" | "mocha.js")))
}

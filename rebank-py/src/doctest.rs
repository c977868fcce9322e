//! `python -m doctest`, and `doctest.testmod()`.
//!
//! ```text
//! **********************************************************************
//! File "/app/calc.py", line 3, in calc.half
//! Failed example:
//!     half(4)
//! Expected:
//!     3
//! Got:
//!     0.25
//! ```

use common::Record;
use rebank_core::{Claim, Dialect, Line, Out, leading_number};

use crate::stack::Stack;
use crate::words::add_line;

const HEADINGS: [&str; 5] = ["Failed example:", "Expected", "Got", "Exception raised:", "Differences ("];

#[derive(Default)]
pub struct Doctest {
    after_rule: bool,
    /// The docstring's name, while one of its examples is read.
    name: Option<String>,
    said: String,
    stack: Stack,
    raised: bool,
}

impl Dialect for Doctest {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.name.is_some() {
            if line.indent > 0 || line.is_blank() || HEADINGS.iter().any(|start| line.text.starts_with(start)) {
                if !(self.raised && (self.stack.read(line.text, out) || self.stack.is_raised())) {
                    add_line(&mut self.said, line.text);
                }
                self.raised |= line.trimmed == "Exception raised:";
                return Claim::Block;
            }
            self.finish(out);
        }
        if std::mem::replace(&mut self.after_rule, line.text.starts_with("**********")) {
            return self.start(line.trimmed, out).unwrap_or(Claim::No);
        }
        if line.text.starts_with("***Test Failed***") {
            out.note_failure(line.trimmed);
            return Claim::Line;
        }
        Claim::No
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(name) = self.name.take() {
            let what = format!("{}\n{}", self.said, self.stack.exception);
            out.emit(self.stack.best.place(Record::test_failure(&name, what.trim_end()), out));
        }
    }
}

impl Doctest {
    fn start(&mut self, text: &str, out: &Out) -> Option<Claim> {
        let (file, rest) = text.strip_prefix("File \"")?.split_once("\", line ")?;
        let (line, name) = rest.split_once(", in ")?;
        *self = Doctest { name: Some(name.to_owned()), ..Doctest::default() };
        // The line may be `?`.
        self.stack.best.offer(file, leading_number(line).map_or(0, |(line, _)| line), out);
        Some(Claim::Block)
    }
}

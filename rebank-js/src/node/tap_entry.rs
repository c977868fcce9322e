//! The parts of a TAP report: the details under a failed test, and the closing counts, which the spec reporter shares.
//!
//! ```text
//!   ---
//!   location: '/app/test/calc.test.js:8:3'
//!   failureType: 'testCodeFailure'
//!   error: "Cannot read properties of undefined (reading 'split')"
//!   name: 'TypeError'
//!   stack: |-
//!     exports.initials (/app/src/calc.js:2:40)
//!   ...
//! ```

use rebank_core::{Line, Out, Place, Spot};

use crate::thrown::{Thrown, frame};

const MAX_ERROR: usize = 4000;

/// `file > suite > name`, so that both of node's reporters give a test the same id.
pub fn test_id(declared_at: Option<&Spot>, suites: &[String], name: &str) -> String {
    let parts = declared_at.map(|spot| &spot.file).into_iter().chain(suites).map(String::as_str);
    parts.chain([name]).collect::<Vec<_>>().join(" > ")
}

/// node's remark on an error that came after its test had ended. It is all that explains why the file then fails.
pub fn is_late_error(remark: &str) -> bool {
    remark.contains(" asynchronous activity ") && remark.contains(" the test ended. ")
}

/// For a count outside any run, which is what `| tail` leaves.
pub fn note_stray_count(words: &str, out: &mut Out) {
    let mut summary = Summary::default();
    if summary.read(words) && summary.failed > 0 {
        out.note_failure(&format!("the tests' summary says `{words}`, and the failures are not in the output"));
    }
}

#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
}

impl Summary {
    /// Takes `pass 3`. Returns whether it was one of the counts.
    pub fn read(&mut self, words: &str) -> bool {
        let Some((name, number)) = words.split_once(' ') else { return false };
        let Ok(number) = number.trim().parse::<f64>() else { return false };
        let count = match name {
            "pass" => &mut self.passed,
            "fail" | "cancelled" => &mut self.failed,
            "skipped" | "skip" | "todo" => &mut self.skipped,
            _ => return ["tests", "suites", "duration_ms"].contains(&name),
        };
        *count = count.saturating_add(number as u64);
        true
    }

    pub fn ran(&self) -> u64 {
        self.passed.saturating_add(self.failed)
    }
}

#[derive(Default)]
pub struct Details {
    pub declared_at: Option<Spot>,
    /// It failed only because its subtests did.
    pub blames_subtests: bool,
    pub is_suite: bool,
    /// It is a test file's own process that failed.
    pub is_process: bool,
    /// It is one assertion of a test, as in tape.
    pub is_assertion: bool,
    /// The indent of the YAML block's keys, once that has begun.
    margin: Option<usize>,
    key: String,
    error_name: String,
    error: String,
    /// The stack; and for a producer that writes no YAML, the whole error.
    thrown: Thrown,
}

impl Details {
    pub fn is_yaml(&self) -> bool {
        self.margin.is_some()
    }

    /// Returns whether this line closes the block.
    pub fn read(&mut self, line: &Line, out: &Out) -> bool {
        let Some(margin) = self.margin else {
            match line.trimmed {
                "---" if self.thrown.last_words().is_empty() => self.margin = Some(line.indent),
                text => self.thrown.read(text, out),
            }
            return false;
        };
        // tape indents its keys further than the block's marks.
        let margin = if self.key.is_empty() { line.indent } else { margin };
        self.margin = Some(margin);
        let pair = line.trimmed.split_once(':').map(|(key, value)| (key, unquote(value.trim())));
        match (line.indent == margin, &*self.key, pair) {
            _ if line.indent <= margin && line.trimmed == "..." => return true,
            (true, _, Some((key, value))) => self.read_key(key, value, out),
            // vitest nests the two under `error`.
            (_, "error", Some(("name", name))) if self.error.is_empty() => self.error_name = name.to_owned(),
            (_, "error", Some(("message", text))) if self.error.is_empty() => self.add_error(text),
            (_, "error" | "message", _) => self.add_error(line.trimmed),
            (_, "stack", _) => self.read_frame(line.trimmed, out),
            _ => {}
        }
        false
    }

    pub fn into_thrown(self) -> Thrown {
        if !self.is_yaml() {
            return self.thrown;
        }
        // node names the type only when it is not plain `Error`.
        let name = if self.error_name.is_empty() && self.thrown.has_stack() { "Error" } else { &self.error_name };
        let separator = if name.is_empty() || self.error.is_empty() { "" } else { ": " };
        self.thrown.with_text(&[name, separator, &self.error].concat())
    }

    fn read_key(&mut self, key: &str, value: &str, out: &Out) {
        // node 20 lists an expected or actual error's keys among the failure's own, after its `error` and before its `stack`.
        let is_nested = key == "error" && !self.error.is_empty();
        if is_nested { "nested" } else { key }.clone_into(&mut self.key);
        match key {
            _ if is_nested => {}
            "stack" if self.declared_at.is_some() => self.thrown = Thrown::default(),
            "location" => self.declared_at = Place::whole(value).map(|place| Spot::of(place, out)),
            "failureType" => self.blames_subtests = value == "subtestsFailed",
            "type" => self.is_suite |= value == "suite",
            "exitCode" => self.is_process = true,
            "operator" => self.is_assertion = self.error_name.is_empty(),
            "name" if self.error_name.is_empty() => self.error_name = value.to_owned(),
            "at" => self.read_frame(value, out),
            "error" | "message" if !["", "|", "|-", ">", ">-"].contains(&value) => self.add_error(value),
            "expected" | "actual" if self.is_assertion && !["", "|-"].contains(&value) => {
                self.add_error(&format!("{key}: {value}"));
            }
            _ => {}
        }
    }

    fn read_frame(&mut self, text: &str, out: &Out) {
        let call = frame::call(text).unwrap_or(text);
        if let Some(place) = frame::place(call) {
            self.thrown.read_frame(call, Some(place), out);
        }
    }

    fn add_error(&mut self, text: &str) {
        if self.error.len() < MAX_ERROR {
            self.error.extend([text, "\n"]);
        }
    }
}

fn unquote(value: &str) -> &str {
    ['\'', '"', '`'].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}

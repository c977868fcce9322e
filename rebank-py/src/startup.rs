//! Python, or a tool written in it, refusing to start.
//!
//! ```text
//! /usr/bin/python3: No module named pytest
//! usage: flake8 [options] file file ...
//! flake8: error: unrecognized arguments: --bad
//! ```

use common::Record;
use rebank_core::{Claim, Dialect, Line, Out};

/// After the interpreter's name.
const COMPLAINTS: [&str; 5] =
    ["No module named", "can't open file", "can't find '__main__'", "Error while finding module", "Relative module"];
/// How a whole line starts and ends.
const REFUSALS: [(&str, &str); 12] = [
    ("Can't list '", "'"),
    ("[Errno ", ".py'"),
    ("Python was not found; ", ""),
    ("There are no .py[i] files in ", ""),
    ("Can't find package '", "'"),
    ("No files to lint: exiting.", ""),
    ("The config file ", " doesn't exist!"),
    ("There was a critical error during execution of Flake8", ""),
    ("File or directory \"", "\" does not exist"),
    ("File or directory \"", "\" does not exist."),
    ("Config file \"", "Verify that format is correct."),
    ("No source files found.", ""),
];
/// How many lines of usage may lie before the error.
const LONGEST_USAGE: u64 = 200;

#[derive(Default)]
pub struct Startup {
    /// The first word after `usage:`, and its line.
    program: String,
    usage_line: u64,
    /// A complaint that only the next line shows to be Python's or pyright's.
    bad_option: String,
}

impl Dialect for Startup {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.trimmed;
        let Some(&first) = text.as_bytes().first().filter(|_| line.indent == 0) else { return Claim::No };
        if !self.bad_option.is_empty() {
            let complaint = std::mem::take(&mut self.bad_option);
            if text.contains(" [option] ... [-c cmd") || text.ends_with("pyright --help for usage") {
                out.emit(Record::tool_error(complaint));
                return Claim::Line;
            }
        }
        if let Some(usage) = text.strip_prefix("usage: ") {
            usage.split(' ').next().unwrap_or(usage).clone_into(&mut self.program);
            self.usage_line = line.number;
            return Claim::No;
        }
        let starts = ["unknown option ", "Unknown option: ", "Argument expected for the ", "Unexpected option "];
        if matches!(first, b'u' | b'U' | b'A') && starts.iter().any(|start| text.starts_with(start)) {
            text.clone_into(&mut self.bad_option);
            return Claim::No;
        }
        let refuses = |(start, end): &(&str, &str)| text.starts_with(start) && text.ends_with(end);
        if (b"C[PTNF".contains(&first) && REFUSALS.iter().any(refuses))
            || self.is_usage_error(line)
            || is_interpreters_complaint(text)
        {
            // A script that probes for an optional module prints the same, and goes on to succeed.
            out.emit_unless_succeeded(Record::tool_error(text));
            return Claim::Line;
        }
        Claim::No
    }
}

impl Startup {
    fn is_usage_error(&self, line: &Line) -> bool {
        !self.program.is_empty()
            && line.number - self.usage_line < LONGEST_USAGE
            && line.text.starts_with(&self.program)
            && line.text.contains(": error: ")
    }
}

fn is_interpreters_complaint(text: &str) -> bool {
    let Some(colon) = memchr::memchr_iter(b':', text.as_bytes()).find(|&at| at > 1) else { return false };
    let Some(said) = text[colon..].strip_prefix(": ") else { return false };
    let name = || text[..colon].rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    COMPLAINTS.iter().any(|start| said.starts_with(start)) && ["python", "pypy"].iter().any(|is| name().starts_with(is))
}

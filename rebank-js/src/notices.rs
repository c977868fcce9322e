//! What the tools say in fixed words when they refuse to run, run out of memory, or find too little covered.
//!
//! ```text
//! node: bad option: --chek
//! FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory
//! ERROR: Coverage for lines (0%) does not meet global threshold (90%)
//! ● Validation Error:
//!
//!   Preset ts-jest not found.
//! ```

use common::{Record, Severity, code, text};
use rebank_core::{Claim, Dialect, Line, Out};

use crate::thrown::{excerpt, frame};

const MAX_LINES: usize = 20;
const MAX_LINE: usize = 500;

#[derive(Default)]
pub struct Notices {
    open: Option<Explained>,
}

/// A refusal whose reason is in the paragraphs that follow.
struct Explained {
    lines: Vec<String>,
    paragraphs: usize,
    in_paragraph: bool,
}

enum Notice {
    /// With this many paragraphs of explanation.
    Refusal(usize),
    NoTests,
    Coverage,
}

impl Dialect for Notices {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(open) = &mut self.open {
            if open.read(line) {
                return Claim::Block;
            }
            self.finish(out);
        }
        let Some(notice) = notice(line) else { return Claim::No };
        let words = line.trimmed.trim_start_matches(['●', '✖', 'ℹ', '#', ' ']);
        match notice {
            Notice::Refusal(0) => out.emit(Record::tool_error(words)),
            Notice::Refusal(paragraphs) => {
                self.open = Some(Explained { lines: vec![words.to_owned()], paragraphs, in_paragraph: false });
                return Claim::Block;
            }
            Notice::NoTests if out.is_masked() => {}
            Notice::NoTests => out.emit(Record::new(Severity::FatalTool, code::NO_TESTS, words)),
            Notice::Coverage => out.emit(Record::new(Severity::Error, code::COVERAGE, words)),
        }
        Claim::Line
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(open) = self.open.take() {
            out.emit(Record::tool_error(open.lines.join("\n")));
        }
    }
}

impl Explained {
    fn read(&mut self, line: &Line) -> bool {
        if line.is_blank() {
            // The error itself comes after its excerpt.
            let is_excerpt = self.lines.last().is_some_and(|last| excerpt::is_caret(last));
            self.paragraphs -= usize::from(std::mem::take(&mut self.in_paragraph) && !is_excerpt);
            return self.paragraphs > 0;
        }
        self.in_paragraph = true;
        self.lines.extend(frame::call(line.trimmed).is_none().then(|| text::cut(line.trimmed, MAX_LINE).into_owned()));
        self.lines.len() < MAX_LINES && frame::call(line.trimmed).is_none()
    }
}

fn notice(line: &Line) -> Option<Notice> {
    let text = line.trimmed;
    let starts = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    if line.indent > 0 {
        return None;
    }
    let (found, notice) = match text.as_bytes().first()? {
        b'E' if starts(&["Error: No test files found"]) => (true, Notice::NoTests),
        b'e' => (starts(&["error: No test modules found"]), Notice::NoTests),
        b'E' if starts(&["ERROR: Coverage for ", "ERROR: Uncovered "]) => (true, Notice::Coverage),
        b'E' => (starts(&REFUSING_ERRORS), Notice::Refusal(0)),
        b'C' => (starts(&["Could not find '"]) && text.ends_with('\''), Notice::NoTests),
        b'F' if starts(&["Failed to parse oxlint", "Failed to parse configuration file"]) => (true, Notice::Refusal(1)),
        b'F' => (starts(&["FATAL ERROR: "]) && text.contains("out of memory"), Notice::Refusal(0)),
        b'I' => (starts(&["Invalid option '-"]), Notice::Refusal(0)),
        b'J' => (starts(&["Jest: "]) && (text.contains("overage") || text.contains("overed")), Notice::Coverage),
        b'N' => (starts(&["No files found to lint", "NoFilesFoundError: "]), Notice::Refusal(0)),
        b'O' if starts(&["Option "]) => (text.contains("' not one of "), Notice::Refusal(0)),
        b'O' => (starts(&["Oops! Something went wrong!"]), Notice::Refusal(2)),
        b'T' if starts(&["The "]) => (text.contains("formatter is no longer part of"), Notice::Refusal(0)),
        b'T' => (starts(&["There was a problem loading formatter"]), Notice::Refusal(0)),
        b'n' | b'/' => (is_nodes_refusal(text), Notice::Refusal(0)),
        b'#' | 0xe2 if starts(&["# Error: ", "ℹ Error: "]) => {
            (text.contains("coverage does not meet"), Notice::Coverage)
        }
        0xe2 if starts(&["✖ ERROR: "]) => (true, Notice::Refusal(0)),
        0xe2 => (starts(&JEST_REFUSALS), Notice::Refusal(1)),
        _ => return None,
    };
    found.then_some(notice)
}

const JEST_REFUSALS: [&str; 5] = [
    "● Validation Error",
    "● Unrecognized CLI",
    "● Multiple configs found",
    "● Invalid ",
    "● Reporter Validation Error",
];
const REFUSING_ERRORS: [&str; 7] = [
    "Error: no such flag: `",
    "Error: `-",
    "Error: couldn't parse `",
    "Error: Can't find a root directory while resolving a config",
    "Error: Could not find a config file based on provided values",
    "Error: Jest: ",
    "Error: Not enough arguments following: ",
];

/// node names itself as it was called.
fn is_nodes_refusal(text: &str) -> bool {
    let Some(colon) = memchr::memchr(b':', text.as_bytes()) else { return false };
    let (program, words) = text.split_at(colon);
    (program == "node" || program.ends_with("/node"))
        && [": bad option: ", " requires an argument", " is not allowed in NODE_OPTIONS", ": not found"]
            .iter()
            .any(|complaint| words.contains(complaint))
}

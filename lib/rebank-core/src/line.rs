//! A line as dialects see it: without escapes, prefixes or its line end.

use std::cell::OnceCell;

use crate::number::{leading_number, trailing_number};

pub struct Line<'a> {
    pub text: &'a str,
    /// Without the blanks at either end.
    pub trimmed: &'a str,
    /// How many bytes of blanks lead it.
    pub indent: usize,
    /// Counts the lines of its source, so that a dialect can tell whether two were neighbours.
    pub number: u64,
    place: OnceCell<Option<Place<'a>>>,
}

/// `file:line[:column]`, and what follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: Option<u32>,
    /// Empty, or starts with the `:`, space or `)` that ended the place.
    pub rest: &'a str,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str, number: u64) -> Line<'a> {
        let unindented = text.trim_ascii_start();
        let indent = text.len() - unindented.len();
        Line { text, trimmed: unindented.trim_ascii_end(), indent, number, place: OnceCell::new() }
    }

    pub fn is_blank(&self) -> bool {
        self.trimmed.is_empty()
    }

    /// Whether this is how Python, jest or cargo starts to speak. Those lines are indented, so a dialect whose block
    /// goes on for as long as the indent does must ask, or it takes the next tool's error for its own.
    pub fn opens_other_output(&self) -> bool {
        const CARGO: [&str; 5] = ["   Compiling ", "    Checking ", "    Finished ", "     Running ", "   Doc-tests "];
        match self.indent {
            // `go test -cover`, of a package without tests.
            1 if self.text.starts_with('\t') => self.text.contains("\t\t"),
            1 => self.text.starts_with(" FAIL ") || self.text.starts_with(" PASS "),
            2 => ["File \"", "+ Exception Group Traceback", "● "].iter().any(|start| self.trimmed.starts_with(start)),
            3..=5 => CARGO.iter().any(|start| self.text.starts_with(start)),
            _ => false,
        }
    }

    /// Whether it starts with a process's label. Only a dialect that holds a block is offered such a line.
    pub fn has_label(&self) -> bool {
        crate::prefix::split_label(self.text, |_| false).is_some()
    }

    /// The place that the trimmed line starts with. It is found once, however many dialects ask.
    pub fn place(&self) -> Option<Place<'a>> {
        *self.place.get_or_init(|| Place::leading(self.trimmed).filter(|place| !place.is_in_log_entry()))
    }
}

impl<'a> Place<'a> {
    /// Splits at the first `:NUMBER` that ends a word. A drive's colon has no number after it, so it stays in the file.
    pub fn leading(text: &'a str) -> Option<Place<'a>> {
        const LONGEST_PATH: usize = 4096;
        let ends_here = |rest: &str| matches!(rest.as_bytes().first(), None | Some(b':' | b' ' | b')'));
        memchr::memchr_iter(b':', &text.as_bytes()[..text.len().min(LONGEST_PATH)]).find_map(|colon| {
            let (line, rest) = leading_number(&text[colon + 1..]).filter(|(_, rest)| colon > 0 && ends_here(rest))?;
            let column = rest.strip_prefix(':').and_then(leading_number).filter(|(_, rest)| ends_here(rest));
            let rest = column.map_or(rest, |(_, rest)| rest);
            Some(Place { file: &text[..colon], line, column: column.map(|(column, _)| column), rest })
        })
    }

    /// Whether a log's level stands before the file, as in `INFO app.py:12`, so that a logger wrote the line.
    pub fn is_in_log_entry(&self) -> bool {
        const LEVELS: [&str; 9] = ["TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "CRITICAL", "FATAL"];
        let Some(end) = memchr::memrchr2(b' ', b':', self.file.as_bytes()) else { return false };
        self.file[..end].split([' ', ':', '[', ']']).any(|word| LEVELS.contains(&word))
    }

    /// The whole text as a place, split from its end, so that the file may hold anything.
    pub fn whole(text: &'a str) -> Option<Place<'a>> {
        let split = |text: &'a str| {
            let (before, number) = trailing_number(text)?;
            Some((before.strip_suffix(':').filter(|file| !file.is_empty())?, number))
        };
        let (before, last) = split(text)?;
        Some(match split(before) {
            Some((file, line)) => Place { file, line, column: Some(last), rest: "" },
            None => Place { file: before, line: last, column: None, rest: "" },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_entry_has_no_place() {
        for text in ["INFO app.py:12: error: x", "[WARN] a.c:1:2: x", "DEBUG:root:a.py:3: x", "web ERROR  a.py:1: x"] {
            assert_eq!(Line::new(text, 1).place(), None, "{text}");
        }
        for text in ["INFO.py:1: x", "my docs/INFO/a.py:1: x", "INFO/my a.py:1: x"] {
            assert!(Line::new(text, 1).place().is_some(), "{text}");
        }
    }

    #[test]
    fn places() {
        let place = |file, line, column, rest| Some(Place { file, line, column, rest });
        assert_eq!(Place::leading("a.py:3:7: E1 b.py:9"), place("a.py", 3, Some(7), ": E1 b.py:9"));
        assert_eq!(Place::leading(r"C:\p\a b.py:3: error"), place(r"C:\p\a b.py", 3, None, ": error"));
        assert_eq!(Place::leading("v:2x/a.ts:1:2 - error"), place("v:2x/a.ts", 1, Some(2), " - error"));
        assert_eq!(Place::leading("note: 3 things"), None);
        assert_eq!(Place::leading("a.py:99999999999: x"), None);
        assert_eq!(Place::whole("a:1 (b).js:4:5"), place("a:1 (b).js", 4, Some(5), ""));
        assert_eq!(Place::whole(":4"), None);
    }
}

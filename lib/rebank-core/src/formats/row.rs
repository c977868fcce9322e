//! One line format.

use common::Record;

use super::found::Found;
use crate::Line;

/// What a line must show before a row's pattern is compiled or tried. Every line of a log is tested for these.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Sign {
    /// The trimmed line starts so.
    Starts(&'static str),
    /// The trimmed line ends in one of these ways.
    Ends(&'static [&'static str]),
    /// The trimmed line starts with a digit.
    Digit,
    /// It is not indented, starts with `file:line`, and the file ends in one of these ways.
    PlaceIn(&'static [&'static str]),
    /// It is not indented, starts with `file:line[:column]`, and goes on in one of these ways.
    AfterPlace(&'static [&'static str]),
    /// It is not indented, and from its first colon, a drive's aside, it reads so.
    AtColon(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Finding,
    Heading,
    Refusal,
    Failure,
    Success,
}

/// A pattern is matched against the line with its indent, and has the groups of `Found`. Its classes are ASCII.
#[derive(Clone, Copy)]
pub struct Format {
    pub(super) tool: &'static str,
    pub(super) role: Role,
    pub(super) sign: Sign,
    pub(super) first_line: &'static str,
    pub(super) later_lines: &'static [&'static str],
    pub(super) is_under_heading: bool,
    pub(super) needs_second_line: bool,
    pub(super) ends_at_place: bool,
    pub(super) has_columns_from_zero: bool,
    pub(super) may_be_logged: bool,
    pub(super) is_repeated: bool,
    pub(super) record: fn(&mut Found) -> Option<Record>,
}

impl Format {
    /// A finding.
    pub const fn new(tool: &'static str, sign: Sign, pattern: &'static str) -> Format {
        Format {
            tool,
            role: Role::Finding,
            sign,
            first_line: pattern,
            later_lines: &[],
            is_under_heading: false,
            needs_second_line: false,
            ends_at_place: false,
            has_columns_from_zero: false,
            may_be_logged: false,
            is_repeated: false,
            record: |found| Some(found.record()),
        }
    }

    /// Opens a tool's findings, and may name their `file`. Other dialects see the line too.
    pub const fn heading(tool: &'static str, sign: Sign, pattern: &'static str) -> Format {
        Format { role: Role::Heading, ..Format::new(tool, sign, pattern) }
    }

    /// The tool says that it could not run.
    pub const fn refusal(tool: &'static str, sign: Sign, pattern: &'static str) -> Format {
        Format { role: Role::Refusal, ..Format::new(tool, sign, pattern) }
    }

    /// A summary that counts errors. It is a record only if none of them was read.
    pub const fn failure(tool: &'static str, sign: Sign, pattern: &'static str) -> Format {
        Format { role: Role::Failure, ..Format::new(tool, sign, pattern) }
    }

    /// All that a clean run says, so that `--strict` knows it.
    pub const fn success(tool: &'static str, sign: Sign, pattern: &'static str) -> Format {
        Format { role: Role::Success, ..Format::new(tool, sign, pattern) }
    }

    /// The finding goes on for as long as each line matches one of these. Their groups fill in what is missing, and
    /// add lines to the message. A pattern without groups keeps quoted source from other dialects.
    pub const fn continued(self, later_lines: &'static [&'static str]) -> Format {
        Format { later_lines, ..self }
    }

    pub const fn under_heading(self) -> Format {
        Format { is_under_heading: true, ..self }
    }

    /// As `continued`, for a first line that proves little: it is no finding unless the first of these follows at once.
    pub const fn proved_by(self, later_lines: &'static [&'static str]) -> Format {
        Format { later_lines, needs_second_line: true, ..self }
    }

    /// As `continued`, and the line that names the file is the last.
    pub const fn until_place(self, later_lines: &'static [&'static str]) -> Format {
        Format { later_lines, ends_at_place: true, ..self }
    }

    pub const fn columns_from_zero(self) -> Format {
        Format { has_columns_from_zero: true, ..self }
    }

    /// Without a code, the line may be one that a healthy program logged.
    pub const fn may_be_logged(self) -> Format {
        Format { may_be_logged: true, ..self }
    }

    /// The tool prints each finding again at its end.
    pub const fn once(self) -> Format {
        Format { is_repeated: true, ..self }
    }

    /// For a tool whose severity needs more than a word. The place is added afterwards; `None` is no record.
    pub const fn judged_by(self, record: fn(&mut Found) -> Option<Record>) -> Format {
        Format { record, ..self }
    }
}

impl Sign {
    pub(super) fn is_in(self, line: &Line) -> bool {
        match self {
            Sign::Starts(start) => line.trimmed.starts_with(start),
            Sign::Ends(ends) => ends.iter().any(|end| line.trimmed.ends_with(end)),
            Sign::Digit => line.trimmed.starts_with(|c: char| c.is_ascii_digit()),
            Sign::PlaceIn(ends) => line.place().is_some_and(|at| ends.iter().any(|end| at.file.ends_with(end))),
            Sign::AfterPlace(ways) => line.place().is_some_and(|at| ways.iter().any(|way| at.rest.starts_with(way))),
            Sign::AtColon(text) => {
                let mut colons = memchr::memchr_iter(b':', line.text.as_bytes()).filter(|&at| at > 1);
                line.indent == 0 && colons.next().is_some_and(|at| line.text[at..].starts_with(text))
            }
        }
    }
}

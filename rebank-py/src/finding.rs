//! A rule and its message, as flake8 and ruff word them.

use common::{Record, Severity};
use rebank_core::{Out, Place};

use crate::codes::PY_SYNTAX;
use crate::words::at_place;

/// Words that head a line as a rule's name would.
const NOT_RULES: [&str; 6] = ["error", "warning", "note", "help", "info", "hint"];

pub struct Finding<'a> {
    rule: &'a str,
    message: &'a str,
    is_warning: bool,
}

impl<'a> Finding<'a> {
    /// `F401 [*] text` or `[F401] text`.
    pub fn coded(text: &'a str) -> Option<Finding<'a>> {
        let bracketed = text.strip_prefix('[');
        let text = bracketed.unwrap_or(text);
        let letters = text.bytes().take_while(u8::is_ascii_uppercase).count();
        let digits = text[letters..].bytes().take_while(u8::is_ascii_digit).count();
        if !(1..=6).contains(&letters) || !(1..=4).contains(&digits) {
            return None;
        }
        let (rule, rest) = text.split_at(letters + digits);
        Some(Finding::new(rule, rest.strip_prefix(if bracketed.is_some() { "] " } else { " " })?))
    }

    /// `invalid-syntax: text`, `[invalid-syntax] text`, `SyntaxError: text` or `error[F401]: text`.
    pub fn named(text: &'a str) -> Option<Finding<'a>> {
        if text.starts_with("SyntaxError: ") {
            return Some(Finding::new(PY_SYNTAX, text));
        }
        let length = text.bytes().take_while(|&byte| byte.is_ascii_lowercase() || b"-0123456789".contains(&byte));
        match text.split_at(length.count()) {
            (level @ ("" | "error" | "warning"), rest) if rest.starts_with('[') => {
                let (rule, message) = rest[1..].split_once(']').filter(|(rule, _)| !rule.contains(' '))?;
                let message = message.trim_start_matches("[*]").trim_start_matches(':').strip_prefix(' ')?;
                Some(Finding { is_warning: level == "warning", ..Finding::new(rule, message) })
            }
            (rule, _) if rule.is_empty() || NOT_RULES.contains(&rule) => None,
            (rule, rest) => Some(Finding::new(rule, rest.strip_prefix(": ")?)),
        }
    }

    pub fn new(rule: &'a str, message: &'a str) -> Finding<'a> {
        Finding { rule, message: message.strip_prefix("[*] ").unwrap_or(message), is_warning: false }
    }

    /// Both tools fail on any finding, so a `W` rule is an error too.
    pub fn record(&self, file: &str) -> Record {
        let Finding { rule, message, is_warning } = *self;
        match rule {
            "E999" | "invalid-syntax" | PY_SYNTAX => Record::new(Severity::FatalSyntax, rule, message),
            "E902" if message.starts_with("TokenError") => Record::new(Severity::FatalSyntax, rule, message),
            "E902" | "io-error" => Record::tool_error(format!("{file}: {rule} {message}")),
            _ => Record::new(if is_warning { Severity::Warning } else { Severity::Error }, rule, message),
        }
    }

    pub fn report(&self, place: &Place, out: &mut Out) {
        let mut record = self.record(place.file);
        // A line of a notebook's cell is not a line of the file.
        let in_cell = place.file.ends_with(|c: char| c.is_ascii_digit()).then(|| place.file.rsplit_once(":cell "));
        out.emit(match in_cell.flatten() {
            Some((file, cell)) => {
                record.message = format!("{} (cell {cell}, line {})", record.message, place.line);
                record.at(out.path(file), None, None)
            }
            None => at_place(record, place, out),
        });
    }
}

/// Whether the line is ruff's quotation of source, or of a fix.
pub fn is_snippet(trimmed: &str) -> bool {
    if crate::stack::is_header(trimmed) && trimmed.starts_with("+ Exception Group") {
        return false;
    }
    let after_number = trimmed.trim_start_matches(|c: char| c.is_ascii_digit()).trim_ascii_start();
    matches!(after_number.as_bytes(), [b'|', ..] | [b'+' | b'-' | b'='] | [b'+' | b'-' | b'=', b' ', ..])
        || trimmed == "..."
        || ["help: ", "note: ", "info: ", "::: "].iter().any(|start| trimmed.starts_with(start))
}

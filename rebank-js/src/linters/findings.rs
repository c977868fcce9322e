//! What the readers of linters share.

use common::{Record, Severity, code, text};
use rebank_core::Out;

const MAX_MESSAGE: usize = 2000;

/// Counts a tool's errors, to hold them against its summary.
#[derive(Default)]
pub struct ErrorCount(u64);

impl ErrorCount {
    pub fn emit(&mut self, record: Record, out: &mut Out) {
        self.0 += u64::from(record.is_error());
        out.emit(record);
    }

    /// Counts an error that needs no record of its own.
    pub fn pass_over(&mut self) {
        self.0 += 1;
    }

    /// Reports the errors that the summary has and the output lacked. `hint` says how to see them.
    pub fn settle(&mut self, errors: u32, hint: &str, out: &mut Out) {
        let shown = std::mem::take(&mut self.0);
        let missing = u64::from(errors).saturating_sub(shown);
        let message = format!("{} counted but not shown; {hint}", text::plural(missing as usize, "error"));
        match (missing, shown) {
            (0, _) => {}
            // They may have come in a format that another dialect reads.
            (_, 0) => out.note_failure(&message),
            _ => out.emit(Record::new(Severity::Error, code::CHECK_FAILED, message)),
        }
    }
}

pub fn severity(is_error: bool) -> Severity {
    if is_error { Severity::Error } else { Severity::Warning }
}

/// Adds a line to a message that runs over several.
pub fn continue_message(message: &mut String, line: &str) {
    if !line.is_empty() && message.len() < MAX_MESSAGE {
        message.extend(["\n", &text::cut(line, MAX_MESSAGE)]);
    }
}

//! The linters' JSON reports are not read, but one that holds an error must not pass for a clean run.
//!
//! ```text
//!     "noqa_row": 1,
//!         "message-id": "E0602",
//!         "errorCount": 2,
//! ```

use rebank_core::{Claim, Dialect, Line, Out};

#[derive(Default)]
pub struct JsonReport;

impl Dialect for JsonReport {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.trimmed;
        let tool = match text.as_bytes().first() {
            Some(b'{') if text.starts_with("{\"file\": ") && text.contains("\"severity\": \"error\"") => "mypy",
            Some(b'"' | b'{') if text.contains("\"noqa_row\":") => "ruff",
            Some(b'"') if is_pylint_error(text) => "pylint",
            Some(b'"') if text.starts_with("\"errorCount\": ") && !text.ends_with(" 0,") => "pyright",
            _ => return Claim::No,
        };
        out.note_failure(&format!(
            "{tool} reported errors as JSON; run it with its text format to get a record for each"
        ));
        Claim::No
    }
}

fn is_pylint_error(text: &str) -> bool {
    let id = text.strip_prefix("\"message-id\": \"").or_else(|| text.strip_prefix("\"messageId\": \""));
    id.is_some_and(|id| matches!(id.as_bytes(), [b'E' | b'F', b'0'..=b'9', _, _, _, b'"', ..]))
}

//! The records of source that does not compile.

use common::{Record, Severity, code};

const UNLINKED: [&str; 4] = ["Could not resolve ", "Could not read ", "No matching export ", "No loader is configured"];

pub fn syntax_error(message: &str) -> Record {
    Record::new(Severity::FatalSyntax, "JS_SYNTAX", message)
}

/// One of esbuild's errors in a source file.
pub fn esbuild_error(message: &str) -> Record {
    if message.contains("[plugin") {
        return Record::new(Severity::Error, "", message);
    }
    match UNLINKED.iter().any(|start| message.starts_with(start)) {
        true => Record::new(Severity::Error, code::LOAD_ERROR, message),
        false => syntax_error(message),
    }
}

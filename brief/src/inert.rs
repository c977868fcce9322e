//! A tool's words as parts of what `brief` writes, which is measured against a budget before it is printed.

use common::{inert, text};
use serde::Serialize;

/// One printable line that gives no command, provided that it does not start with `::`.
pub(crate) fn line(words: &str) -> String {
    inert::inline(&text::one_line(words)).into_owned()
}

pub(crate) fn json(value: &impl Serialize) -> String {
    // Writing to memory cannot fail, and every map that we print has text keys.
    inert::json(&serde_json::to_string(value).unwrap_or_default()).into_owned()
}

//! How a test failed: on what the code did, or before it could find that out.

use common::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// An assertion failed, or the code raised an error of its own.
    Behaviour,
    /// A module, a name, an argument or a fixture is not there. The record's place says whose frame missed it.
    Interface,
    /// A file could not be loaded or compiled, so its tests did not run.
    NotLoaded,
}

/// An exception's type, and words of which its message holds one. With no words, any message will do.
const INTERFACE_ERRORS: [(&str, &[&str]); 8] = [
    ("ImportError", &[]),
    ("ModuleNotFoundError", &[]),
    ("NameError", &[]),
    ("ReferenceError", &[]),
    ("ArgumentCountError", &[]),
    ("AttributeError", &["has no attribute", "does not have the attribute"]),
    (
        "TypeError",
        &[
            "positional argument",
            "keyword argument",
            "keyword-only argument",
            "multiple values for argument",
            "takes no arguments",
            "is not callable",
            "is not a function",
            "is not a constructor",
            "(): Argument #",
        ],
    ),
    (
        "Error",
        &[
            "Call to undefined ",
            "Undefined constant",
            "\" not found",
            "Unknown named parameter",
            "Cannot find module ",
            "Cannot find package ",
        ],
    ),
];
/// How runners start to say the same in their own words.
const INTERFACE_WORDS: [&str; 2] = ["fixture '", "Cannot find module "];
/// What is missing on these is a value that the code failed to give, not a name.
const PLAIN_VALUES: [&str; 9] =
    ["'NoneType'", "'str'", "'int'", "'float'", "'bool'", "'list'", "'tuple'", "'dict'", "'bytes'"];

impl Failure {
    /// `None` for a record that is neither a test's failure nor hides tests.
    pub fn of(record: &Record) -> Option<Failure> {
        if record.is_masking() {
            return Some(Failure::NotLoaded);
        }
        let (_, what) = record.failed_test()?;
        let first_line = what.lines().next().unwrap_or_default();
        Some(if is_interface_error(first_line) { Failure::Interface } else { Failure::Behaviour })
    }
}

fn is_interface_error(said: &str) -> bool {
    if INTERFACE_WORDS.iter().any(|start| said.starts_with(start)) {
        return true;
    }
    let Some((kind, message)) = said.split_once(": ") else { return false };
    // node adds a code: `Error [ERR_MODULE_NOT_FOUND]`.
    let kind = kind.split(" [").next().unwrap_or(kind);
    let Some((_, words)) = INTERFACE_ERRORS.iter().find(|(known, _)| *known == kind) else { return false };
    let is_of_a_value = PLAIN_VALUES.iter().any(|value| message.starts_with(value)) || message.contains(", null given");
    !is_of_a_value && (words.is_empty() || words.iter().any(|words| message.contains(words)))
}

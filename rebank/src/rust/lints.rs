//! Names the lint behind a message. rustc names a lint only at its first occurrence in a crate, so if we went by that
//! alone, mending the first would change the second's code, and it would look like a new error.

use std::collections::HashMap;

const MAX_LEARNED: usize = 1000;

/// Lints with several wordings, and common ones for the short format, which names none. `*` is any text.
const WORDINGS: [(&str, &str); 47] = [
    ("unused import*", "unused_imports"),
    ("unused variable: *", "unused_variables"),
    ("variable `*` is assigned to, but never used", "unused_variables"),
    ("value *` is never read", "unused_assignments"),
    ("* never used", "dead_code"),
    ("* never read", "dead_code"),
    ("* never constructed", "dead_code"),
    ("variable does not need to be mutable", "unused_mut"),
    ("unused * that must be used", "unused_must_use"),
    ("unused macro definition*", "unused_macros"),
    ("unused doc comment", "unused_doc_comments"),
    ("unused label", "unused_labels"),
    ("unused attribute", "unused_attributes"),
    ("unnecessary parentheses around *", "unused_parens"),
    ("unnecessary braces around *", "unused_braces"),
    ("unnecessary `unsafe` block", "unused_unsafe"),
    ("unnecessary trailing semicolon*", "redundant_semicolons"),
    ("unnecessary qualification", "unused_qualifications"),
    ("unreachable `pub` *", "unreachable_pub"),
    ("unreachable pattern", "unreachable_patterns"),
    ("unreachable *", "unreachable_code"),
    ("irrefutable *", "irrefutable_let_patterns"),
    ("* should have a snake case name", "non_snake_case"),
    ("* should have an upper camel case name", "non_camel_case_types"),
    ("* should have an upper case name", "non_upper_case_globals"),
    ("use of deprecated *", "deprecated"),
    ("missing documentation for *", "missing_docs"),
    ("unexpected `cfg` condition *", "unexpected_cfgs"),
    ("literal out of range for *", "overflowing_literals"),
    ("this arithmetic operation will overflow", "arithmetic_overflow"),
    ("this operation will panic at runtime", "unconditional_panic"),
    ("function cannot return without recursing", "unconditional_recursion"),
    ("comparison is useless due to type limits", "unused_comparisons"),
    ("* is confusing", "mismatched_lifetime_syntaxes"),
    ("creating a * reference to mutable static*", "static_mut_refs"),
    ("usage of an `unsafe` *", "unsafe_code"),
    ("declaration of an `unsafe` *", "unsafe_code"),
    ("implementation of an `unsafe` *", "unsafe_code"),
    ("`extern` * which is not FFI-safe", "improper_ctypes"),
    ("non-local `* definition*", "non_local_definitions"),
    ("unknown lint: *", "unknown_lints"),
    ("lint `*` has been re*", "renamed_and_removed_lints"),
    ("hidden lifetime parameters in types are deprecated", "elided_lifetimes_in_paths"),
    ("trivial numeric cast: *", "trivial_numeric_casts"),
    ("trivial cast: *", "trivial_casts"),
    ("unresolved link to *", "rustdoc::broken_intra_doc_links"),
    ("this URL is not a hyperlink", "rustdoc::bare_urls"),
];

#[derive(Default)]
pub struct Lints {
    by_wording: HashMap<String, String>,
}

impl Lints {
    /// `shown` is the name that this occurrence gave, if any.
    pub fn name(&mut self, message: &str, shown: Option<String>) -> Option<String> {
        // Clippy names every occurrence.
        if shown.as_ref().is_some_and(|name| name.starts_with("clippy::")) {
            return shown;
        }
        if let Some((_, name)) = WORDINGS.iter().find(|(wording, _)| fits(wording, message)) {
            return Some((*name).to_owned());
        }
        let wording: String = message.split('`').step_by(2).flat_map(str::chars).filter(|c| !c.is_numeric()).collect();
        let Some(name) = shown else { return self.by_wording.get(&wording).cloned() };
        if self.by_wording.len() < MAX_LEARNED {
            self.by_wording.insert(wording, name.clone());
        }
        Some(name)
    }
}

/// The lint that a diagnostic's `= note:` or `= help:` names.
pub fn named_in(note: &str) -> Option<String> {
    if let Some(link) = note.strip_prefix("help: for further information visit https://rust-lang.github.io/rust-clippy")
    {
        return link.rsplit_once('#').map(|(_, name)| format!("clippy::{name}"));
    }
    let note = note.strip_prefix("note: ")?;
    let quoted = note.strip_prefix("requested on the command line with ").unwrap_or(note).strip_prefix('`')?;
    let (level, _) = quoted.split_once('`')?;
    let in_attribute = |start| level.strip_prefix(start)?.strip_suffix(")]");
    let name = ["-D ", "-W ", "-F "].iter().find_map(|flag| level.strip_prefix(flag));
    name.or_else(|| ["#[warn(", "#[deny(", "#[forbid("].into_iter().find_map(in_attribute))
        .map(|name| name.replace('-', "_"))
}

fn fits(wording: &str, message: &str) -> bool {
    let Some((start, rest)) = wording.split_once('*') else { return wording == message };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    message.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)).is_some_and(|inner| inner.contains(middle))
}

//! `file:line[:column]: message`, as gcc, clang and many linters print it.
//!
//! ```text
//! main.c:6:19: error: expected ';' after return statement
//! main.c:4:9: warning: unused variable 'spare' [-Wunused-variable]
//! docs/a.md:3:1: line too long
//! ```
//!
//! Logs, grep and stack traces print much the same, so the less a line says, the more it must prove.

use common::{Record, Severity};
use rebank_core::{Claim, Dialect, Line, Out, Place, Spot};
use reports::json::Format;

use super::shellcheck;

/// An error in one of these, with no lint's name, means that the file does not compile.
const COMPILED: [&str; 21] = [
    "c", "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "inl", "tcc", "m", "mm", "cu", "s", "java", "swift",
    "zig", "f90", "scala", "proto",
];
const ASIDES: [&str; 12] = [
    "note:",
    "info:",
    "help:",
    "hint:",
    "remark:",
    "debug:",
    "in ",
    "required ",
    "recursively ",
    "* ",
    "INFO",
    "DEBUG",
];

#[derive(Default)]
pub struct Gnu;

impl Dialect for Gnu {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let Some(place) = (line.indent == 0).then(|| line.place()).flatten() else { return Claim::No };
        let said = place.rest.strip_prefix(": ").filter(|said| !said.is_empty() && !said.starts_with([' ', '\t']));
        let Some(said) = said else { return Claim::No };
        let (level, message) = split_level(said);
        let (message, code) = split_code(message);
        let is_compiled = COMPILED.iter().any(|known| extension(place.file).eq_ignore_ascii_case(known));
        let severity = match level {
            _ if shellcheck::is_code(&code) => shellcheck::severity(level, &code),
            "error" | "fatal error" if is_compiled && code.is_empty() => Severity::FatalSyntax,
            "warning" => Severity::Warning,
            "note" => return Claim::No,
            _ if ASIDES.iter().any(|start| said.starts_with(start)) => return Claim::No,
            _ => Severity::Error,
        };
        let is_compilers =
            !level.is_empty() && is_compiled && place.column.is_some() && !place.file.contains([':', '"']);
        if !is_compilers && !names_a_file(place, !level.is_empty(), out) {
            return Claim::No;
        }
        let record = Spot::of(place, out).mark(Record::new(severity, &code, message));
        if !level.is_empty() && (place.column.is_some() || is_compiled) {
            out.emit(record);
        } else {
            out.emit_unless_succeeded(record);
        }
        Claim::Line
    }

    fn json(&self) -> &'static [&'static Format] {
        super::json::FORMATS
    }
}

fn split_level(said: &str) -> (&'static str, &str) {
    let after = |level: &'static str| {
        let (start, rest) = said.split_at_checked(level.len())?;
        Some((level, rest.strip_prefix(": ").filter(|_| start.eq_ignore_ascii_case(level))?))
    };
    ["error", "warning", "note", "fatal error"].into_iter().find_map(after).unwrap_or(("", said))
}

/// Splits off a closing `[code]`. A warning keeps its code when `-Werror` makes it an error.
fn split_code(message: &str) -> (&str, String) {
    let split = message.strip_suffix(']').and_then(|rest| rest.rsplit_once(" ["));
    let is_code = |code: &str| code.len() > 2 && !code.contains(' ') && code.contains(char::is_alphabetic);
    let Some((message, code)) = split.filter(|(_, code)| is_code(code)) else { return (message, String::new()) };
    let code = code.trim_start_matches("-Werror,").trim_end_matches(",-warnings-as-errors");
    (message, code.replace("-Werror=", "-W"))
}

fn names_a_file(place: Place, has_level: bool, out: &Out) -> bool {
    let file = place.file;
    let exists = || out.root().join(out.path(file)).is_file();
    if place.line == 0 || file.contains("://") {
        return false;
    }
    if !has_level && place.column.is_none() {
        // Go's and Python's logs, and pytest's frames, name real files in just this way.
        return !["go", "py"].contains(&extension(file)) && exists();
    }
    let is_plain =
        !file.contains([' ', '\t', '"', '\'', '=', ',', '<']) && !file.get(2..).is_some_and(|f| f.contains(':'));
    let is_named_like_one = extension(file).starts_with(|c: char| c.is_ascii_alphabetic());
    // `db.example.com:5432: error: …`. A port has no column.
    let could_be_host = place.column.is_none() && !file.contains('/') && is_domain(extension(file));
    (is_plain && is_named_like_one && !could_be_host) || exists()
}

fn is_domain(extension: &str) -> bool {
    ["com", "org", "net", "io", "dev", "local", "internal", "test", "invalid", "example"].contains(&extension)
}

fn extension(file: &str) -> &str {
    file.rsplit_once('.').map(|(_, extension)| extension).filter(|it| !it.contains(['/', '\\'])).unwrap_or_default()
}

//! `go build`, `go vet`, linters that print as they do, and the go command's own errors.
//!
//! ```text
//! # example.com/shop/cart
//! cart/cart.go:5:33: not enough return values
//!     have (number)
//! vet: ./main.go:4:9: expected ')', found newline
//! go: go.mod file not found in current directory or any parent directory; see 'go help modules'
//! ```

use common::{Record, Severity};
use rebank_core::{Claim, Dialect, Line, Out, Place, Spot};

use crate::evidence::Excerpt;

const MAX_WAITING: usize = 1000;

/// Before Go 1.21, vet's findings look just like the compiler's errors.
const VETS_WORDS: [&str; 36] = [
    " format %",
    " call has ",
    " call needs ",
    " arg list ends with redundant newline",
    " does not support error-wrapping",
    "self-assignment of ",
    "unreachable code",
    " passes lock by value",
    " copies lock",
    "struct field ",
    " uses unkeyed fields",
    "loop variable ",
    "the cancel function ",
    "this return statement may be reached",
    "redundant or: ",
    "redundant and: ",
    "suspect or: ",
    "suspect and: ",
    " too small for shift of ",
    " should have signature ",
    " call not used",
    "possible misuse of ",
    " passes non-pointer",
    "second argument to errors.As",
    " before checking for errors",
    "comparison of function ",
    " yields a string of one rune",
    "direct assignment to atomic value",
    "misuse of unbuffered os.Signal",
    " from a non-test goroutine",
    " refers to unknown ",
    " has malformed ",
    "impossible type assertion: no type",
    "2006-02-01 should be",
    "non-constant format string",
    "+build ",
];
/// Errors from reading the imports, which come without a package's header.
const LOADERS_WORDS: [&str; 9] = [
    "no required module provides",
    "missing go.sum entry",
    "cannot find package",
    "cannot find module",
    " is not in std",
    " is not in GOROOT",
    "use of internal package",
    "syntax error",
    "expected '",
];
/// What the go command says when all is well.
const PROGRESS: [&str; 12] = [
    "downloading ",
    "finding ",
    "found ",
    "added ",
    "upgraded ",
    "downgraded ",
    "removed ",
    "extracting ",
    "creating new ",
    "to add module",
    "warning: ",
    "no module dependencies",
];

#[derive(Default)]
pub struct Build {
    /// The last line that was a package's header or one of its errors, and whether vet's header was among them.
    section: Option<(u64, bool)>,
    open: Option<Problem>,
    /// Vet's findings wait for the line after them: under `go test` they stop the build, and so hide the tests.
    findings: Vec<Record>,
}

struct Problem {
    severity: Severity,
    message: Excerpt,
    spot: Option<Spot>,
}

impl Dialect for Build {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(open) = &mut self.open {
            // A linter quotes the source under its finding.
            let is_linters = self.section.is_none() && !split_linter(open.message.text()).1.is_empty();
            let is_detail =
                line.text.starts_with('\t') && !is_linters && super::test::package_line(line.text).is_none();
            if is_detail || (open.spot.is_none() && open.message.text().ends_with(':') && !line.is_blank()) {
                open.message.push(line.text);
                self.section.iter_mut().for_each(|(last, _)| *last = line.number);
                return Claim::Block;
            }
            self.close(out);
        }
        if line.indent == 0 && self.read_problem(line, out) {
            return Claim::Block;
        }
        if !self.findings.is_empty() {
            let stops_build = line.text.starts_with("FAIL\t") && line.text.ends_with(" [build failed]");
            self.report_findings(stops_build, out);
        }
        match line.text.as_bytes() {
            [b'#', b' ', rest @ ..] if !rest.is_empty() => {
                let is_package = !rest.contains(&b' ') || rest.ends_with(b"]");
                self.section = is_package.then_some((line.number, rest[0] == b'['));
                Claim::No
            }
            [b'g' | b's' | b'p' | b'f' | b'n' | b'c', ..] => self.read_refusal(line.trimmed),
            _ => Claim::No,
        }
    }

    fn finish(&mut self, out: &mut Out) {
        self.close(out);
        self.report_findings(false, out);
    }
}

impl Build {
    fn read_problem(&mut self, line: &Line, out: &Out) -> bool {
        let is_source = |place: &Place| place.file.ends_with(".go") && !place.file.contains('\t');
        let Some(mut place) = line.place().filter(is_source) else { return false };
        let Some(message) = place.rest.strip_prefix(": ").filter(|rest| !rest.starts_with(' ')) else { return false };
        let by_vet = self.section.filter(|(last, _)| last + 1 == line.number).map(|(_, by_vet)| by_vet);
        let stopped_vet = place.file.strip_prefix("vet: ").inspect(|file| place.file = file).is_some();
        // The log package prints a date, a file and a line, and never a column.
        if by_vet.is_none() && (place.column.is_none() || is_log_prefix(place.file, out)) {
            return false;
        }
        let says = |words: &[&str]| words.iter().any(|words| message.contains(words));
        let stopped_linter = stopped_vet || message.ends_with(" (typecheck)") || message.ends_with(" (compile)");
        let is_fatal = stopped_linter || says(&LOADERS_WORDS) || (by_vet == Some(false) && !says(&VETS_WORDS));
        self.section = by_vet.map(|by_vet| (line.number, by_vet));
        if message != "too many errors" {
            let severity = if is_fatal { Severity::FatalSyntax } else { Severity::Error };
            self.open = Some(Problem { severity, message: Excerpt::of(message), spot: Some(Spot::of(place, out)) });
        }
        true
    }

    fn read_refusal(&mut self, text: &str) -> Claim {
        let is_package = |text: &str| text.strip_prefix("package ").is_some_and(is_import_path);
        let is_refusal = match text.strip_prefix("go: ") {
            Some(words) => !PROGRESS.iter().any(|start| words.starts_with(start)),
            None => {
                (text.starts_with("go ") && text.ends_with(": unknown command"))
                    || (text.starts_with("stat ") && text.ends_with(": directory not found"))
                    || (text.starts_with("package ") && LOADERS_WORDS.iter().any(|words| text.contains(words)))
                    || (text.starts_with("pattern ") && text.contains("...: "))
                    || ["flag provided but not defined: ", "no Go files in ", "no packages to ", "can't load package: "]
                        .iter()
                        .any(|start| text.starts_with(start))
            }
        };
        // An import cycle is a package's name, and then a line for each import.
        let severity = match is_refusal {
            true => Severity::FatalTool,
            false if is_package(text) => Severity::FatalSyntax,
            false => return Claim::No,
        };
        self.open = Some(Problem { severity, message: Excerpt::of(text), spot: None });
        Claim::Block
    }

    fn close(&mut self, out: &mut Out) {
        let Some(Problem { severity, message, spot }) = self.open.take() else { return };
        let message = message.text();
        match (severity, spot) {
            (Severity::FatalTool, _) => out.emit_unless_succeeded(Record::tool_error(message)),
            (Severity::Error, Some(spot)) => {
                if self.findings.len() == MAX_WAITING {
                    self.report_findings(false, out);
                }
                let (message, linter) = split_linter(message);
                self.findings.push(spot.mark(Record::new(severity, linter, message)));
            }
            (_, Some(spot)) => out.emit(spot.mark(Record::new(severity, "", message))),
            (_, None) if message.contains("\timports ") => out.emit(Record::new(severity, "", message)),
            (_, None) => {}
        }
    }

    fn report_findings(&mut self, stops_build: bool, out: &mut Out) {
        for finding in self.findings.drain(..) {
            out.emit(if stops_build { Record { severity: Severity::FatalSyntax, ..finding } } else { finding });
        }
    }
}

fn is_log_prefix(file: &str, out: &Out) -> bool {
    file.contains(' ') && !file.starts_with("vet: ") && !out.root().join(out.path(file)).exists()
}

fn is_import_path(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./-_~".contains(&byte))
}

/// staticcheck and golangci-lint end a message with the check's name in parentheses.
fn split_linter(message: &str) -> (&str, &str) {
    // Other words so short are types and values: `(int)`, `(nil)`.
    let is_long = |name: &str| name.len() > 3 || ["gci", "lll", "mnd", "wsl"].contains(&name);
    let is_name = |name: &str| is_long(name) && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let split = message.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    split.filter(|(_, name)| is_name(name)).unwrap_or((message, ""))
}

//! shellcheck's default format. Its gcc format is read as any `file:line:column`.
//!
//! ```text
//! In deploy.sh line 2:
//! cd $1
//!    ^-- SC2086 (info): Double quote to prevent globbing and word splitting.
//! ```

use common::{Record, Severity};
use rebank_core::formats::{Found, Keys};
use rebank_core::{Claim, Dialect, Line, Out, trailing_number};
use reports::json::Format;

const TAB_STOP: usize = 8;

/// `-f json` and `-f json1`.
const JSON: Format = Format {
    name: "shellcheck JSON",
    signs: &[&["[].file", "[].endColumn", "[].level"], &["comments[].file", "comments[].endColumn"]],
    parts: &["[]", "comments[]"],
    start: || {
        let judge = |found: &mut Found| {
            found.code.insert_str(0, "SC");
            Some(found.record_as(severity(&found.severity, &found.code)))
        };
        Keys::new(["/file", "/line", "/column", "/level", "/code", "/message"]).judged_by(judge).reader()
    },
};

#[derive(Default)]
pub struct Shellcheck(Option<Quote>);

struct Quote {
    file: String,
    line: u32,
    source: Option<String>,
    /// The next line is the mended source, which is no other dialect's business.
    expects_fix: bool,
}

impl Dialect for Shellcheck {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(quote) = &mut self.0 {
            if quote.read(line, out) {
                return Claim::Block;
            }
            self.0 = None;
        }
        if line.text.ends_with(')') && line.text.contains(": openBinaryFile: ") {
            out.emit(Record::tool_error(line.trimmed));
            return Claim::Line;
        }
        let header = line.text.strip_prefix("In ").and_then(|rest| trailing_number(rest.strip_suffix(':')?));
        let Some((file, number)) = header.and_then(|(rest, number)| Some((rest.strip_suffix(" line ")?, number)))
        else {
            return Claim::No;
        };
        self.0 = Some(Quote { file: out.path(file), line: number, source: None, expects_fix: false });
        Claim::Block
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&JSON]
    }
}

impl Quote {
    fn read(&mut self, line: &Line, out: &mut Out) -> bool {
        let Some(source) = &self.source else {
            self.source = Some(line.text.to_owned());
            return true;
        };
        if let Some((code, level, message)) = finding(line.trimmed) {
            let record = Record::new(severity(level, code), code, message);
            out.emit(record.at(&*self.file, Some(self.line), Some(column(source, line.indent))));
            return true;
        }
        let was_fix = std::mem::replace(&mut self.expects_fix, line.trimmed == "Did you mean:");
        was_fix || self.expects_fix || line.is_blank()
    }
}

pub fn is_code(code: &str) -> bool {
    code.len() == 6 && code.strip_prefix("SC").is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

pub fn severity(level: &str, code: &str) -> Severity {
    match (level, code) {
        // With these two it gives up on the file.
        ("error", "SC1072" | "SC1073") => Severity::FatalSyntax,
        ("error", _) => Severity::Error,
        _ => Severity::Warning,
    }
}

/// The code, the level and the message. Before version 0.8 only the colour told the level.
fn finding(text: &str) -> Option<(&str, &str, &str)> {
    let (head, message) = text.strip_prefix('^')?.trim_start_matches(['-', '^', ' ']).split_once(": ")?;
    let (code, level) = head.strip_suffix(')').and_then(|head| head.split_once(" (")).unwrap_or((head, "error"));
    is_code(code).then_some((code, level, message))
}

/// The caret stands where a terminal shows the character, with tabs expanded.
fn column(source: &str, caret: usize) -> u32 {
    let mut width = 0;
    let before = source.chars().take_while(|&c| {
        width += if c == '\t' { TAB_STOP - width % TAB_STOP } else { 1 };
        width <= caret
    });
    before.count() as u32 + 1
}

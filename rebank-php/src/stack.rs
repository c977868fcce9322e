//! Places and stack frames as PHP prints them, and the choice of the frame that a record names.
//!
//! ```text
//! DomainException: unsupported scheme in /app/vendor/acme/Client.php:14
//! #1 /app/src/Feed.php(7): Acme\Client->get('feed:news')
//! ```

use common::{Record, Severity};
use rebank_core::{Out, Owner, leading_number, trailing_number};

pub const PARSE: &str = "PHP_PARSE";
pub const COMPILE: &str = "PHP_COMPILE";
/// Lines past this many bytes of message are dropped.
const LONGEST_MESSAGE: usize = 3000;

/// The innermost frame that is most surely the project's.
#[derive(Default)]
pub struct Stack(Option<(Owner, String, u32)>);

impl Stack {
    /// Frames come innermost first.
    pub fn push(&mut self, printed: &str, line: u32, out: &Out) {
        if self.owner() == Some(Owner::Project) || printed == "Unknown" {
            return;
        }
        let (printed, line) = outside_eval(printed, line);
        let file = out.path(printed);
        let is_tool = file.ends_with(".phar") || file.ends_with("/phpunit") || file.contains("/share/php/");
        let owner = if is_tool { Owner::Library } else { Owner::of(&file) };
        if self.owner().is_none_or(|best| owner > best) {
            self.0 = Some((owner, file, line));
        }
    }

    /// Takes a line such as `#0 file(3): call()`, or returns false.
    pub fn push_numbered(&mut self, text: &str, out: &Out) -> bool {
        let Some(frame) = after_frame_number(text) else { return false };
        let place = frame.match_indices("): ").find_map(|(at, _)| split_line_in_brackets(&frame[..at]));
        if let Some((file, line)) = place {
            self.push(file, line, out);
        }
        true
    }

    pub fn is_in_library(&self) -> bool {
        self.owner().is_none_or(|owner| owner == Owner::Library)
    }

    pub fn place(self, record: Record) -> Record {
        match self.0 {
            Some((_, file, line)) => record.at(file, Some(line), None),
            None => record,
        }
    }

    fn owner(&self) -> Option<Owner> {
        self.0.as_ref().map(|(owner, ..)| *owner)
    }
}

pub fn after_frame_number(text: &str) -> Option<&str> {
    leading_number(text.strip_prefix('#')?)?.1.strip_prefix(' ')
}

/// Splits `MESSAGE in FILE` + `joint` + `LINE`. Both the message and the path may hold ` in `.
pub fn split_place<'a>(text: &'a str, joint: &str, out: &Out) -> Option<(&'a str, &'a str, u32)> {
    const MOST_TRIED: usize = 8;
    let (rest, line) = trailing_number(text)?;
    let rest = rest.strip_suffix(joint)?;
    let splits = || rest.rmatch_indices(" in ").take(MOST_TRIED).map(|(at, _)| (&rest[..at], &rest[at + 4..], line));
    let last = splits().next()?;
    if splits().nth(1).is_none() || is_rooted(last.1) {
        return Some(last);
    }
    let existing = splits().filter(|(_, file, _)| out.root().join(out.path(file)).is_file()).last();
    // In a log from elsewhere, a path that starts at a root and holds no earlier place is the likely one.
    let whole_path = || splits().find(|(_, file, _)| is_rooted(file) && file.matches(".php").count() == 1);
    existing.or_else(whole_path).or(Some(last))
}

/// The code of the exceptions that PHP throws for a file that does not compile.
pub fn syntax_code(exception: &str) -> Option<&'static str> {
    let kinds = [("ParseError:", PARSE), ("CompileError:", COMPILE)];
    kinds.into_iter().find(|(start, _)| exception.starts_with(start)).map(|(_, code)| code)
}

/// An exception's record: a syntax error if it is that, and otherwise an error with this code.
pub fn exception_record(message: &str, code: &str) -> Record {
    match syntax_code(message) {
        Some(code) => Record::new(Severity::FatalSyntax, code, message),
        None => Record::new(Severity::Error, code, message),
    }
}

pub fn append_line(message: &mut String, line: &str) {
    if message.len() < LONGEST_MESSAGE {
        if !message.is_empty() {
            message.push('\n');
        }
        message.push_str(&common::text::cut(line.trim_ascii_end(), LONGEST_MESSAGE));
    }
}

fn is_rooted(path: &str) -> bool {
    path.starts_with("./") || rebank_core::is_absolute(path)
}

/// `file(3) : eval()'d code` is line 3 of the file.
fn outside_eval(printed: &str, line: u32) -> (&str, u32) {
    printed.split_once(") : eval()").and_then(|(call, _)| split_line_in_brackets(call)).unwrap_or((printed, line))
}

/// `file(3`
fn split_line_in_brackets(text: &str) -> Option<(&str, u32)> {
    let (file, line) = trailing_number(text)?;
    Some((file.strip_suffix('(')?, line))
}

//! One of PHP's messages, from its header to its place, and the record that it makes.

use common::{Record, Severity, code};
use rebank_core::{Out, Owner, Place, leading_number};

use super::header::{Header, Level, without_html};
use crate::stack::{self, COMPILE, PARSE, Stack, append_line, split_place};

/// How the fatal errors start that do not come from the compiler.
const AT_RUN_TIME: [&str; 9] = [
    "Allowed memory size",
    "Out of memory",
    "Maximum execution time",
    "Maximum function nesting",
    "Nesting level too deep",
    "Possible integer overflow",
    "require(",
    "require_once(",
    "Composer detected issues",
];

pub struct Problem {
    pub is_sure: bool,
    pub level: Level,
    pub lines: usize,
    is_html: bool,
    is_uncaught: bool,
    in_trace: bool,
    is_from_trigger: bool,
    latest: Thrown,
    /// The innermost call so far in the project, of the stack that Xdebug displays from the outermost on.
    caller: Option<(String, u32)>,
    /// The latest exception before it in the chain that touched the project.
    cause: Option<Thrown>,
}

#[derive(Default)]
struct Thrown {
    message: String,
    /// The message's last line, which is known to end in a place only when the trace starts.
    held: Option<String>,
    stack: Stack,
}

impl Problem {
    /// Returns the problem, and whether this line also ended it.
    pub fn start(header: &Header, out: &Out) -> (Problem, bool) {
        let exception = header.rest.strip_prefix("Uncaught ").filter(|_| header.level != Level::Deprecated);
        let mut problem = Problem {
            is_sure: header.is_sure,
            level: header.level,
            lines: 0,
            is_html: header.is_html,
            is_uncaught: exception.is_some(),
            in_trace: false,
            is_from_trigger: false,
            latest: Thrown::default(),
            caller: None,
            cause: None,
        };
        let is_whole = problem.read(exception.unwrap_or(header.rest), out);
        (problem, is_whole)
    }

    /// Returns whether the line ends the message.
    pub fn read(&mut self, text: &str, out: &Out) -> bool {
        self.lines += 1;
        let plain = self.is_html.then(|| without_html(text));
        let text = plain.as_deref().unwrap_or(text).trim_ascii_end();
        if self.is_uncaught {
            return self.read_exception(text, out);
        }
        self.latest.take_line(text, " on line ", out)
    }

    /// Whether the line can be part of it. Anything can be in a message, but not in a trace.
    pub fn may_continue_with(&self, text: &str) -> bool {
        !self.in_trace
            || text.is_empty()
            || text.starts_with(['#'])
            || ["Next ", "thrown in "].iter().any(|start| text.starts_with(start))
    }

    /// Takes a frame of the trace that PHP 8.5 prints after a fatal error, or Xdebug after an exception.
    pub fn read_backtrace(&mut self, text: &str, out: &Out) -> bool {
        if let Some(call) = xdebug_call(text).filter(|_| self.is_uncaught) {
            if call.line > 0 && out.owner(call.file) > Owner::Library {
                self.caller = Some((call.file.to_owned(), call.line));
            }
            return true;
        }
        self.is_from_trigger |= text.starts_with("#0 ") && text.contains("): trigger_error(");
        self.latest.stack.push_numbered(text, out)
    }

    pub fn record(mut self, out: &mut Out) -> Record {
        self.latest.release(out);
        if let Some((file, line)) = &self.caller {
            self.latest.stack.push(file, *line, out);
        }
        let Thrown { message, stack, .. } = self.latest;
        let message = message.trim_end();
        let (severity, code) = match self.level {
            Level::Warning => (Severity::Warning, "PHP_WARNING"),
            Level::Deprecated => (Severity::Warning, "PHP_DEPRECATED"),
            Level::Parse => (Severity::FatalSyntax, PARSE),
            Level::Fatal if self.is_uncaught => return uncaught(message, stack, self.cause),
            Level::Fatal if AT_RUN_TIME.iter().any(|start| message.starts_with(start)) => {
                // With no frame in the project it is the checker that ran out, or that cannot start.
                let is_tools = stack.is_in_library() && !message.starts_with("require");
                if is_tools { (Severity::FatalTool, code::TOOL_ERROR) } else { (Severity::Error, code::RUNTIME_ERROR) }
            }
            Level::Fatal => (Severity::FatalSyntax, COMPILE),
        };
        let record = stack.place(Record::new(severity, code, message));
        if code == COMPILE && (self.is_from_trigger || calls_trigger_error(&record, out)) {
            return Record { severity: Severity::Error, code: Some(code::RUNTIME_ERROR.to_owned()), ..record };
        }
        record
    }

    fn read_exception(&mut self, text: &str, out: &Out) -> bool {
        if let Some((_, file, line)) = split_place(text, " on line ", out).filter(|_| text.starts_with("  thrown in "))
        {
            self.latest.release(out);
            self.latest.stack.push(file, line, out);
            return true;
        }
        if text == "Call Stack:" {
            self.latest.cut_at_first_place(out);
            return true;
        }
        if text == "Stack trace:" {
            self.latest.release(out);
            self.in_trace = true;
        } else if let Some(next) = text.strip_prefix("Next ").filter(|_| self.in_trace) {
            let earlier =
                std::mem::replace(&mut self.latest, Thrown { held: Some(next.to_owned()), ..Thrown::default() });
            self.cause = Some(earlier).filter(|earlier| !earlier.stack.is_in_library()).or(self.cause.take());
            self.in_trace = false;
        } else if self.in_trace {
            self.latest.stack.push_numbered(text, out);
        } else if let Some(earlier) = self.latest.held.replace(text.to_owned()) {
            append_line(&mut self.latest.message, &earlier);
        }
        false
    }
}

impl Thrown {
    /// Xdebug displays an exception as PHP does an error, and then once more above its own trace.
    fn cut_at_first_place(&mut self, out: &Out) {
        self.release(out);
        for line in std::mem::take(&mut self.message).lines() {
            if self.take_line(line, " on line ", out) {
                return;
            }
        }
    }

    /// Returns whether the line ended in a place.
    fn take_line(&mut self, text: &str, joint: &str, out: &Out) -> bool {
        let place = split_place(text, joint, out);
        let words = place.map_or(text, |(words, ..)| words);
        append_line(&mut self.message, words.strip_suffix(" and defined").unwrap_or(words));
        place.inspect(|&(_, file, line)| self.stack.push(file, line, out)).is_some()
    }

    fn release(&mut self, out: &Out) {
        if let Some(held) = self.held.take() {
            self.take_line(&held, ":", out);
        }
    }
}

/// `0.0336     392360   2. feed() /app/a.php:6`.
fn xdebug_call(trimmed: &str) -> Option<Place<'_>> {
    leading_number(trimmed).filter(|(_, rest)| rest.starts_with('.'))?;
    Place::whole(trimmed.split_once(". ")?.1.rsplit_once(") ")?.1)
}

fn uncaught(message: &str, stack: Stack, cause: Option<Thrown>) -> Record {
    let record = stack::exception_record(message, code::RUNTIME_ERROR);
    match cause.filter(|_| stack.is_in_library()) {
        // PHPUnit 9 wraps what a test file throws while it is loaded.
        Some(cause) if message.starts_with(r"PHPUnit\") => {
            cause.stack.place(stack::exception_record(&cause.message, code::LOAD_ERROR))
        }
        Some(cause) => cause.stack.place(record),
        None => stack.place(record),
    }
}

/// `E_USER_ERROR` is printed just as a compile error is.
fn calls_trigger_error(record: &Record, out: &mut Out) -> bool {
    let source = record.file.as_deref().zip(record.line).and_then(|(file, line)| out.source_line(file, line));
    source.is_some_and(|source| source.contains("trigger_error") || source.contains("E_USER_ERROR"))
}

//! A panic, in a test or in a program.
//!
//! ```text
//! thread 'main' (4242) panicked at src/main.rs:2:29:
//! called `Option::unwrap()` on a `None` value
//! stack backtrace:
//!    6: shop::main
//!              at ./src/main.rs:2:29
//! ```

use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Out, Owner, Place, Spot, leading_number};

use crate::evidence::{Excerpt, placed};

pub struct Panic {
    pub thread: String,
    pub message: Excerpt,
    /// Never in a library.
    pub spot: Option<Spot>,
    part: Part,
}

#[derive(PartialEq)]
enum Part {
    Message,
    /// Before Rust 1.73 the message came first, in quotes, and the place after it.
    QuotedMessage,
    Backtrace,
    Over,
}

impl Panic {
    pub fn start(text: &str, out: &Out) -> Option<Panic> {
        let (thread, rest) = text.strip_prefix("thread '")?.split_once("' ")?;
        let thread = common::text::cut(thread, 1000).into_owned();
        let mut panic = Panic { thread, message: Excerpt::default(), spot: None, part: Part::Message };
        if rest.ends_with("has overflowed its stack") {
            return Some(Panic { message: Excerpt::of("stack overflow"), part: Part::Over, ..panic });
        }
        let (_, at) = rest.split_once("panicked at ")?;
        match at.strip_prefix('\'') {
            Some(message) => panic.read_quoted(message, out),
            None => panic.consider(Place::whole(at.strip_suffix(':')?)?, out),
        }
        Some(panic)
    }

    /// Whether the line is part of the panic. A message has no end mark, so unless the text is known to be one test's
    /// alone (`is_private`), only indented lines carry it on.
    pub fn read(&mut self, text: &str, is_private: bool, out: &Out) -> bool {
        let trimmed = text.trim_start();
        let is_indented = trimmed.len() < text.len() && !trimmed.is_empty();
        if text.starts_with("note: ") && text.contains("RUST_BACKTRACE") {
            self.part = Part::Over;
            return true;
        }
        match self.part {
            _ if text == "stack backtrace:" => self.part = Part::Backtrace,
            Part::Backtrace if is_indented => {
                if let Some(place) = trimmed.strip_prefix("at ").and_then(Place::whole) {
                    self.consider(place, out);
                } else if leading_number(trimmed).is_none() {
                    self.part = Part::Over;
                }
            }
            Part::QuotedMessage if is_private || is_indented => self.read_quoted(text, out),
            Part::Message if is_private || is_indented || self.message.is_empty() => self.message.push(text),
            _ => self.part = Part::Over,
        }
        self.part != Part::Over || text.starts_with("fatal runtime error: ")
    }

    fn read_quoted(&mut self, text: &str, out: &Out) {
        let end = text.rsplit_once("', ").and_then(|(message, place)| Some((message, Place::whole(place)?)));
        self.message.push(end.map_or(text, |(message, _)| message));
        self.part = Part::QuotedMessage;
        if let Some((_, place)) = end {
            self.consider(place, out);
            self.part = Part::Backtrace;
        }
    }

    fn consider(&mut self, place: Place, out: &Out) {
        let best = self.spot.as_ref().map_or(Owner::Library, |spot| Owner::of(&spot.file));
        // The standard library's own places start so, and a backtrace goes on into the C library.
        let is_foreign = place.file.starts_with("library/") || !place.file.ends_with(".rs");
        if !is_foreign && out.owner(place.file) > best {
            self.spot = Some(super::paths::spot(place, out));
        }
    }
}

/// All that one failed test printed.
#[derive(Default)]
pub struct TestOutput {
    /// The last one: an earlier panic was caught.
    panic: Option<Panic>,
    /// The harness's own reason, or the error that the test returned.
    reason: Excerpt,
    reason_spot: Option<Spot>,
    in_reason: bool,
    /// The reason is a note on a `should_panic` test, which quotes the panic's message.
    has_note: bool,
}

impl TestOutput {
    pub fn read(&mut self, text: &str, out: &Out) {
        const REASONS: [&str; 5] =
            ["Error: ", "Test compiled successfully", "Test executable succeeded", "(test ", "Some expected error"];
        const NOTES: [&str; 3] = ["test did not panic", "panic did not contain", "expected panic with"];
        let note = text.strip_prefix("note: ").filter(|note| NOTES.iter().any(|start| note.starts_with(start)));
        if let Some(panic) = Panic::start(text, out) {
            (self.panic, self.in_reason) = (Some(panic), false);
        } else if let Some(note) = note {
            let (note, place) = note.split_once(" at ").map_or((note, None), |(note, at)| (note, Place::whole(at)));
            (self.reason, self.in_reason, self.has_note) = (Excerpt::of(note), true, true);
            self.reason_spot = place.map(|place| super::paths::spot(place, out));
        } else if self.in_reason && (text.is_empty() || text.starts_with(' ') || text == "Caused by:") {
            self.reason.push(text);
        } else if !self.panic.as_mut().is_some_and(|panic| panic.read(text, true, out)) {
            self.in_reason = REASONS.iter().any(|start| text.starts_with(start));
            // A doctest that does not compile.
            let is_first_error = self.reason.is_empty() && (text.starts_with("error[") || text.starts_with("error: "));
            if self.in_reason || is_first_error {
                self.reason = Excerpt::of(text);
            }
        }
    }

    /// Adds a panic that was printed apart from the rest.
    pub fn with_panic(self, loose: Option<Panic>) -> TestOutput {
        TestOutput { panic: self.panic.or(loose), ..self }
    }

    pub fn record(self, test_id: &str, otherwise: &str, out: &Out) -> Record {
        let message = self.panic.as_ref().filter(|_| !self.has_note).map_or("", |panic| panic.message.text());
        let what = [message, self.reason.text()].into_iter().find(|what| !what.is_empty()).unwrap_or(otherwise);
        let spot = self.panic.as_ref().and_then(|panic| panic.spot.clone()).or(self.reason_spot);
        // A doctest's panic gives a line of the program that rustdoc wrote around it.
        let Some((steady_id, place)) = split_doctest(test_id) else {
            return placed(Record::test_failure(test_id, what), spot);
        };
        let doctest = super::paths::spot(place, out);
        match spot.filter(|spot| spot.file != doctest.file && Owner::of(&spot.file) == Owner::Project) {
            Some(spot) => {
                spot.mark(Record::test_failure(steady_id, &format!("{what}\n(example at line {})", place.line)))
            }
            None => doctest.mark(Record::test_failure(steady_id, what)),
        }
    }
}

/// A test's id: a doctest's is without its line, which moves.
pub fn steady_id(name: &str) -> &str {
    split_doctest(name).map_or(name, |(id, _)| id)
}

/// Splits `src/lib.rs - add (line 5)` into an id that stays the same when the code moves, and a place.
fn split_doctest(test_id: &str) -> Option<(&str, Place<'_>)> {
    let (before, line) = rebank_core::trailing_number(test_id.strip_suffix(')')?)?;
    let id = before.strip_suffix("(line ")?;
    let (file, _) = id.split_once(" - ")?;
    Some((id.trim_end_matches([' ', '-']), Place { file, line, column: None, rest: "" }))
}

/// A panic outside any test run.
#[derive(Default)]
pub struct Uncaught(Option<Panic>);

impl Dialect for Uncaught {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(panic) = &mut self.0 {
            let is_part = !line.opens_other_output() && panic.read(line.text, false, out);
            if !is_part || panic.part == Part::Over {
                self.finish(out);
            }
            if is_part {
                return Claim::Block;
            }
        }
        self.0 = Panic::start(line.text, out);
        if self.0.is_some() { Claim::Block } else { Claim::No }
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(Panic { thread, message, spot, .. }) = self.0.take() {
            let message = format!("thread '{thread}' panicked: {}", message.text());
            out.emit(placed(Record::new(Severity::Error, code::RUNTIME_ERROR, message), spot));
        }
    }
}

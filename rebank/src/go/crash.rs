//! A Go program's last words: a panic, a fatal error, or a test binary's time-out.
//!
//! ```text
//! panic: runtime error: index out of range [0] with length 0 [recovered]
//!
//! goroutine 19 [running]:
//! example.com/shop/cart.TestFirst(0xc0000969c0)
//!     /app/shop/cart/cart_test.go:9 +0x18
//! ```

use rebank_core::{Line, Out, Owner, Spot};

use crate::evidence::Excerpt;

/// A message that runs on for longer than this without a goroutine is some other program's.
const MAX_MESSAGE_LINES: u32 = 30;
const MAX_RUNNING: usize = 200;

#[derive(Default)]
pub struct Crash {
    pub message: Excerpt,
    /// The test's own deferred handler saw it, so the test has just been printed as failed.
    pub was_recovered: bool,
    /// The tests that a time-out names, or else the first one in a stack.
    pub tests: Vec<String>,
    pub spot: Option<Spot>,
    /// Until this is true, the first line may be anybody's.
    pub has_stack: bool,
    is_over: bool,
    message_lines: u32,
    in_standard_library: bool,
}

impl Crash {
    pub fn start(text: &str) -> Option<Crash> {
        if !(text.starts_with("panic: ") || text.starts_with("fatal error: ")) {
            return None;
        }
        let unmarked = text.rsplit_once(" [recovered").map(|(message, _)| message);
        Some(Crash {
            message: Excerpt::of(unmarked.unwrap_or(text)),
            was_recovered: unmarked.is_some(),
            ..Crash::default()
        })
    }

    /// Whether the line is part of the crash.
    pub fn read(&mut self, line: &Line, out: &Out) -> bool {
        let text = line.text;
        self.is_over |= text.starts_with("exit status ") || line.opens_other_output();
        if self.is_over {
            return false;
        }
        if (text.starts_with("goroutine ") && text.ends_with("]:")) || text == "runtime stack:" {
            self.has_stack = true;
        } else if !self.has_stack {
            return self.read_message(line);
        } else if text.starts_with('\t') || (line.indent > 0 && text.contains(".go:")) {
            self.read_frame(line, out);
        } else if text.starts_with("created by ") || is_call(text) {
            self.read_function(text.trim_start_matches("created by "));
        } else {
            return line.is_blank() || text.starts_with("...") || text.starts_with("[originating from ");
        }
        true
    }

    fn read_message(&mut self, line: &Line) -> bool {
        let running = line.text.strip_prefix("\t\t").and_then(|test| test.rsplit_once(" ("));
        if let Some((test, _)) = running.filter(|_| self.message.text().starts_with("panic: test timed out")) {
            self.tests.extend((self.tests.len() < MAX_RUNNING).then(|| test.to_owned()));
            return true;
        }
        let is_aside = ["panic: ", "running tests:", "[signal "].iter().any(|start| line.trimmed.starts_with(start));
        if line.indent > 0 && !is_aside {
            self.message.push(line.trimmed);
        }
        self.message_lines += 1;
        self.message_lines < MAX_MESSAGE_LINES && (is_aside || line.indent > 0 || line.is_blank())
    }

    fn read_function(&mut self, call: &str) {
        let path = call.split('(').next().unwrap_or(call);
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.in_standard_library = !folder.contains('.') && !name.starts_with("main.");
        let is_test =
            |name: &&str| *name != "TestMain" && ["Test", "Example", "Fuzz"].iter().any(|s| name.starts_with(s));
        if self.tests.is_empty() {
            self.tests.extend(name.split('.').nth(1).filter(is_test).map(str::to_owned));
        }
    }

    fn read_frame(&mut self, line: &Line, out: &Out) {
        let Some(place) = line.place() else { return };
        let spot = Spot::of(place, out);
        let owner = match Owner::of(&spot.file) {
            Owner::Unknown if self.in_standard_library => Owner::Library,
            // Generated, or shortened by `-trimpath`.
            Owner::Project if spot.file == place.file && !out.root().join(&spot.file).exists() => Owner::Library,
            owner => owner,
        };
        if owner > self.spot.as_ref().map_or(Owner::Library, |best| Owner::of(&best.file)) {
            self.spot = Some(spot);
        }
    }
}

fn is_call(text: &str) -> bool {
    text.ends_with(')') && text.split_once('(').is_some_and(|(name, _)| !name.contains([' ', ':']))
}

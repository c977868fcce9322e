//! `go test`, with and without `-v`, and a Go program that crashes.
//!
//! ```text
//! === RUN   TestTotal
//!     cart_test.go:10: got 3
//! --- FAIL: TestTotal (0.00s)
//! FAIL
//! FAIL    example.com/shop/cart    0.008s
//! ok      example.com/shop/tax     0.003s
//! ?       example.com/shop         [no test files]
//! ```

use common::{Record, Severity, code, steady};
use rebank_core::{Claim, Dialect, Line, Out};

use super::crash::Crash;
use super::package::Package;
use crate::evidence::placed;

const MAX_LAST_WORDS: usize = 300;

#[derive(Default)]
pub struct GoTest {
    package: Option<Box<Package>>,
    /// The binary has printed `PASS` or `FAIL`. The go command's line follows, unless the binary was run by hand.
    has_ended: bool,
    found_no_tests: bool,
    crash: Option<Box<Crash>>,
    /// A test that calls `log.Fatal` leaves nothing else.
    last_words: String,
}

impl Dialect for GoTest {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.text;
        if self.crash.as_mut().is_some_and(|crash| crash.read(line, out)) {
            return Claim::Block;
        }
        self.crash.take_if(|crash| !crash.has_stack);
        let is_in_progress = self.package.is_some() || self.crash.is_some();
        if let Some((verdict, name, rest)) = package_line(text) {
            // A crash ends a package only as a failure.
            if self.crash.is_some() && verdict != "FAIL" {
                self.finish(out);
            }
            self.end_package(verdict, name, rest, out);
            return Claim::Line;
        }
        if text.starts_with("exit status ") || (self.has_ended && text.starts_with("coverage: ")) {
            return if is_in_progress { Claim::Block } else { Claim::No };
        }
        if self.has_ended || self.crash.is_some() {
            self.finish(out);
        }
        self.read_in_package(line, out)
    }

    fn finish(&mut self, out: &mut Out) {
        let mut package = self.package.take();
        let crash = self.crash.take().filter(|crash| crash.has_stack);
        let (has_crashed, has_ended) = (crash.is_some(), std::mem::take(&mut self.has_ended));
        let unblamed = crash.and_then(|crash| match &mut package {
            Some(package) => package.blame(*crash),
            None => Some(*crash),
        });
        if let Some(Crash { message, spot, .. }) = unblamed {
            out.emit(placed(Record::new(Severity::Error, code::RUNTIME_ERROR, message.text()), spot));
        }
        let Some(mut package) = package else { return };
        package.report_failures(None, out);
        if has_ended || has_crashed {
            count(&package, out);
            package.tell_outcomes(out);
        }
    }
}

impl GoTest {
    /// Drops a run that will get no last line.
    pub fn abandon(&mut self, out: &mut Out) {
        if std::mem::take(self).package.is_some() {
            out.tests_aborted();
        }
    }

    fn read_in_package(&mut self, line: &Line, out: &mut Out) -> Claim {
        let text = line.text;
        if let Some(test) = turn_line(text) {
            let package = self.package(out);
            package.is_verbose = true;
            package.turn_to(test);
            self.last_words.clear();
        } else if let Some((result, test)) = result_line(line, self.package.is_some()) {
            self.package(out).end_test(result, test, out);
        } else if let Some(crash) = Crash::start(text) {
            self.crash = Some(Box::new(crash));
        } else if text == "testing: warning: no tests to run" {
            self.found_no_tests = true;
            return Claim::Line;
        } else if self.package.is_some() && (text == "PASS" || text == "FAIL") {
            self.has_ended = true;
            self.package(out).has_failed = text == "FAIL";
        } else {
            self.last_words.clear();
            self.last_words.push_str(&line.trimmed[..line.trimmed.floor_char_boundary(MAX_LAST_WORDS)]);
            let Some(package) = &mut self.package else { return Claim::No };
            package.read_log(line);
        }
        Claim::Block
    }

    fn package(&mut self, out: &mut Out) -> &mut Package {
        self.package.get_or_insert_with(|| {
            out.tests_started();
            Box::default()
        })
    }

    fn end_package(&mut self, verdict: &str, name: &str, rest: &str, out: &mut Out) {
        if rest.ends_with(" failed]") {
            if !out.is_masked() {
                out.emit(Record::new(Severity::Error, code::LOAD_ERROR, format!("{name} {rest}")));
            }
            return;
        }
        let found_no_tests = std::mem::take(&mut self.found_no_tests) || rest.ends_with("[no tests to run]");
        self.package(out);
        let Some(mut package) = self.package.take() else { return };
        self.has_ended = false;
        // A count of none is known even without `-v`.
        package.is_verbose |= verdict != "FAIL" && (found_no_tests || verdict != "ok");
        count(&package, out);
        match self.crash.take().and_then(|crash| package.blame(*crash)) {
            Some(Crash { message, spot, .. }) => {
                package.report_failures(Some(name), out);
                let record = Record::new(Severity::Error, code::LOAD_ERROR, format!("{name}: {}", message.text()));
                out.emit(placed(record, spot));
            }
            None if verdict == "FAIL" => package.report_failed(name, &steady::scrub(&self.last_words), out),
            // A `TestMain` may exit 0 after a failure.
            None if package.has_failed => package.report_failures(Some(name), out),
            // What looked like a failure was printed by a test that passed.
            None => {}
        }
        package.tell_outcomes(out);
        self.last_words.clear();
    }
}

fn count(package: &Package, out: &mut Out) {
    if package.is_verbose { out.tests_finished(package.ran, package.skipped) } else { out.tests_finished_uncounted() }
}

/// The verdict, the package and the rest. With `-cover`, a package without tests has no verdict.
pub fn package_line(text: &str) -> Option<(&str, &str, &str)> {
    let (verdict, rest) = match text.as_bytes() {
        [b'o', b'k', b' ', b' ', b'\t', ..]
        | [b'?', b' ', b' ', b' ', b'\t', ..]
        | [b'F', b'A', b'I', b'L', b'\t', ..] => (text[..4].trim_end(), &text[5..]),
        [b'\t', b'a'..=b'z', ..] if text.trim_end_matches("coverage: 0.0% of statements").ends_with("\t\t") => {
            ("", &text[1..])
        }
        _ => return None,
    };
    rest.split_once(['\t', ' ']).map(|(name, rest)| (verdict, name, rest))
}

fn turn_line(text: &str) -> Option<&str> {
    let (word, test) = text.strip_prefix("=== ")?.split_at_checked(5).or(Some((text.get(4..)?, "")))?;
    ["RUN", "CONT", "NAME", "PAUSE"].contains(&word.trim_end()).then(|| test.trim())
}

/// `--- FAIL: TestTotal (0.00s)`. In a run, it may follow output that lacked its line end.
fn result_line<'a>(line: &Line<'a>, is_in_run: bool) -> Option<(&'a str, &'a str)> {
    let rest = match line.trimmed.strip_prefix("--- ") {
        Some(rest) => rest,
        None if is_in_run && line.indent == 0 => line.trimmed.rsplit_once("--- ")?.1,
        None => return None,
    };
    let (result, rest) = rest.split_once(": ").filter(|(result, _)| ["FAIL", "PASS", "SKIP"].contains(result))?;
    Some((result, rest.strip_suffix("s)")?.rsplit_once(" (")?.0))
}

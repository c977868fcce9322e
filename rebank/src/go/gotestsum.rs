//! gotestsum. Some of its formats print what `go test` does, some a part of it and some none, and all end in a summary.
//!
//! ```text
//! === Failed
//! === FAIL: cart TestAdds (0.00s)
//!     cart_test.go:7: got 3
//!
//! === Errors
//! web/web.go:3:9: undefined: missing
//!
//! DONE 6 tests, 1 skipped, 1 failure, 1 error in 0.903s
//! ```

use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Out, Runner, leading_number};
use reports::json::Format;

use super::build::Build;
use super::package::is_subtest;
use super::reported;
use super::test::{GoTest, package_line};
use crate::evidence::{count_of, unnamed_failures};

const MAX_FAILURES: usize = 2000;
const MAX_LOG: usize = 16 * 1024;

/// `go test`, on its own or under gotestsum.
#[derive(Default)]
pub struct MaybeWrapped {
    go: GoTest,
    /// Whether `go test` has had the last word on a package, so that the summary only repeats it.
    has_go_spoken: bool,
    summary: Option<Summary>,
    /// The counts of a run whose failures may yet be run again.
    unsettled: Option<String>,
}

#[derive(Default)]
struct Summary {
    /// Each one's heading and log.
    failures: Vec<(String, String)>,
    errors: String,
    section: Section,
}

#[derive(Default, PartialEq)]
enum Section {
    #[default]
    Other,
    Failure,
    Errors,
}

impl Dialect for MaybeWrapped {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(counts) = line.text.strip_prefix("DONE ").filter(|counts| is_counts(counts)) {
            self.end_run(counts, out);
            return Claim::Line;
        }
        if self.summary.is_none() && matches!(line.text, "=== Skipped" | "=== Failed" | "=== Errors") {
            self.go.abandon(out);
            out.tests_started();
            self.summary = Some(Summary::default());
        }
        let Some(summary) = &mut self.summary else {
            self.has_go_spoken |= package_line(line.text).is_some();
            return self.go.read(line, out);
        };
        summary.read(line.text);
        Claim::Block
    }

    fn finish(&mut self, out: &mut Out) {
        self.go.finish(out);
        if let Some(summary) = self.summary.take() {
            summary.report(1, out);
        }
        self.unsettled.take().inspect(|counts| settle(counts, 0, out));
    }

    fn json(&self) -> &'static [&'static Format] {
        &[&reported::JSON]
    }

    fn runner(&self) -> Option<&'static dyn Runner> {
        Some(&reported::Go)
    }
}

impl MaybeWrapped {
    fn end_run(&mut self, counts: &str, out: &mut Out) {
        self.go.abandon(out);
        let (runs, summary) = (count_of(counts, "runs").max(1), self.summary.take());
        self.unsettled.take().filter(|_| runs == 1).inspect(|earlier| settle(earlier, 0, out));
        summary.iter().for_each(|_| out.tests_aborted());
        match summary {
            _ if std::mem::take(&mut self.has_go_spoken) => {}
            Some(summary) => settle(counts, summary.report(runs, out), out),
            None => self.unsettled = Some(counts.to_owned()),
        }
    }
}

impl Summary {
    fn read(&mut self, text: &str) {
        if let Some(heading) = text.strip_prefix("=== FAIL: ") {
            self.section = if self.failures.len() < MAX_FAILURES { Section::Failure } else { Section::Other };
            self.failures.extend((self.section == Section::Failure).then(|| (heading.to_owned(), String::new())));
            return;
        }
        let log = match (text, &self.section, self.failures.last_mut()) {
            ("=== Errors", ..) => return self.section = Section::Errors,
            (_, Section::Failure, Some((_, log))) => log,
            (_, Section::Errors, _) => &mut self.errors,
            _ => return,
        };
        if log.len() < MAX_LOG {
            log.extend([text, "\n"]);
        }
    }

    /// Returns how many failures it named. After reruns, only those of the last count.
    fn report(self, runs: u64, out: &mut Out) -> u64 {
        let last_run = if runs > 1 { format!(" (re-run {})", runs - 1) } else { String::new() };
        let failures = self.failures.iter().filter(|(heading, _)| heading.contains(&last_run));
        let failures: Vec<_> = failures.map(|(heading, log)| (split_heading(heading), log)).collect();
        for &((package, test), log) in &failures {
            if !failures.iter().any(|((other_package, other), _)| *other_package == package && is_subtest(other, test))
            {
                let unnamed = || Record::new(Severity::Error, code::LOAD_ERROR, format!("{package}: {}", log.trim()));
                out.emit(
                    reported::failure(package, test, log, out).filter(|_| !test.is_empty()).unwrap_or_else(unnamed),
                );
            }
        }
        // The compiler has mostly printed them already.
        if !self.errors.trim().is_empty() && !out.is_masked() {
            let records = out.reread(Build::default(), &format!("# package\n{}", self.errors));
            out.note_failure(self.errors.trim());
            records.into_iter().for_each(|record| out.emit(record));
        }
        self.failures.len() as u64
    }
}

/// The package and the test. A package that failed as a whole has no test.
fn split_heading(heading: &str) -> (&str, &str) {
    let (package, rest) = heading.split_once(' ').unwrap_or((heading, ""));
    (package, rest.split(' ').next().filter(|test| !test.starts_with('(')).unwrap_or_default())
}

fn settle(counts: &str, named: u64, out: &mut Out) {
    let unnamed = count_of(counts, "failure").saturating_sub(named);
    if unnamed > 0 {
        out.emit(unnamed_failures("gotestsum", unnamed));
    }
    if count_of(counts, "error") > 0 {
        out.note_failure(&format!("gotestsum counts {} errors", count_of(counts, "error")));
    }
    let skipped = count_of(counts, "skipped");
    out.tests_finished(count_of(counts, "test").saturating_sub(skipped), skipped);
}

fn is_counts(text: &str) -> bool {
    leading_number(text).is_some() && text.contains(" tests") && text.contains(" in ")
}

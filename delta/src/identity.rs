//! What makes two records the same error. An identity has two halves, the file and the problem, so that a renamed
//! file can keep its problems.

use std::borrow::Cow;

use common::random::Random;
use common::{Record, hash, steady};

use crate::attempt::Source;
use crate::{figure, wording};

/// What a record is known by, apart from its place.
pub(crate) struct Identity<'a> {
    /// The file that the error belongs to; empty if none.
    pub file: &'a str,
    /// A hash of the rest.
    pub problem: u64,
    /// The same without the lines in which tsc explains it. They speak of other code, and change with that.
    pub headline: u64,
    /// Tells apart the records of one problem that differ in a figure or a test's fresh values. 0 if it has neither.
    pub exact: u32,
    /// How far its figure is from the limit.
    pub gap: Option<u32>,
}

/// The same for the same error on any run: its file, code and message, without line numbers, addresses, timings,
/// temporary paths, guesses, figures and the order of a union. A failed test's comes from its id alone. It may change
/// between releases.
pub fn identity(record: &Record) -> u64 {
    let Identity { file, problem, .. } = Identity::of(record, None);
    join(of_file(file), problem)
}

impl<'a> Identity<'a> {
    pub fn of(record: &'a Record, source: Option<&Source>) -> Identity<'a> {
        let exact = |text: &str| hash::of_parts([text]) as u32 | 1;
        if let Some(id) = record.test_id() {
            let (file, name) = split_test_id(id);
            let steady = wording::of_test_id(name);
            let exact = if steady == name { 0 } else { exact(name) };
            let problem = hash::of_parts([&*steady]);
            return Identity { file, problem, headline: problem, exact, gap: None };
        }
        let file = record.file.as_deref().unwrap_or_default();
        let own_code = record.code.as_deref().unwrap_or_default();
        let (code, message) = wording::of_error(own_code, &record.message);
        let figure = figure::of(code, &message);
        let problem = hash::of_parts([code, figure.as_ref().map_or(&*message, |figure| &figure.words)]);
        let with_source = |it: &Source| join(join(problem, hash::of_parts([&it.text])), it.alike_below as u64);
        let problem = source.map_or(problem, with_source);
        let first_line = code.starts_with("TS").then(|| record.message.split_once('\n')).flatten();
        Identity {
            file: file.strip_prefix("./").unwrap_or(file),
            problem,
            headline: first_line
                .map_or(problem, |(line, _)| hash::of_parts([code, &wording::of_error(own_code, line).1])),
            exact: figure.as_ref().map_or(0, |_| exact(&message)),
            gap: figure.map(|figure| figure.gap),
        }
    }
}

pub(crate) fn of_file(file: &str) -> u64 {
    let in_temporary_folder = file.starts_with('/') && matches!(steady::scrub(file), Cow::Owned(_));
    if in_temporary_folder { hash::of_parts(["<tmp>", base_name(file)]) } else { hash::of_parts([file]) }
}

pub(crate) fn base_name(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or(file)
}

/// One hash of two, mixed well enough that a sum of such hashes stands for their multiset.
pub(crate) fn join(a: u64, b: u64) -> u64 {
    Random::seeded(Random::seeded(a).next_u64() ^ b).next_u64()
}

/// A test belongs to the file in its id (`a.py::test`, `a.test.js > test`), wherever it happened to fail.
fn split_test_id(id: &str) -> (&str, &str) {
    let end = [id.find("::"), id.find(" > ")].into_iter().flatten().min();
    end.map(|end| id.split_at(end)).filter(|(file, _)| file.contains('.')).unwrap_or(("", id))
}

#[cfg(test)]
mod tests {
    use common::Severity;

    use super::*;

    fn error(file: &str, line: u32, code: &str, message: &str) -> u64 {
        identity(&Record::new(Severity::Error, code, message).at(file, Some(line), None))
    }

    #[test]
    fn what_varies_between_runs_does_not_count() {
        assert_eq!(
            error("./a.py", 1, "E", "<A at 0x7f3a5c2b1d90> took 1.2s, see line 4 of /tmp/x1/out"),
            error("a.py", 9, "E", "<A at 0x7f00000000aa> took 30ms, see line 7 of /tmp/y2/out")
        );
        assert_eq!(error("/tmp/build-1/a.c", 1, "E", "m"), error("/tmp/build-2/a.c", 1, "E", "m"));
    }

    #[test]
    fn file_code_and_message_each_count() {
        let others = [error("b.py", 1, "E", "got 3"), error("a.py", 1, "F", "got 3"), error("a.py", 1, "E", "got 4")];
        assert!(!others.contains(&error("a.py", 1, "E", "got 3")));
        assert_ne!(error("/tmp/build/a.c", 1, "E", "m"), error("/tmp/build/b.c", 1, "E", "m"));
    }

    #[test]
    fn a_failed_test_is_its_id() {
        let failure = |id, what, file| identity(&Record::test_failure(id, what).at(file, Some(1), None));
        assert_eq!(failure("t.py::a", "1 != 2", "t.py"), failure("t.py::a", "KeyError", "lib.py"));
        assert_ne!(failure("t.py::a", "x", "lib.py"), failure("u.py::a", "x", "lib.py"));
        assert_ne!(failure("t.py::a[1s]", "x", "t.py"), failure("t.py::a[2s]", "x", "t.py"));
    }
}

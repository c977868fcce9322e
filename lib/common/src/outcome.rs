//! A test's outcome, as one line of JSON among the records:
//!
//! ```json
//! {"test":"tests/test_cart.py::test_total","outcome":"passed"}
//! ```

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Record, hash, text};

/// In the order in which they decide for an id that several tests share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    Failed,
    /// It did not run, or its failure was expected.
    Skipped,
    Passed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestOutcome {
    /// The id that its record has when it fails. Some runners let two tests share one.
    pub test: String,
    pub outcome: Outcome,
    /// The file that holds it, as a record would name it, where the runner tells.
    #[serde(skip)]
    pub file: Option<String>,
}

impl TestOutcome {
    pub fn new(test: impl Into<String>, outcome: Outcome) -> TestOutcome {
        let test = test.into();
        TestOutcome { test: shortened(&test).unwrap_or(test), outcome, file: None }
    }

    pub fn in_file(self, file: impl Into<String>) -> TestOutcome {
        TestOutcome { file: Some(file.into()), ..self }
    }
}

/// A run's outcomes by id. Of tests that share one, the worst stands for all.
pub struct Tests<'a>(BTreeMap<&'a str, &'a TestOutcome>);

impl<'a> Tests<'a> {
    pub fn of(outcomes: &'a [TestOutcome]) -> Tests<'a> {
        let mut by_id = BTreeMap::new();
        for test in outcomes {
            let worst = by_id.entry(&*test.test).or_insert(test);
            if test.outcome < worst.outcome {
                *worst = test;
            }
        }
        Tests(by_id)
    }

    /// The test with this id, or the one that the id names a part of.
    pub fn get(&self, id: &str) -> Option<&'a TestOutcome> {
        let exact = |id: &str| self.0.get(shortened(id).as_deref().unwrap_or(id)).copied();
        // node's own reporters name the file only of a test that fails, and jest's JUnit report never does.
        let without_file = || {
            let titles = id.strip_prefix(file_in_id(id)?)?;
            exact(titles.strip_prefix(" > ").map_or_else(|| titles.replace(" › ", " "), str::to_owned).trim_start())
        };
        exact(id).or_else(without_file).or_else(|| wholes(id).find_map(exact)).or_else(|| exact(&data_set(id)?))
    }

    /// The test whose failure this is.
    pub fn of_record(&self, record: &Record) -> Option<&'a TestOutcome> {
        self.get(record.test_id()?)
    }

    /// One for each id, in the order of the ids.
    pub fn iter(&self) -> impl Iterator<Item = &'a TestOutcome> {
        self.0.values().copied()
    }
}

/// The file that an id names: `a.py::test`, `a.test.js > test`, or `web › a.test.js › test` with a project first.
pub fn file_in_id(id: &str) -> Option<&str> {
    const EXTENSIONS: [&str; 12] = ["py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "vue", "rst", "txt"];
    let mark_at = |at: usize| Some((at, ["::", " > ", " › "].into_iter().find(|mark| id[at..].starts_with(mark))?));
    let (at, separator) = memchr::memchr2_iter(b':', b' ', id.as_bytes()).find_map(mark_at)?;
    let is_file = |part: &&str| part.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension));
    let second = || Some(id[at + separator.len()..].split_once(separator)?.0);
    Some(&id[..at]).filter(is_file).or_else(|| second().filter(is_file))
}

/// What the id would be without the values of a Python subtest or a PHPUnit data set, the longest first. Values may
/// differ from run to run, so only the whole has an outcome.
fn wholes(id: &str) -> impl Iterator<Item = &str> {
    let is_unittest = |whole: &str| {
        whole.split_once(" (").is_some_and(|(name, rest)| {
            !name.contains(' ') && !rest.contains(' ') && rest.contains('.') && rest.ends_with(')')
        })
    };
    let starts_values = |at: &usize| [" (", " ["].iter().any(|start| id[*at..].starts_with(start));
    let wholes = id.rmatch_indices(' ').map(|(at, _)| at).filter(starts_values).map(|at| &id[..at]);
    wholes.filter(move |whole| whole.contains(".py::") || whole.contains(" with data set ") || is_unittest(whole))
}

/// Later versions of PHPUnit head a failure `T::test#0 with data (1)` or `T::test@name with data (1)`.
fn data_set(id: &str) -> Option<String> {
    let (named, _) = id.split_once(" with data (")?;
    let (test, set) = named.split_at(named.find(['#', '@'])?);
    Some(match set.strip_prefix('@') {
        Some(name) => format!("{test} with data set \"{name}\""),
        None => format!("{test} with data set {set}"),
    })
}

/// What stands for an id whose line would not fit one write.
fn shortened(id: &str) -> Option<String> {
    // JSON may spend six bytes on one.
    const ALWAYS_FITS: usize = 600;
    const ROOM: usize = 4000;
    let is_too_long = id.len() > ALWAYS_FITS && serde_json::to_string(id).is_ok_and(|json| json.len() > ROOM);
    is_too_long.then(|| format!("{} {}", text::cut(id, ALWAYS_FITS), hash::hex(hash::of_parts([id]))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_finds_its_test_and_no_other() {
        let long = "t.py::a[".to_owned() + &"x".repeat(9000);
        let ids = ["t.py::a", "test_a (t.T.test_a)", "T::testA with data set #0", "cart > adds", "cart adds", &long];
        let outcomes = ids.map(|id| TestOutcome::new(id, Outcome::Passed));
        for (id, at) in [
            ("t.py::a [why] (i=2)", Some(0)),
            ("test_a (t.T.test_a) (i=2)", Some(1)),
            ("T::testA with data set #0 (1, 'a (b')", Some(2)),
            ("T::testA#0 with data (1)", Some(2)),
            ("a.test.js > cart > adds", Some(3)),
            (&long, Some(5)),
            (&format!("{long}y"), None),
            ("t.py::a[1]", None),
            ("cart adds (twice)", None),
            ("shop > cart > adds", None),
        ] {
            assert_eq!(Tests::of(&outcomes).get(id), at.map(|at: usize| &outcomes[at]), "{id}");
        }
        assert!(outcomes[5].test.len() < 1000);
    }

    #[test]
    fn the_worst_stands_for_a_shared_id() {
        let outcomes = [Outcome::Passed, Outcome::Failed, Outcome::Skipped].map(|it| TestOutcome::new("a", it));
        assert_eq!(Tests::of(&outcomes).iter().collect::<Vec<_>>(), [&outcomes[1]]);
    }

    #[test]
    fn files_in_ids() {
        for id in ["t/a.ts::A::b", "t/a.ts > b::c", "web › t/a.ts › b > c"] {
            assert_eq!(file_in_id(id), Some("t/a.ts"), "{id}");
        }
        for id in ["tests::adds", "loads > a.js", "v1.2 > adds", "TestA"] {
            assert_eq!(file_in_id(id), None, "{id}");
        }
    }
}

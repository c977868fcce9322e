//! What `rebank --tests` printed.

use common::Record;
use common::outcome::{Outcome, TestOutcome, Tests};
use common::stream::{self, Item};

use crate::support::{Project, Run};

pub struct Told {
    pub run: Run,
    pub records: Vec<Record>,
    pub tests: Vec<TestOutcome>,
}

impl Told {
    pub fn by(project: &Project, script: &str) -> Told {
        let run = project.sh(script);
        let (mut records, mut tests) = (Vec::new(), Vec::new());
        stream::read_items(run.stdout.as_bytes(), "stdout", |item| match item {
            Item::Record(record) => records.push(record),
            Item::Test(test) => tests.push(test),
            _ => {}
        });
        Told { run, records, tests }
    }

    /// Each test as its id, led by `+` if it passed, `!` if it failed and `~` if it was skipped.
    pub fn marked(&self) -> Vec<String> {
        let mark = |outcome| match outcome {
            Outcome::Passed => '+',
            Outcome::Failed => '!',
            _ => '~',
        };
        let mut marked: Vec<_> = self.tests.iter().map(|test| format!("{}{}", mark(test.outcome), test.test)).collect();
        marked.sort();
        marked
    }
}

/// Each script tells just these outcomes, and its records are those of the tests that failed.
#[track_caller]
pub fn check(project: &Project, scripts: &[&str], expected: &[&str]) {
    let mut expected = expected.to_vec();
    expected.sort_unstable();
    for script in scripts {
        let told = Told::by(project, script);
        let context = format!("`{script}`\n{}", told.run.transcript());
        assert_eq!(told.marked(), expected, "{context}");
        let tests = Tests::of(&told.tests);
        let errors = told.records.iter().filter(|record| record.is_error());
        let mut blamed: Vec<_> = errors.map(|record| tests.of_record(record)).collect();
        blamed.sort_by_key(|test| test.map(|test| &test.test));
        blamed.dedup();
        let failed: Vec<_> = tests.iter().filter(|test| test.outcome == Outcome::Failed).map(Some).collect();
        assert_eq!(blamed, failed, "{context}");
        assert_eq!(told.run.code, i32::from(!failed.is_empty()), "{context}");
    }
}

//! `--state`: passes records on, and holds a pass back until each test that has been seen to fail is seen to pass.

use std::collections::BTreeMap;
use std::path::Path;

use common::outcome::{Outcome, TestOutcome};
use common::output::{self, Output};
use common::state::{Format, StateFile};
use common::stream::{self, Item};
use common::{Exit, Record, input};
use serde::{Deserialize, Serialize};
use tamper::Allowance;

use crate::ran::Ran;
use crate::verdict;

const NAME: &str = "gate-tests";

/// A stored format: a later release may add keys with defaults.
#[derive(Default, PartialEq, Clone, Serialize, Deserialize)]
struct Owed {
    /// The tests that failed and have not passed since, each with its file if that is known.
    failing: BTreeMap<String, Option<String>>,
}

impl Format for Owed {
    const NAME: &'static str = NAME;
    const VERSION: u32 = 1;
}

pub fn reset(state: &Path) -> Result<Exit, String> {
    StateFile::lock(state)?.reset::<Owed>().map(|()| Exit::Pass)
}

pub fn run(state: &Path, allow: &[Allowance], output: &mut Output) -> Result<Exit, String> {
    let (mut errors, mut outcomes) = (Vec::new(), Vec::<TestOutcome>::new());
    stream::read_items(input::stdin(NAME), "stdin", |item| match item {
        Item::Record(record) => {
            output.record(&record);
            errors.extend(record.is_error().then_some(record));
        }
        Item::Test(test) => outcomes.push(test),
        _ => {}
    });
    let ran = Ran::new(&errors, Some(&outcomes[..]).filter(|told| !told.is_empty()), None, &[]);
    if !ran.has_outcomes && ran.failed().next().is_some() {
        output::warn(NAME, "tests failed, and no outcomes came, so they cannot be followed; give rebank --tests");
    }
    let file = StateFile::lock(state)?;
    let mut owed: Owed = file.load()?.unwrap_or_default();
    owed.enter(&ran);
    file.save(&owed)?;
    let way_out = format!(", or `{NAME} --state {} --reset` forgets it", state.display());
    let owed = owed.failing.iter().filter(|_| ran.passed());
    let not_run = owed.filter_map(|(id, file)| verdict::not_run(id, file.as_deref(), &ran));
    let not_run = not_run.map(|finding| Record { message: finding.message + &way_out, ..finding });
    for finding in not_run.filter_map(|finding| tamper::leveled(allow, finding)) {
        output.record(&finding);
        errors.push(finding);
    }
    Ok(Exit::for_records(&errors))
}

impl Owed {
    fn enter(&mut self, ran: &Ran) {
        // One that fails in a stream with no error was excused further up, as by a baseline.
        self.failing.retain(|id, _| ran.tests.get(id).is_none_or(|test| test.outcome == Outcome::Skipped));
        for (id, test) in ran.failed().filter(|(_, test)| !test.is_hearsay) {
            let file = test.file.clone().or_else(|| ran.error_of(test)?.file.clone());
            self.failing.insert(id.to_owned(), file);
        }
    }
}

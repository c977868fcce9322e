//! The TRX files of `dotnet test`. A test's class is in its definition, which may come after its result.
//!
//! ```text
//! <UnitTestResult testId="7a" testName="Adds" outcome="Failed">
//!   <Output><ErrorInfo><Message>3 is not 2</Message><StackTrace>TRACE</StackTrace></ErrorInfo></Output>
//! </UnitTestResult>
//! <UnitTest id="7a"><TestMethod className="Shop.CartTests" name="Adds"/></UnitTest>
//! <ResultSummary outcome="Failed"><RunInfos><RunInfo outcome="Error"><Text>…
//! ```

use std::collections::HashMap;

use common::outcome::Outcome;
use common::{Record, Severity, code, text};

use super::tag::{Elements, Tag, is_counted};
use crate::item::{Item, Sink, Test};
use crate::syntax::Held;

const LONGEST_MESSAGE: usize = 2000;

#[derive(Default)]
pub struct Trx {
    /// The results that are open, with their tests' ids. One that holds others only sums them up.
    open: Vec<(String, Test)>,
    results: Held<(String, Test)>,
    /// The id of the present definition.
    defined: String,
    classes: Held<(String, String)>,
    has_failed: bool,
    /// What the run said of itself.
    remarks: String,
}

impl Elements for Trx {
    fn open(&mut self, name: &str, tag: &Tag, _sink: Sink) -> Result<(), String> {
        match name {
            "UnitTestResult" => {
                let [id, name, outcome] = tag.values(["testId", "testName", "outcome"])?;
                self.open.iter_mut().for_each(|(_, test)| test.is_parent = true);
                self.open.push((id.into_owned(), Test::new(name, outcome_of(&outcome))));
            }
            "UnitTest" => [self.defined] = tag.values(["id"])?.map(String::from),
            "TestMethod" => {
                // Older files add the assembly after a comma.
                let [class] = tag.values(["className"])?;
                let class = class.split(',').next().unwrap_or_default().to_owned();
                let bytes = self.defined.len() + class.len();
                self.classes.push((std::mem::take(&mut self.defined), class), bytes)?;
            }
            "ResultSummary" => self.has_failed |= outcome_of(&tag.values(["outcome"])?[0]) == Outcome::Failed,
            "Counters" => {
                let totals = tag.values(["failed", "error", "timeout", "aborted"])?;
                self.has_failed |= totals.iter().any(|total| is_counted(total));
            }
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, parent: &str, text: &str) {
        let kept = match (parent, self.open.last_mut()) {
            ("StackTrace", Some((_, test))) => return test.add_to_trace(text),
            ("Message", Some((_, test))) => &mut test.message,
            ("Text", None) => &mut self.remarks,
            _ => return,
        };
        kept.push_str(&text[..text.floor_char_boundary(LONGEST_MESSAGE.saturating_sub(kept.len()))]);
    }

    fn close(&mut self, name: &str, sink: Sink) -> Result<(), String> {
        match name {
            "UnitTestResult" => {
                let Some((id, test)) = self.open.pop() else { return Ok(()) };
                self.has_failed |= test.outcome == Outcome::Failed;
                let bytes = id.len() + test.name.len() + test.message.len() + test.trace.len();
                if !test.is_parent {
                    self.results.push((id, test), bytes)?;
                }
            }
            "Text" => self.text("Text", "\n"),
            "TestRun" => self.report(sink),
            _ => {}
        }
        Ok(())
    }
}

impl Trx {
    fn report(&mut self, sink: Sink) {
        let classes: HashMap<_, _> = self.classes.entries().iter().map(|(id, class)| (id, class)).collect();
        for (id, mut test) in self.results.take() {
            test.group = classes.get(&id).map(|class| class.to_string()).unwrap_or_default();
            sink(Item::Test(&test));
        }
        if self.has_failed {
            let message = format!("the TRX report says that the run failed: {}", text::one_line(self.remarks.trim()));
            let message = message.trim_end_matches([':', ' ']);
            sink(Item::Failed(Record::new(Severity::Error, code::CHECK_FAILED, message)));
        }
        sink(Item::AllTests);
    }
}

fn outcome_of(word: &str) -> Outcome {
    match word {
        "Passed" | "PassedButRunAborted" | "Completed" | "Warning" => Outcome::Passed,
        "NotExecuted" | "Inconclusive" | "Pending" | "NotRunnable" => Outcome::Skipped,
        _ => Outcome::Failed,
    }
}

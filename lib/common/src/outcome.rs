//! A test's outcome, as one line of JSON among the records:
//!
//! ```json
//! {"test":"tests/test_cart.py::test_total","outcome":"passed"}
//! ```

use serde::{Deserialize, Serialize};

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
}

impl TestOutcome {
    pub fn new(test: impl Into<String>, outcome: Outcome) -> TestOutcome {
        TestOutcome { test: test.into(), outcome }
    }
}

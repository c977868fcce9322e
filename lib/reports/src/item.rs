//! What a report says.

use common::Record;
use common::outcome::Outcome;

pub type Sink<'s> = &'s mut dyn FnMut(Item);

#[non_exhaustive]
pub enum Item<'a> {
    /// A report in this format has begun.
    Start(&'static str),
    /// What the report calls the runner or the run that its tests come from: `pytest`, `Mocha Tests`, `go`.
    Runner(&'a str),
    Test(&'a Test),
    /// Its file is as printed.
    Finding(Record),
    /// The report's own verdict. It is a record only if no error in the report explains it.
    Failed(Record),
    /// The report has named every test of a run.
    AllTests,
    /// The report counts a run's tests, and names only those that failed.
    Count {
        ran: u64,
        skipped: u64,
    },
    /// A tool's usual output, from a report that only wraps it. Sources that have different names may interleave; the
    /// one without a name is the stream around the report.
    Text {
        source: &'a str,
        text: &'a str,
    },
    End,
    /// The report cannot be read to its end, for this reason.
    Fault(&'a str),
}

/// A text is empty where the report does not give it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Test {
    pub name: String,
    /// Its class, module, package or suite.
    pub group: String,
    /// Where it is declared.
    pub file: String,
    pub line: Option<u32>,
    pub outcome: Outcome,
    /// It stands for a file or a suite whose tests could not run.
    pub is_load_failure: bool,
    /// It failed only because a subtest did.
    pub is_parent: bool,
    /// The type of what was thrown.
    pub kind: String,
    pub message: String,
    pub trace: String,
}

impl Test {
    pub fn new(name: impl Into<String>, outcome: Outcome) -> Test {
        Test {
            name: name.into(),
            group: String::new(),
            file: String::new(),
            line: None,
            outcome,
            is_load_failure: false,
            is_parent: false,
            kind: String::new(),
            message: String::new(),
            trace: String::new(),
        }
    }

    /// Its group, unless its name says that already.
    pub fn group_beyond_name(&self) -> &str {
        let is_repeated =
            self.name.strip_prefix(&self.group).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
        if is_repeated { "" } else { &self.group }
    }

    /// Both ends of a long trace stay, since languages differ in where the innermost frame is.
    pub(crate) fn add_to_trace(&mut self, text: &str) {
        const KEPT_AT_EACH_END: usize = 64 * 1024;
        let trace = &mut self.trace;
        trace.push_str(text);
        if trace.len() > 4 * KEPT_AT_EACH_END {
            let end = trace.floor_char_boundary(trace.len() - KEPT_AT_EACH_END);
            trace.replace_range(trace.floor_char_boundary(KEPT_AT_EACH_END)..end, "\n");
        }
    }
}

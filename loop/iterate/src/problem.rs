//! Why a step of the loop did not happen.

use common::Exit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// It could not be judged or done: bad input, a damaged journal, a full disk.
    Trouble(String),
    /// The work is not done.
    NotDone(String),
    /// Only a human can let the loop go on.
    NeedsHuman(String),
    /// A signal or a cancellation came first, and nothing was recorded.
    Interrupted,
}

impl Problem {
    pub fn exit(&self) -> Exit {
        match self {
            Problem::NotDone(_) => Exit::Findings,
            Problem::NeedsHuman(_) => Exit::Human,
            Problem::Trouble(_) | Problem::Interrupted => Exit::Trouble,
        }
    }
}

impl From<String> for Problem {
    fn from(problem: String) -> Problem {
        Problem::Trouble(problem)
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Problem::Trouble(text) | Problem::NotDone(text) | Problem::NeedsHuman(text) => f.write_str(text),
            Problem::Interrupted => f.write_str("interrupted"),
        }
    }
}

//! What a compiler says of a code block.

#[derive(Clone)]
pub enum Outcome {
    Parses,
    /// `line` counts from the opening fence, or from the top of a reading.
    Broken {
        line: usize,
        message: String,
    },
    /// The compiler could not judge.
    Unknown(String),
}

impl Outcome {
    /// Of two errors, the later is the real one: the other reading failed on something that this one allows.
    pub(super) fn or(self, other: Outcome) -> Outcome {
        let rank = |outcome: &Outcome| match outcome {
            Outcome::Broken { line, .. } => (0, *line),
            Outcome::Unknown(_) => (1, 0),
            Outcome::Parses => (2, 0),
        };
        if rank(&other) > rank(&self) { other } else { self }
    }
}

//! What a call cost.

use std::ops::Add;

/// `None` where the agent does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Usage {
    /// In dollars.
    pub cost: Option<f64>,
    /// All that were read and written, cached ones too.
    pub tokens: Option<u64>,
}

/// A conversation that a later call can carry on. It then reports its cost from its beginning.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    pub id: String,
    /// Whether its tokens are counted from the beginning too.
    pub carries_tokens: bool,
}

impl Usage {
    /// A negative sum would give money back to the budget.
    pub(crate) fn new(cost: Option<f64>, tokens: Option<u64>) -> Usage {
        Usage { cost: cost.filter(|cost| cost.is_finite() && *cost >= 0.0), tokens }
    }
}

impl Add for Usage {
    type Output = Usage;

    fn add(self, more: Usage) -> Usage {
        Usage {
            cost: self.cost.into_iter().chain(more.cost).reduce(|a, b| (a + b).min(f64::MAX)),
            tokens: self.tokens.into_iter().chain(more.tokens).reduce(u64::saturating_add),
        }
    }
}

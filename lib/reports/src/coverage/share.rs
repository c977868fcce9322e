//! What every reader of a coverage report gives.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Lines,
    Branches,
    Functions,
    Statements,
}

impl Scope {
    pub fn as_str(self) -> &'static str {
        match self {
            Scope::Lines => "lines",
            Scope::Branches => "branches",
            Scope::Functions => "functions",
            Scope::Statements => "statements",
        }
    }
}

/// How much of one scope is covered. The numbers are fractions where a report gives only a rate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Share {
    pub covered: f64,
    pub total: f64,
}

impl Share {
    pub fn count(&mut self, is_covered: bool) {
        self.covered += f64::from(u8::from(is_covered));
        self.total += 1.0;
    }
}

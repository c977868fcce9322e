//! What `backoff` prints, and what it remembers.

use common::Exit;
use common::state::Format;
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub route: Route,
    /// The retries granted since the last progress, this one included.
    pub count: u32,
    pub max_retries: u32,
    pub last_error: Option<String>,
    #[serde(serialize_with = "whole_if_possible")]
    pub backoff_seconds: f64,
    pub needs_human: bool,
    pub reason: String,
    /// The failed attempts since the loop began.
    pub attempts: u32,
    /// With `fix_syntax`: how sure a fixer should be of its patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence_floor: Option<f64>,
    /// With `escalate`: when the human was first called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escalated_at: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    Done,
    Fix,
    FixSyntax,
    Retry,
    Escalate,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The retries granted since the last progress.
    pub count: u32,
    /// The failed attempts since the loop began.
    pub attempts: u32,
    /// Stands until the state is reset. Its key is required, so that a file which lost it counts as damaged.
    #[serde(deserialize_with = "Option::deserialize")]
    pub escalation: Option<Escalation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Escalation {
    pub reason: String,
    pub count: u32,
    pub last_error: Option<String>,
    /// Such as `2026-01-25T10:15:07Z`.
    pub at: String,
}

impl Decision {
    pub fn exit(&self) -> Exit {
        match self.route {
            Route::Done => Exit::Pass,
            Route::Fix | Route::FixSyntax | Route::Retry => Exit::Findings,
            Route::Escalate => Exit::Human,
        }
    }
}

impl Route {
    pub fn as_str(self) -> &'static str {
        match self {
            Route::Done => "done",
            Route::Fix => "fix",
            Route::FixSyntax => "fix_syntax",
            Route::Retry => "retry",
            Route::Escalate => "escalate",
        }
    }
}

impl Format for State {
    const NAME: &'static str = "backoff";
    const VERSION: u32 = 1;
}

/// `4`, not `4.0`, which a shell's arithmetic would refuse.
fn whole_if_possible<S: Serializer>(seconds: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let whole = *seconds as u64;
    if whole as f64 == *seconds { serializer.serialize_u64(whole) } else { serializer.serialize_f64(*seconds) }
}

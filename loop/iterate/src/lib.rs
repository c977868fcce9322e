//! The loop: its rules, its journal, the runner and the hooks. [`Loop`] is the one engine that they all drive.

mod cause;
mod commands;
pub mod config;
mod engine;
mod hook;
mod journal;
mod judge;
mod problem;
mod promise;
mod remarks;
mod report;
pub mod results;
mod rules;
mod runner;
mod said;
mod state;

pub use commands::COMMANDS;
pub use engine::{Loop, Opening, Standing};
#[doc(hidden)]
pub use hook::rehearse as rehearse_hook;
pub use journal::{Driver, Occasion, RuleResult, Validation, Verdict};
pub use problem::Problem;
pub use promise::Declared;
pub use rules::Control;
pub use state::{Row, State, Status};

//! What a loop runs by: `backpressure.json`, the flags that are laid over it, and the `Settings` frozen from them.

mod agents;
mod command;
pub(crate) mod detect;
mod file;
pub(crate) mod flags;
pub(crate) mod night;
mod proof;
mod rule;
mod settings;
mod texts;
mod watched;

pub use agents::Agents;
pub use command::CommandCheck;
pub use file::{Config, ConfigFile, FILE_NAME, PhaseConfig, explain};
pub use night::Night;
pub use proof::Proof;
pub use reports::coverage::{CoverageFormat, Scope};
pub use rule::{Check, CoverageCheck, FilesCheck, PatternCheck, Rule};
pub use settings::{Phase, Runner, Settings};

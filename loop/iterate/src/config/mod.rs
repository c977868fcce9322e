//! What a loop runs by: `backpressure.json`, the flags that are laid over it, and the `Settings` frozen from them.

pub(crate) mod detect;
mod file;
pub(crate) mod flags;
mod proof;
mod rule;
mod settings;
mod watched;

pub use file::{Config, ConfigFile, FILE_NAME, PhaseConfig, explain};
pub use proof::Proof;
pub use rule::{Check, CommandCheck, CoverageCheck, CoverageFormat, FilesCheck, PatternCheck, Rule, Scope};
pub use settings::{Phase, Runner, Settings};

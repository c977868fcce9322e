//! Compares an attempt's errors with those of earlier attempts: which are fixed, which are new, which are only hidden,
//! and whether the loop is getting closer. Only [`History::attempt`] and the baselines look at the project's files; the
//! rest is pure.

mod attempt;
mod baseline;
mod command;
mod diff;
mod figure;
mod hidden;
mod history;
mod identity;
mod outline;
mod pager;
mod renames;
mod report;
mod saved;
mod sifting;
mod spot;
mod stem;
mod summary;
mod twins;
mod wording;

pub use attempt::Attempt;
pub use baseline::{Baseline, Sifted, subtract_baseline};
pub use command::TOOL;
pub use hidden::HIDDEN;
pub use history::{Comparison, History};
pub use identity::identity;
pub use report::{Report, Severities, Trend};
pub use saved::SavedBaseline;

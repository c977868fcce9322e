//! Compares an attempt's errors with those of earlier attempts: which are fixed, which are new, which are only hidden,
//! and whether the loop is getting closer. Only [`History::attempt`] and [`subtract_baseline`] look at the project's
//! files; the rest is pure.

mod attempt;
mod baseline;
mod command;
mod diff;
mod history;
mod identity;
mod pager;
mod renames;
mod report;
mod summary;

pub use attempt::Attempt;
pub use baseline::subtract_baseline;
pub use command::TOOL;
pub use history::{Comparison, History};
pub use identity::identity;
pub use report::{Report, Severities, Trend};

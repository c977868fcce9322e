//! `rebank --tests`, with each real runner.

mod asking;
mod failures;
mod runners;
mod statuses;
mod told;

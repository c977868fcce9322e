//! Decides from a delta report whether to fix, retry, stop or call a human. [`decide`] is pure: the time and the
//! chance for jitter come in as arguments, and sleeping is the caller's business.

mod command;
mod decision;
mod policy;
mod reports;
mod rules;

pub use command::TOOL;
pub use decision::{Decision, Escalation, Route, State};
pub use policy::{POLICY_FLAGS, Policy};
pub use rules::{Circumstances, decide};

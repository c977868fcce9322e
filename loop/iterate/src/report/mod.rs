//! A loop's state as text, for the agent and for a person. Nothing here changes a loop.

pub mod backlog;
pub mod feedback;
pub mod handover;
pub mod history;
pub mod morning;
pub mod task;

//! One turn of an agent's command: the prompt goes in, and its output is shown, kept and read.

pub mod launch;
pub mod outage;
pub mod reply;
mod reset;
mod screen;
mod turn;

pub use turn::{Spoken, take_turn};

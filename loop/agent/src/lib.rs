//! One call of an agent's command: the prompt goes in, and its output is shown, kept and read.

mod conversation;
mod event;
mod heard;
pub mod launch;
mod lines;
mod listener;
mod notice;
pub mod outage;
pub mod preset;
mod readers;
mod reply;
mod reset;
mod screen;
mod thoughts;
mod trouble;
mod turn;
mod usage;

pub use listener::Listener;
pub use readers::is_agents_own_file;
pub use reply::{Circumstances, Reply};
pub use thoughts::without_thoughts;
pub use trouble::{Kind, Reset, Trouble};
pub use turn::{Limits, Spoken, take_turn};
pub use usage::{Session, Usage};

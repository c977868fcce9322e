//! Writes records as short text for an agent or a person, in CI formats, or into an envelope. In every form a message
//! stays text: it can neither drive a terminal nor give a CI runner a command.

mod causes;
mod command;
mod envelope;
mod excerpt;
mod formats;
mod inert;
mod layout;
mod sources;
mod wording;

pub use command::TOOL;
pub use envelope::envelope;
pub use layout::{TextOptions, text};

//! What any agent does, in one set of words. Each reader turns its agent's lines into these.

use crate::trouble::Failure;
use crate::usage::{Session, Usage};

#[derive(Debug)]
pub enum Event {
    /// A whole message of the main agent.
    Says(String),
    /// More of a message that comes in pieces.
    GoesOn(String),
    /// What has been said so far is not the last message.
    Continues,
    /// A call of a tool, with the command or the file that it is about.
    Uses {
        id: String,
        tool: String,
        subject: String,
    },
    /// The call with this id was not permitted.
    RefusedCall(String),
    /// This was not permitted.
    Refused(String),
    Fails(Failure),
    /// Its service has answered, so earlier errors were passing ones.
    Recovers,
    /// When a limit that refuses it lifts, in seconds since 1970.
    Resets(u64),
    /// Adds to the bill.
    Spends(Usage),
    /// One message's tokens, which stand in until a total comes. A message may be reported several times.
    Counts {
        message: String,
        tokens: u64,
    },
    /// The session's bill so far.
    Totals(Session, Usage),
    /// The closing event, with its own copy of the reply if it has one.
    Ends(String),
    /// The same, where that copy is all its messages with nothing between them.
    EndsJoined(String),
    /// Only for the person watching.
    Remarks(String),
}

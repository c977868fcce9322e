//! What a command that fails may have kept from view. While every error counts that does not matter, since the command
//! must pass in the end. Once a baseline excuses its errors, what they hide would pass unseen.

mod apart;
mod halts;
mod listener;
mod order;
mod shown;
mod unread;

pub use apart::{Part, apart};
pub use listener::{Heard, Listener};
pub use shown::Shown;
pub use unread::Alarms;

/// What a failed run did not show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hidden {
    /// Why it did not run all its checks, or cannot tell us of one, and the remedy.
    pub cause: Option<String>,
    /// Whether a program that we do not know had a part in its output, so that a failure may have gone unread.
    pub may_be_unread: bool,
}

impl Hidden {
    pub fn of(shown: &Shown, heard: &Heard) -> Hidden {
        if shown.errors().next().is_none() {
            return Hidden::default();
        }
        let order = order::Order::of(shown);
        let cause = halts::cause(shown, heard.halt, &order.blamed()).or_else(|| order.cause());
        Hidden { cause, may_be_unread: order.has_a_stranger() }
    }
}

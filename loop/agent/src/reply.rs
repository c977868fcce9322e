//! What a call came to, from all that it printed and how it ended. A call has failed if it exits other than 0, or if its
//! reader found an error; one that ran out of time has not.

use common::child::Ending;

use crate::conversation::{Conversation, Message};
use crate::notice;
use crate::readers::gemini;
use crate::thoughts::without_thoughts;
use crate::trouble::{Kind, Trouble};
use crate::usage::{Session, Usage};

/// A shell's: cannot run, not found.
const CANNOT_RUN: [i32; 2] = [126, 127];
/// gemini's, before it prints any event: not logged in; then bad input, bad settings and an untrusted folder.
const NO_LOGIN: i32 = 41;
const WILL_NOT_BEGIN: [i32; 3] = [42, 52, 55];
/// gemini exits with the HTTP status, of which an exit status holds this much.
const TOO_MANY_REQUESTS: i32 = 429 % 256;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// The agent's last message. Empty if there is none.
    pub text: String,
    /// Earlier messages are in the text too, with nothing to mark their ends.
    pub is_joined: bool,
    /// It covers the whole of `session` so far.
    pub usage: Usage,
    pub session: Option<Session>,
    pub trouble: Option<Trouble>,
}

pub struct Circumstances<'a> {
    pub ending: Ending,
    /// Some agents echo it, and it may speak of quotas or logins.
    pub prompt: &'a str,
    /// In seconds since 1970.
    pub now: u64,
}

/// All that a call printed.
pub struct Output<'a> {
    pub conversation: &'a Conversation,
    pub last_message: Message,
    /// The lines of stdout that are no events.
    pub words: &'a str,
    pub stderr: &'a str,
    pub is_structured: bool,
}

impl Reply {
    /// Whether the call failed. A refusal is no failure.
    pub fn failure(&self) -> Option<&Trouble> {
        self.trouble.as_ref().filter(|trouble| trouble.kind != Kind::Denied)
    }

    pub(crate) fn of(output: &Output, circumstances: &Circumstances) -> Reply {
        let conversation = output.conversation;
        let refused = (!conversation.refusals.is_empty()).then(|| conversation.refusals.join("; "));
        Reply {
            text: without_thoughts(&output.last_message.text).trim().to_owned(),
            is_joined: output.last_message.is_joined,
            usage: conversation.usage(),
            session: conversation.session(),
            trouble: failure(output, circumstances).or_else(|| refused.map(|calls| Trouble::new(Kind::Denied, &calls))),
        }
    }
}

fn failure(output: &Output, &Circumstances { ending, prompt, now }: &Circumstances) -> Option<Trouble> {
    let is_silent = !output.is_structured && output.words.trim().is_empty();
    let status = match ending {
        Ending::Exited(status) => Some(status),
        Ending::Signalled(_) => None,
        Ending::TimedOut(_) | Ending::Interrupted => return None,
    };
    let on_stderr = || gemini::fatal_error(output.stderr).filter(|_| is_silent && status != Some(0));
    let reported = output.conversation.failure.clone().or_else(on_stderr);
    if reported.is_none() && status == Some(0) {
        return None;
    }
    let (failure, context) = match reported.filter(|failure| !failure.message.is_empty()) {
        Some(failure) => (failure, String::new()),
        None => notice::find(output.words, output.stderr, prompt, ending),
    };
    let own_status = status.filter(|_| !output.is_structured);
    let by_status = match status {
        _ if own_status == Some(NO_LOGIN) => Some(Kind::Login),
        Some(TOO_MANY_REQUESTS) => Some(Kind::Outage),
        _ => None,
    };
    let mut trouble = Trouble::of(&failure.of_kind(by_status), output.conversation.resets, &context, now);
    trouble.is_lasting |= own_status.is_some_and(|it| CANNOT_RUN.contains(&it) || WILL_NOT_BEGIN.contains(&it));
    Some(trouble)
}

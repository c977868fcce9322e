//! What a call came to, from all that it printed and how it ended. A call has failed if it exits other than 0, or if its
//! reader found an error; one that ran out of time has not.

use common::child::Ending;
use common::text;

use crate::conversation::{Conversation, Message};
use crate::readers::gemini;
use crate::thoughts::without_thoughts;
use crate::trouble::{Failure, Kind, Trouble};
use crate::usage::{Session, Usage};

/// A shell's: cannot run, not found.
const CANNOT_RUN: [i32; 2] = [126, 127];
/// gemini's, before it prints any event: not logged in; then bad input, bad settings and an untrusted folder.
const NO_LOGIN: i32 = 41;
const WILL_NOT_BEGIN: [i32; 3] = [42, 52, 55];
/// gemini exits with the HTTP status, of which an exit status holds this much.
const TOO_MANY_REQUESTS: i32 = 429 % 256;
const LINES_SEARCHED: usize = 40;
const LINES_QUOTED: usize = 3;
const LONGEST_LINE: usize = 2000;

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
    let [stdout, stderr] = [output.words, output.stderr].map(|text| last_lines(text, prompt));
    let (failure, context) = match reported.filter(|failure| !failure.message.is_empty()) {
        Some(failure) => (failure, String::new()),
        None => in_words(&stdout, &stderr, ending),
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

/// The error among plain lines, and the lines after it.
fn in_words(stdout: &[&str], stderr: &[&str], ending: Ending) -> (Failure, String) {
    // Earlier lines of stdout are the agent's own talk, which may be about any of these things.
    let (talk, noise) = (last(stdout, LINES_QUOTED), last(stderr, LINES_QUOTED));
    let lines = [stderr, talk].concat();
    if let Some(at) = lines.iter().rposition(|line| Kind::in_words(line).is_some()) {
        return (Failure::new(lines[at]), lines[at..].join(" "));
    }
    // A usage error may be followed by a page of help.
    let is_error = |line: &&&str| line.split(':').next().is_some_and(|lead| lead.to_lowercase().ends_with("error"));
    let error = stderr.iter().rfind(is_error).filter(|line| !noise.contains(line));
    let quoted = |lines: &[&str]| text::cut(&lines.join(" "), 280).into_owned();
    let words = format!("{} {}", quoted(error.map_or(noise, std::slice::from_ref)), quoted(talk));
    let message = if words.trim().is_empty() { format!("it {ending} and said nothing") } else { words };
    (Failure::new(&message), String::new())
}

/// Without blank ones, the prompt's and a stack's frames.
fn last_lines<'a>(text: &'a str, prompt: &str) -> Vec<&'a str> {
    let is_frame = |line: &&str| line.starts_with(' ') && line.trim_start().starts_with("at ");
    let lines = text.lines().rev().filter(|line| !is_frame(line)).map(str::trim).filter(|line| !line.is_empty());
    let lines = lines.take(LINES_SEARCHED).filter(|line| !prompt.contains(line));
    let mut lines: Vec<&str> = lines.map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)]).collect();
    lines.reverse();
    lines
}

fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}

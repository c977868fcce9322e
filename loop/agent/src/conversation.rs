//! What a call's events add up to: its last message, its bill, and what went wrong.

use std::collections::VecDeque;

use common::text;

use crate::event::Event;
use crate::trouble::Failure;
use crate::usage::{Session, Usage};

const CALLS_KEPT: usize = 256;
const REFUSALS_KEPT: usize = 5;
const LONGEST_CALL: usize = 200;
const LONGEST_MESSAGE: usize = 8 * 1024 * 1024;

#[derive(Default)]
pub struct Conversation {
    message: String,
    /// The agent went on working after that message, so it is not its last word.
    is_overtaken: bool,
    /// The next piece of text begins another message.
    is_whole: bool,
    /// Nothing marks where the earlier messages in it end.
    is_joined: bool,
    /// Nothing has happened since its closing event.
    pub has_ended: bool,
    pub failure: Option<Failure>,
    pub resets: Option<u64>,
    pub refusals: Vec<String>,
    /// The latest calls of tools: each id, and the call in words.
    calls: VecDeque<(String, String)>,
    bill: Bill,
}

#[derive(Default)]
pub struct Message {
    pub text: String,
    pub is_joined: bool,
}

#[derive(Default)]
struct Bill {
    settled: Usage,
    total: Option<(Session, Usage)>,
    /// The tokens of the messages since the last total, and the id and share of the last of them.
    counted: Option<(u64, String, u64)>,
}

impl Conversation {
    pub fn hear(&mut self, event: Event) {
        match event {
            Event::Says(words) if words.trim().is_empty() => {}
            Event::Says(words) => self.begin_message(words, true),
            Event::GoesOn(words) if self.is_whole || self.is_overtaken => self.begin_message(words, false),
            Event::GoesOn(words) => self.extend_message(&words),
            Event::Continues => (self.is_overtaken, self.has_ended) = (true, false),
            Event::Uses { id, tool, subject } => self.note_call(id, &tool, &subject),
            Event::RefusedCall(id) => self.note_refusal(self.call(&id).unwrap_or("a tool").to_owned()),
            Event::Refused(call) => self.note_refusal(brief(&call)),
            Event::Fails(failure) => self.failure = Some(failure.after(self.failure.take())),
            Event::Recovers => (self.failure, self.resets) = (None, None),
            Event::Resets(at) => self.resets = Some(at),
            Event::Spends(usage) => self.bill.settled = self.bill.settled + usage,
            Event::Counts { message, tokens } => self.bill.count(message, tokens),
            Event::Totals(session, usage) => self.bill.take_total(session, usage),
            Event::Ends(copy) => self.end(copy, false),
            Event::EndsJoined(copy) => self.end(copy, true),
            Event::Remarks(_) => {}
        }
    }

    pub fn last_message(&self) -> Message {
        let stands = !self.is_overtaken && self.failure.is_none();
        if stands { Message { text: self.message.clone(), is_joined: self.is_joined } } else { Message::default() }
    }

    /// Whether a closing event's copy of the reply says something that the messages did not.
    pub fn is_news(&self, copy: &str) -> bool {
        let (copy, message) = (copy.trim(), self.message.trim());
        !copy.is_empty() && (message.is_empty() || !copy.ends_with(message))
    }

    /// Some agents report a call when it starts and again when it ends, which may be after their last message.
    pub fn knows_call(&self, id: &str, tool: &str, subject: &str) -> bool {
        !id.is_empty() && self.call(id) == Some(&brief(&format!("{tool} {subject}")))
    }

    /// The call with this id, in words.
    pub fn call(&self, id: &str) -> Option<&str> {
        self.calls.iter().rfind(|(known, _)| known == id).map(|(_, call)| call.as_str())
    }

    pub fn usage(&self) -> Usage {
        let Bill { settled, total, counted } = &self.bill;
        let counted = Usage::new(None, counted.as_ref().map(|(sum, ..)| *sum));
        *settled + total.as_ref().map(|(_, usage)| *usage).unwrap_or_default() + counted
    }

    pub fn session(&self) -> Option<Session> {
        self.bill.total.as_ref().map(|(session, _)| session.clone()).filter(|session| !session.id.is_empty())
    }

    fn begin_message(&mut self, words: String, is_whole: bool) {
        (self.message, self.is_whole) = (words, is_whole);
        (self.is_overtaken, self.is_joined, self.has_ended) = (false, false, false);
    }

    fn extend_message(&mut self, words: &str) {
        self.message += words;
        if self.message.len() > 2 * LONGEST_MESSAGE {
            self.message = text::tail(&self.message, LONGEST_MESSAGE).to_owned();
        }
    }

    fn end(&mut self, copy: String, is_joined: bool) {
        if self.is_news(&copy) {
            self.begin_message(copy, true);
            self.is_joined = is_joined;
        }
        (self.is_whole, self.has_ended) = (true, true);
    }

    fn note_call(&mut self, id: String, tool: &str, subject: &str) {
        if self.knows_call(&id, tool, subject) {
            return;
        }
        // Agents tick their own list of things to do after they have summed up.
        let is_work = !tool.to_ascii_lowercase().contains("todo") && tool != "task_complete";
        self.is_overtaken |= is_work;
        (self.is_whole, self.has_ended) = (true, false);
        if self.calls.len() == CALLS_KEPT {
            self.calls.pop_front();
        }
        self.calls.push_back((id, brief(&format!("{tool} {subject}"))));
    }

    fn note_refusal(&mut self, call: String) {
        self.refusals.retain(|known| *known != call);
        self.refusals.drain(..self.refusals.len().saturating_sub(REFUSALS_KEPT - 1));
        self.refusals.push(call);
    }
}

impl Bill {
    fn count(&mut self, message: String, tokens: u64) {
        let before = match self.counted.take() {
            Some((sum, last, share)) if last == message && !message.is_empty() => sum.saturating_sub(share),
            Some((sum, ..)) => sum,
            None => 0,
        };
        self.counted = Some((before.saturating_add(tokens), message, tokens));
    }

    fn take_total(&mut self, session: Session, mut usage: Usage) {
        if usage.tokens.is_some() {
            self.counted = None;
        }
        match self.total.take() {
            // A result after a crash may be all zeros.
            Some((known, so_far)) if known.id == session.id => {
                usage.cost = usage.cost.into_iter().chain(so_far.cost).reduce(f64::max);
                usage.tokens = usage.tokens.max(so_far.tokens);
            }
            Some((_, other)) => self.settled = self.settled + other,
            None => {}
        }
        self.total = Some((session, usage));
    }
}

pub fn brief(call: &str) -> String {
    text::cut(&text::one_line(call.trim()), LONGEST_CALL).into_owned()
}

//! What is kept of an agent's lines, in bounded memory: its events as they add up, and the end of its plain words.

use common::child::{Ending, Stream};
use common::text;

use crate::conversation::{Conversation, Message};
use crate::lines::{self, Line, Sorter};
use crate::readers::aider;
use crate::reply::{Circumstances, Output, Reply};
use crate::screen::Screen;
use crate::usage::Usage;

/// The final text and any notice are at the end, so only this much of each stream is kept. The log has all of it.
const TAIL: usize = 8 * 1024 * 1024;

#[derive(Default)]
pub struct Heard {
    sorter: Sorter,
    conversation: Conversation,
    words: Tail,
    stderr: Tail,
    event_lines: usize,
    /// The words up to and with the first event's line, if there were any before it, and how many bytes of words that was.
    up_to_event: Option<(String, usize)>,
    /// Its final text when it was asked to stop. What it says to that is no answer to the prompt.
    at_stop: Option<Message>,
    screen: Option<Screen>,
}

#[derive(Default)]
struct Tail(String);

impl Heard {
    pub fn showing() -> Heard {
        Heard { screen: Some(Screen::default()), ..Heard::default() }
    }

    pub fn take_stdout(&mut self, raw: &str) {
        let events = match self.sorter.sort(raw) {
            Line::Events(events) => events,
            Line::Words(line) => {
                self.screen.iter_mut().for_each(|screen| screen.line(Stream::Stdout, &line));
                return self.words.push(&line);
            }
        };
        self.event_lines += 1;
        let is_amid_words = self.event_lines == 1 && !self.words.0.trim().is_empty();
        self.up_to_event = is_amid_words.then(|| (format!("{}{raw}\n", self.words.0), self.words.0.len()));
        for event in events {
            self.screen.iter_mut().for_each(|screen| screen.event(&event, &self.conversation));
            self.conversation.hear(event);
        }
    }

    pub fn take_stderr(&mut self, raw: &str) {
        self.screen.iter_mut().for_each(|screen| screen.line(Stream::Stderr, raw));
        self.stderr.push(&text::as_displayed(raw));
    }

    pub fn show(&mut self) {
        self.screen.iter_mut().for_each(Screen::show);
    }

    /// Whether it has printed its closing event, and done nothing since.
    pub fn has_ended(&self) -> bool {
        self.conversation.has_ended
    }

    /// What an agent had said when it was stopped is final only if it had closed its stream.
    pub fn note_stop(&mut self) {
        if self.at_stop.is_none() {
            self.at_stop = Some(if self.has_ended() { self.conversation.last_message() } else { Message::default() });
        }
    }

    pub fn into_reply(mut self, circumstances: &Circumstances) -> Reply {
        self.screen.take().into_iter().for_each(Screen::finish);
        if let Some(words) = self.words_with_quoted_event() {
            (self.words, self.conversation, self.event_lines) = (Tail(words), Conversation::default(), 0);
        }
        let indented = (self.event_lines == 0).then(|| lines::indented_events(&self.words.0)).flatten();
        let is_structured = self.event_lines > 0 || indented.is_some();
        let events = if is_structured { indented } else { aider::read(&self.words.0) };
        let is_plain = !is_structured && events.is_none();
        events.into_iter().flatten().for_each(|event| self.conversation.hear(event));
        self.note_stop();
        let last_message = match circumstances.ending {
            Ending::Exited(_) if is_plain => Message { text: self.words.0.clone(), is_joined: false },
            Ending::Exited(_) => self.conversation.last_message(),
            _ => self.at_stop.unwrap_or_default(),
        };
        let (conversation, words, stderr) = (&self.conversation, &self.words.0, &self.stderr.0);
        Reply::of(&Output { conversation, last_message, words, stderr, is_structured }, circumstances)
    }

    /// One event amid plain words, with no bill, is a quotation.
    fn words_with_quoted_event(&self) -> Option<String> {
        let (before, length) = self.up_to_event.as_ref().filter(|_| self.conversation.usage() == Usage::default())?;
        let after = self.words.0.get(*length..).filter(|after| !after.trim().is_empty())?;
        Some(format!("{before}{after}"))
    }
}

impl Tail {
    fn push(&mut self, line: &str) {
        self.0.extend([line, "\n"]);
        if self.0.len() > 2 * TAIL {
            // Half a line could look like a whole one.
            self.0 = text::tail(&self.0, TAIL).split_once('\n').map_or("", |(_, rest)| rest).to_owned();
        }
    }
}

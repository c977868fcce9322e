//! Shows the person watching a line for each thing that the agent does, as plain text.

use common::child::Stream;
use common::{output, text};

use crate::conversation::{Conversation, brief};
use crate::event::Event;

const LONGEST_LINE: usize = 4000;

#[derive(Default)]
pub struct Screen {
    /// Whole lines that wait for stdout and for stderr.
    waiting: [String; 2],
    /// The start of a line that comes in pieces.
    begun: String,
}

impl Screen {
    pub fn line(&mut self, stream: Stream, raw: &str) {
        let line = text::as_displayed(raw);
        self.waiting[usize::from(stream == Stream::Stderr)].extend([&text::cut(&line, LONGEST_LINE), "\n"]);
    }

    /// `before` has not heard this event yet.
    pub fn event(&mut self, event: &Event, before: &Conversation) {
        let words = match event {
            Event::GoesOn(piece) => return self.go_on(piece),
            Event::Says(words) => words.clone(),
            Event::Ends(copy) | Event::EndsJoined(copy) if before.is_news(copy) => copy.clone(),
            Event::Uses { id, tool, subject } if !before.knows_call(id, tool, subject) => labelled(tool, subject),
            Event::RefusedCall(id) => labelled("refused", before.call(id).unwrap_or_default()),
            Event::Refused(call) => labelled("refused", call),
            Event::Fails(failure) if before.failure.as_ref().is_none_or(|it| it.message != failure.message) => {
                labelled("error", &failure.message)
            }
            Event::Remarks(words) => labelled("note", words),
            _ => return,
        };
        self.end_line();
        words.lines().for_each(|line| self.line(Stream::Stdout, line));
    }

    pub fn show(&mut self) {
        for (stream, lines) in [Stream::Stdout, Stream::Stderr].into_iter().zip(&mut self.waiting) {
            if !lines.is_empty() {
                output::show(stream, &std::mem::take(lines));
            }
        }
    }

    pub fn finish(mut self) {
        self.end_line();
        self.show();
    }

    fn go_on(&mut self, piece: &str) {
        for part in piece.split_inclusive('\n') {
            self.begun += part;
            if part.ends_with('\n') || self.begun.len() > LONGEST_LINE {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        std::mem::take(&mut self.begun).lines().for_each(|line| self.line(Stream::Stdout, line));
    }
}

fn labelled(label: &str, words: &str) -> String {
    format!("[{}] {}", brief(label), brief(words)).trim_end().to_owned()
}

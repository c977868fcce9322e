//! Takes an agent's output as it comes, cuts it into lines, and gives its reply at the end.

use common::child::Stream;
use common::input::{LineSplitter, MAX_LINE, Piece};

use crate::heard::Heard;
use crate::reply::{Circumstances, Reply};

/// Some agents print all their events as one list, on one line.
const LONGEST_LINE: usize = 64 * 1024 * 1024;
/// A line is cut between letters, so up to this many bytes early.
const LONGEST_LETTER: usize = 4;

#[derive(Default)]
pub struct Listener {
    splitters: [LineSplitter; 2],
    /// A line of stdout whose rest may be still to come.
    long_line: Option<String>,
    pub(crate) heard: Heard,
}

impl Listener {
    /// One that also shows what it hears to the person watching.
    pub(crate) fn showing() -> Listener {
        Listener { heard: Heard::showing(), ..Listener::default() }
    }

    pub fn feed(&mut self, stream: Stream, bytes: &[u8]) {
        let Listener { splitters: [stdout, stderr], long_line, heard } = self;
        match stream {
            Stream::Stdout => stdout.feed_pieces(bytes, |text, piece| take_piece(heard, long_line, text, piece)),
            Stream::Stderr => stderr.feed(bytes, |line| heard.take_stderr(line)),
        }
        if let Some(line) = long_line.take_if(|_| stream == Stream::Stdout && bytes.ends_with(b"\n")) {
            heard.take_stdout(&line);
        }
        heard.show();
    }

    pub fn finish(self, circumstances: &Circumstances) -> Reply {
        let Listener { splitters: [mut stdout, mut stderr], mut long_line, mut heard } = self;
        stdout.finish_pieces(|text, piece| take_piece(&mut heard, &mut long_line, text, piece));
        if let Some(line) = long_line {
            heard.take_stdout(&line);
        }
        stderr.finish(|line| heard.take_stderr(line));
        heard.into_reply(circumstances)
    }
}

fn take_piece(heard: &mut Heard, long_line: &mut Option<String>, text: &str, piece: Piece) {
    if piece != Piece::Line {
        return long_line.iter_mut().filter(|line| line.len() < LONGEST_LINE).for_each(|line| line.push_str(text));
    }
    if let Some(line) = long_line.take() {
        heard.take_stdout(&line);
    }
    if text.len() > MAX_LINE - 2 * LONGEST_LETTER {
        *long_line = Some(text.to_owned());
    } else {
        heard.take_stdout(text);
    }
}

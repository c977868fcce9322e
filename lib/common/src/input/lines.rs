//! Cuts a stream into lines in bounded memory. Any chunking gives the same lines.

use super::encoding::{self, Decoder, UTF8_BOM};
use super::not_text::{NotText, is_wide};

/// The most of one line that is kept.
pub const MAX_LINE: usize = 1024 * 1024;

/// Turns chunks of bytes into lines of text, without their line ends. A lone CR stays in its line, since only the
/// caller knows whether it ends one or overwrites it; but a line too long to keep is parted at its CRs, and not cut.
#[derive(Default)]
pub struct LineSplitter {
    decoder: Decoder,
    lines: Lines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Piece {
    /// A line, or the start of one that is too long.
    Line,
    /// More of that one.
    Rest,
}

impl LineSplitter {
    pub fn feed(&mut self, chunk: &[u8], on_line: impl FnMut(&str)) {
        self.feed_pieces(chunk, without_rests(on_line));
    }

    /// Delivers a last line that has no line end.
    pub fn finish(&mut self, on_line: impl FnMut(&str)) {
        self.finish_pieces(without_rests(on_line));
    }

    /// Like `feed`, and what is cut from a line follows it in pieces.
    pub fn feed_pieces(&mut self, chunk: &[u8], mut on_piece: impl FnMut(&str, Piece)) {
        self.decoder.feed(chunk, |bytes| self.lines.split(bytes, &mut on_piece));
    }

    pub fn finish_pieces(&mut self, mut on_piece: impl FnMut(&str, Piece)) {
        self.lines.split(&self.decoder.take_undecided(), &mut on_piece);
        if !self.lines.partial.is_empty() {
            self.lines.end_partial(&mut on_piece);
        }
    }

    /// Why the lines so far may say nothing of what the stream holds.
    pub fn not_text(&self) -> Option<NotText> {
        let later = self.lines.saw_wide.then_some(NotText::Wide);
        let start = NotText::of(&self.lines.start);
        start.filter(NotText::is_certain).or(later).or(start)
    }
}

fn without_rests(mut on_line: impl FnMut(&str)) -> impl FnMut(&str, Piece) {
    move |text, piece| {
        if piece == Piece::Line {
            on_line(text)
        }
    }
}

#[derive(Default)]
struct Lines {
    partial: Vec<u8>,
    /// Whether `partial` goes on with a line whose start has been delivered.
    is_cut: bool,
    start: Vec<u8>,
    /// PowerShell's `>>` appends UTF-16 to a file in any encoding.
    saw_wide: bool,
}

impl Lines {
    fn split(&mut self, bytes: &[u8], on_piece: &mut impl FnMut(&str, Piece)) {
        self.start.extend_from_slice(&bytes[..bytes.len().min(NotText::START - self.start.len())]);
        // One check of the whole chunk costs far less than one for each short line.
        let text = std::str::from_utf8(bytes).unwrap_or_default();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes) {
            let line = &bytes[start..end];
            if self.partial.is_empty() && line.len() <= MAX_LINE {
                self.deliver(line, text.get(start..end), Piece::Line, on_piece);
            } else {
                self.keep(line, on_piece);
                self.end_partial(on_piece);
            }
            start = end + 1;
        }
        self.keep(&bytes[start..], on_piece);
    }

    fn keep(&mut self, mut more: &[u8], on_piece: &mut impl FnMut(&str, Piece)) {
        while let Some((fitting, [next, ..])) = more.split_at_checked(MAX_LINE - self.partial.len()) {
            self.partial.extend_from_slice(fitting);
            more = &more[fitting.len()..];
            let after_return = memchr::memrchr(b'\r', &self.partial).map(|at| at + 1);
            let continues_letter = |at: usize| self.partial.get(at).unwrap_or(next) & 0xc0 == 0x80;
            let between_letters = || (MAX_LINE - 3..=MAX_LINE).rfind(|&at| !continues_letter(at));
            let rest = self.partial.split_off(after_return.or_else(between_letters).unwrap_or(MAX_LINE));
            self.end_partial(on_piece);
            self.partial.extend(rest);
            self.is_cut = after_return.is_none();
        }
        self.partial.extend_from_slice(more);
    }

    fn end_partial(&mut self, on_piece: &mut impl FnMut(&str, Piece)) {
        let mut partial = std::mem::take(&mut self.partial);
        if std::mem::take(&mut self.is_cut) {
            let (rest, after) = partial.split_at(memchr::memchr(b'\r', &partial).unwrap_or(partial.len()));
            self.deliver(rest, None, Piece::Rest, on_piece);
            if let [_, line @ ..] = after
                && !line.is_empty()
            {
                self.deliver(line, None, Piece::Line, on_piece);
            }
        } else {
            self.deliver(&partial, None, Piece::Line, on_piece);
        }
        partial.clear();
        self.partial = partial;
    }

    /// `checked` is the same line, where it is already known to be UTF-8.
    fn deliver(
        &mut self,
        mut line: &[u8],
        checked: Option<&str>,
        piece: Piece,
        on_piece: &mut impl FnMut(&str, Piece),
    ) {
        self.saw_wide |= matches!(line, [0 | 0xfe | 0xff, ..] | [_, 0, ..]) && is_wide(line);
        while let [rest @ .., b'\r'] = line {
            line = rest;
        }
        // Files joined with `cat` bring their BOMs into the middle of a stream.
        line = line.strip_prefix(UTF8_BOM).unwrap_or(line);
        match checked.filter(|text| text.len() == line.len()).map_or_else(|| std::str::from_utf8(line), Ok) {
            Ok(text) => on_piece(text, piece),
            Err(_) => on_piece(&encoding::mended(line), piece),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::decode;

    fn lines(bytes: &[u8], chunk_size: usize) -> Vec<String> {
        let (mut splitter, mut lines) = (LineSplitter::default(), Vec::new());
        for chunk in bytes.chunks(chunk_size) {
            splitter.feed(chunk, |line| lines.push(line.to_owned()));
        }
        splitter.finish(|line| lines.push(line.to_owned()));
        lines
    }

    #[test]
    fn every_encoding_and_chunking_gives_the_same_lines() {
        let text = "\u{feff}é😀\r\n\r\nlast";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes), "é😀\n\nlast");
            for size in 1..=bytes.len() {
                assert_eq!(lines(bytes, size), ["é😀", "", "last"]);
            }
        }
    }

    #[test]
    fn a_huge_line_is_bounded_and_the_next_survives() {
        let bytes = [vec![b'x'; MAX_LINE * 3], b"\nnext\n".to_vec()].concat();
        for size in [1000, bytes.len()] {
            assert_eq!(lines(&bytes, size).iter().map(String::len).collect::<Vec<_>>(), [MAX_LINE, 4]);
        }
    }

    #[test]
    fn the_pieces_of_a_huge_line_make_it_whole() {
        let line = "é😀".repeat(MAX_LINE / 2);
        for size in [1000, usize::MAX] {
            let (mut splitter, mut lines) = (LineSplitter::default(), Vec::new());
            for chunk in format!("{line}\r\nnext\n").as_bytes().chunks(size) {
                splitter.feed_pieces(chunk, |text, piece| match piece {
                    Piece::Line => lines.push(text.to_owned()),
                    Piece::Rest => lines[0].push_str(text),
                });
            }
            assert!(lines == [&line, "next"]);
        }
    }

    #[test]
    fn nothing_is_lost_of_a_long_stream_with_only_carriage_returns() {
        let bytes = [&b"short\r".repeat(MAX_LINE / 2)[..], &vec![b'x'; MAX_LINE * 2], b"\rlast\r"].concat();
        let whole = lines(&bytes, bytes.len());
        let lengths: Vec<usize> = whole.iter().flat_map(|line| line.split('\r')).map(str::len).collect();
        assert!(lengths == [vec![5; MAX_LINE / 2], vec![MAX_LINE, 4]].concat());
        assert!(lines(&bytes, 1000) == whole);
    }
}

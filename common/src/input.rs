//! Reads text as people really save it: LF or CRLF, with a BOM, as UTF-16 with a BOM, or with bytes that are not
//! UTF-8. Streams are cut into lines in bounded memory, and any chunking gives the same lines.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

/// The most of one line that is kept.
pub const MAX_LINE: usize = 1024 * 1024;
/// The largest file that is read whole: a document, a config or a report.
pub const MAX_FILE: u64 = 256 * 1024 * 1024;
const CHUNK: usize = 64 * 1024;

/// Turns chunks of bytes into lines of text, without their line ends.
#[derive(Default)]
pub struct LineSplitter {
    decoder: Decoder,
    partial: Vec<u8>,
}

impl LineSplitter {
    pub fn feed(&mut self, chunk: &[u8], mut on_line: impl FnMut(&str)) {
        let partial = &mut self.partial;
        self.decoder.feed(chunk, |bytes| split_lines(partial, bytes, &mut on_line));
    }

    /// Delivers a last line that has no line end.
    pub fn finish(&mut self, mut on_line: impl FnMut(&str)) {
        keep_bounded(&mut self.partial, &self.decoder.take_undecided());
        if !self.partial.is_empty() {
            deliver(&std::mem::take(&mut self.partial), &mut on_line);
        }
    }
}

/// Calls `on_chunk` with each read until the end. The flag is true when the reader had no more to give just then,
/// which is the time to flush output.
pub fn read_chunks(mut reader: impl Read, mut on_chunk: impl FnMut(&[u8], bool)) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK];
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(length) => on_chunk(&buffer[..length], length < CHUNK),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

/// Stdin, with a hint on stderr if it is a terminal, where waiting would look like a hang.
pub fn stdin(program: &str) -> io::StdinLock<'static> {
    if io::stdin().is_terminal() {
        crate::output::warn(program, "reading from the terminal; end with Ctrl-D, or see --help");
    }
    io::stdin().lock()
}

/// Opens a file, or stdin for `-`.
pub fn open(program: &str, path: &Path) -> Result<Box<dyn Read>, String> {
    if path == Path::new("-") {
        return Ok(Box::new(stdin(program)));
    }
    Ok(Box::new(File::open(path).map_err(|error| cannot_read(path, &error))?))
}

/// What errors call the input that `open` opens.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "stdin".to_owned() } else { path.display().to_string() }
}

/// A whole file as text, with LF line ends.
pub fn read_text(path: &Path) -> Result<String, String> {
    File::open(path).and_then(read_all).map_err(|error| cannot_read(path, &error))
}

/// All that a reader gives as text, with LF line ends.
pub fn read_all(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE >> 20)));
    }
    Ok(decode(&bytes))
}

/// Bytes as text, with LF line ends.
pub fn decode(bytes: &[u8]) -> String {
    let mut decoder = Decoder::default();
    let mut utf8 = Vec::with_capacity(bytes.len());
    decoder.feed(bytes, |decoded| utf8.extend_from_slice(decoded));
    utf8.extend(decoder.take_undecided());
    let text = String::from_utf8(utf8).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if !text.contains('\r') {
        return text;
    }
    // With no LF at all, a lone CR is the line end of an old Mac editor.
    if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") }
}

pub fn cannot_read(path: &Path, error: &io::Error) -> String {
    format!("cannot read {}: {error}", path.display())
}

fn split_lines(partial: &mut Vec<u8>, bytes: &[u8], on_line: &mut impl FnMut(&str)) {
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', bytes) {
        let line = &bytes[start..end];
        if partial.is_empty() {
            deliver(&line[..line.len().min(MAX_LINE)], on_line);
        } else {
            keep_bounded(partial, line);
            deliver(partial, on_line);
            partial.clear();
        }
        start = end + 1;
    }
    keep_bounded(partial, &bytes[start..]);
}

fn keep_bounded(partial: &mut Vec<u8>, more: &[u8]) {
    partial.extend_from_slice(&more[..more.len().min(MAX_LINE - partial.len())]);
}

fn deliver(mut line: &[u8], on_line: &mut impl FnMut(&str)) {
    while let [rest @ .., b'\r'] = line {
        line = rest;
    }
    // Files joined with `cat` bring their BOMs into the middle of a stream.
    line = line.strip_prefix(UTF8_BOM).unwrap_or(line);
    match std::str::from_utf8(line) {
        Ok(text) => on_line(text),
        Err(_) => on_line(&String::from_utf8_lossy(line)),
    }
}

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

/// Finds the encoding from the first bytes, drops the BOM, and turns UTF-16 into UTF-8.
#[derive(Default)]
struct Decoder {
    encoding: Option<Encoding>,
    /// Bytes that need more to follow: the start of a BOM, half a UTF-16 unit or half a surrogate pair.
    waiting: Vec<u8>,
}

impl Decoder {
    fn feed(&mut self, chunk: &[u8], mut on_utf8: impl FnMut(&[u8])) {
        match self.encoding {
            Some(Encoding::Utf8) => on_utf8(chunk),
            Some(Encoding::Utf16(unit)) => on_utf8(self.decode_utf16(chunk, unit).as_bytes()),
            None if self.waiting.is_empty() => self.detect(chunk, on_utf8),
            None => {
                let start = [std::mem::take(&mut self.waiting).as_slice(), chunk].concat();
                self.detect(&start, on_utf8);
            }
        }
    }

    fn detect(&mut self, start: &[u8], on_utf8: impl FnMut(&[u8])) {
        let (encoding, rest) = match start {
            [] | [0xef] | [0xef, 0xbb] | [0xff] | [0xfe] => return self.waiting.extend_from_slice(start),
            [0xef, 0xbb, 0xbf, rest @ ..] => (Encoding::Utf8, rest),
            [0xff, 0xfe, rest @ ..] => (Encoding::Utf16(u16::from_le_bytes), rest),
            [0xfe, 0xff, rest @ ..] => (Encoding::Utf16(u16::from_be_bytes), rest),
            rest => (Encoding::Utf8, rest),
        };
        self.encoding = Some(encoding);
        self.feed(rest, on_utf8);
    }

    fn decode_utf16(&mut self, chunk: &[u8], unit: fn([u8; 2]) -> u16) -> String {
        self.waiting.extend_from_slice(chunk);
        let mut units: Vec<u16> = self.waiting.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        units.pop_if(|last| (0xd800..0xdc00).contains(last));
        self.waiting.drain(..units.len() * 2);
        String::from_utf16_lossy(&units)
    }

    fn take_undecided(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.waiting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
}

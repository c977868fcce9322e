//! Reads text as people really save it: LF, CRLF or CR, with a BOM, as UTF-16 with a BOM, or in Windows-1252.

mod encoding;
mod lines;
mod not_text;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::time::Duration;

use crate::ready;
use encoding::Decoder;
pub use lines::{LineSplitter, MAX_LINE, Piece};
pub use not_text::NotText;

/// The largest file that is read whole: a document, a config or a report.
pub const MAX_FILE: u64 = 256 * 1024 * 1024;
const CHUNK: usize = 64 * 1024;

/// Calls `on_chunk` with each read until the end. The flag is true when the reader had no more to give just then,
/// which is the time to flush output.
pub fn read_chunks(reader: impl Read, mut on_chunk: impl FnMut(&[u8], bool)) -> io::Result<()> {
    let (mut reader, mut buffer) = (Patient(reader), vec![0; CHUNK]);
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

/// Reads stdin even if another program has left it non-blocking. That flag is shared, so it is not ours to clear.
pub struct Patient<R>(pub R);

impl<R: Read> Read for Patient<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => ready::to_read(0, Duration::from_secs(1)),
                result => return result,
            };
        }
    }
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
    Patient(reader).take(MAX_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE >> 20)));
    }
    let text = decode(&bytes);
    let is_marked_utf16 = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    match NotText::of(if is_marked_utf16 { text.as_bytes() } else { &bytes }).filter(NotText::is_certain) {
        Some(why) => Err(io::Error::other(why.to_string())),
        None => Ok(text),
    }
}

/// Bytes as text, with LF line ends.
pub fn decode(bytes: &[u8]) -> String {
    let mut decoder = Decoder::default();
    let mut utf8 = Vec::with_capacity(bytes.len());
    decoder.feed(bytes, |decoded| utf8.extend_from_slice(decoded));
    utf8.extend(decoder.take_undecided());
    let text = String::from_utf8(utf8).unwrap_or_else(|error| encoding::mended(error.as_bytes()));
    if !text.contains('\r') {
        return text;
    }
    // With no LF at all, a lone CR is the line end of an old Mac editor.
    if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") }
}

pub fn cannot_read(path: &Path, error: &io::Error) -> String {
    format!("cannot read {}: {error}", name(path))
}

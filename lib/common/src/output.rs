//! Writes stdout in whole lines, at most 4,096 bytes a write when it is a pipe, so that the output of parallel
//! filters never tears. A closed pipe ends the writing quietly; any other failure becomes exit 2.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;

use serde::Serialize;

use crate::{Exit, Record, text};

/// The most that Linux writes to a pipe in one piece, and so the longest record line.
pub const ATOMIC_WRITE: usize = 4096;
const FILE_WRITE: usize = 64 * 1024;

pub struct Output {
    program: &'static str,
    stdout: ManuallyDrop<File>,
    buffer: Vec<u8>,
    write_size: usize,
    failure: Option<io::Error>,
    verdict: Exit,
}

impl Output {
    pub fn new(program: &'static str) -> Output {
        // SAFETY: the runtime keeps descriptor 1 open, and ManuallyDrop never closes it. Std's own handle is line
        // buffered, which would choose the write boundaries for us.
        let stdout = ManuallyDrop::new(unsafe { File::from_raw_fd(1) });
        let is_file = stdout.metadata().is_ok_and(|metadata| metadata.is_file());
        let write_size = if is_file { FILE_WRITE } else { ATOMIC_WRITE };
        Output { program, stdout, buffer: Vec::new(), write_size, failure: None, verdict: Exit::Pass }
    }

    /// Runs a command's work, reports its failure as `fail` does, and returns its verdict.
    pub fn carry_out(program: &'static str, work: impl FnOnce(&mut Output) -> Result<Exit, String>) -> Exit {
        let mut output = Output::new(program);
        let verdict = work(&mut output).unwrap_or_else(|problem| {
            output.fail(&problem);
            Exit::Trouble
        });
        output.finish_with(verdict)
    }

    /// Prints a record, and counts it toward the verdict that `finish` returns.
    pub fn record(&mut self, record: &Record) {
        self.verdict = self.verdict.max(Exit::for_severity(record.severity));
        let start = self.buffer.len();
        write_record(&mut self.buffer, record);
        self.end_line(start);
    }

    pub fn json(&mut self, value: &impl Serialize) {
        let start = self.buffer.len();
        write_json(&mut self.buffer, value);
        self.end_line(start);
    }

    /// Prints text, which may hold several lines, and ends its last line.
    pub fn text(&mut self, text: &str) {
        for line in text.split_terminator('\n') {
            let start = self.buffer.len();
            self.buffer.extend_from_slice(line.as_bytes());
            self.end_line(start);
        }
    }

    /// Reports the program's own failure where nothing can lose it: in the stream and on stderr.
    pub fn fail(&mut self, problem: &str) {
        warn(self.program, problem);
        self.record(&Record::tool_error(format!("{}: {problem}", self.program)));
    }

    pub fn flush(&mut self) {
        self.write_up_to(self.buffer.len());
    }

    /// Whether nobody is reading any more.
    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    /// Flushes, and returns the verdict of the records printed.
    pub fn finish(self) -> Exit {
        let verdict = self.verdict;
        self.finish_with(verdict)
    }

    /// Flushes, and returns `verdict` unless output was lost.
    pub fn finish_with(mut self, verdict: Exit) -> Exit {
        self.flush();
        match &self.failure {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                warn(self.program, &format!("cannot write to stdout: {error}"));
                verdict.max(Exit::Trouble)
            }
            _ => verdict,
        }
    }

    fn end_line(&mut self, line_start: usize) {
        self.buffer.push(b'\n');
        if self.buffer.len() > self.write_size {
            self.write_up_to(line_start);
        }
    }

    fn write_up_to(&mut self, end: usize) {
        if self.failure.is_none() {
            self.failure = self.stdout.write_all(&self.buffer[..end]).err();
        }
        self.buffer.drain(..end);
    }
}

/// Prints `program: message` on stderr.
pub fn warn(program: &str, message: &str) {
    say(&format!("{program}: {message}"));
}

/// Prints a line on stderr, as plain text. If that fails there is nowhere left to say so.
pub fn say(message: &str) {
    let _ = io::stderr().write_all(format!("{}\n", text::printable(message)).as_bytes());
}

/// The line that `render` makes of the record, with the record's texts cut until it fits one write with a line end.
pub fn fitted(record: &Record, render: impl Fn(&Record) -> String) -> String {
    let (mut line, mut room) = (render(record), ATOMIC_WRITE);
    while line.len() >= ATOMIC_WRITE && room > 0 {
        room = room * 7 / 8;
        let cut = |text: &str| text::cut(text, room).into_owned();
        let (file, code) = (record.file.as_deref().map(cut), record.code.as_deref().map(cut));
        line = render(&Record { file, code, message: cut(&record.message), ..*record });
    }
    line
}

pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|value| value != "dumb")
}

fn write_json(buffer: &mut Vec<u8>, value: &impl Serialize) {
    // Writing to memory cannot fail, and every map that we print has text keys.
    let _ = serde_json::to_writer(buffer, value);
}

/// Appends the record's JSON, with its texts cut until the line fits one write.
fn write_record(buffer: &mut Vec<u8>, record: &Record) {
    let start = buffer.len();
    write_whole_record(buffer, record);
    if buffer.len() - start < ATOMIC_WRITE {
        return;
    }
    buffer.truncate(start);
    buffer.extend(fitted(record, |short| serde_json::to_string(short).unwrap_or_default()).bytes());
}

/// Gives the same bytes as serde_json, which looks at each byte of each key and text in turn.
fn write_whole_record(buffer: &mut Vec<u8>, record: &Record) {
    buffer.extend_from_slice(br#"{"file":"#);
    write_text(buffer, record.file.as_deref());
    buffer.extend_from_slice(br#","line":"#);
    write_json(buffer, &record.line);
    buffer.extend_from_slice(br#","column":"#);
    write_json(buffer, &record.column);
    buffer.extend_from_slice(br#","message":"#);
    write_text(buffer, Some(&record.message));
    buffer.extend_from_slice(br#","code":"#);
    write_text(buffer, record.code.as_deref());
    buffer.extend_from_slice(br#","severity":""#);
    buffer.extend_from_slice(record.severity.as_str().as_bytes());
    buffer.extend_from_slice(br#""}"#);
}

fn write_text(buffer: &mut Vec<u8>, text: Option<&str>) {
    // With no early exit, the compiler tests many bytes at once.
    let is_plain_byte = |byte: u8| ((byte >= b' ') | (byte == b'\n')) & (byte != b'"') & (byte != b'\\');
    let is_plain = |text: &&str| text.bytes().fold(true, |plain, byte| plain & is_plain_byte(byte));
    let Some(plain) = text.filter(is_plain).map(str::as_bytes) else { return write_json(buffer, &text) };
    buffer.push(b'"');
    let mut copied = 0;
    for line_feed in memchr::memchr_iter(b'\n', plain) {
        buffer.extend_from_slice(&plain[copied..line_feed]);
        buffer.extend_from_slice(br"\n");
        copied = line_feed + 1;
    }
    buffer.extend_from_slice(&plain[copied..]);
    buffer.push(b'"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_written_as_serde_writes_it() {
        for text in (0..=0xff).map(|byte| format!("a{}", char::from(byte))).chain([String::new()]) {
            for record in [Record::tool_error(&text), Record::test_failure("t", "").at(&text, Some(3), Some(10))] {
                let mut buffer = Vec::new();
                write_record(&mut buffer, &record);
                assert_eq!(buffer, serde_json::to_vec(&record).unwrap());
            }
        }
    }

    #[test]
    fn a_long_record_is_cut_to_one_write_and_marked() {
        for filler in ["x", "é", "\u{1}", "\""] {
            let mut buffer = Vec::new();
            write_record(&mut buffer, &Record::tool_error(filler.repeat(9000)).at(filler.repeat(9000), Some(1), None));
            assert!(buffer.len() < ATOMIC_WRITE);
            assert!(serde_json::from_slice::<Record>(&buffer).unwrap().message.ends_with(text::CUT_MARK));
        }
    }
}

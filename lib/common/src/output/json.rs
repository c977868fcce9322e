//! Records and other values as lines of JSON.

use serde::Serialize;

use super::sink::ATOMIC_WRITE;
use crate::{Record, inert, text};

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

pub fn write_json(buffer: &mut Vec<u8>, value: &impl Serialize) {
    let start = buffer.len();
    write_value(buffer, value);
    make_inert(buffer, start);
}

fn make_inert(buffer: &mut Vec<u8>, start: usize) {
    if inert::may_need_escapes(&buffer[start..]) {
        let line = buffer.split_off(start);
        buffer.extend_from_slice(inert::json(&String::from_utf8_lossy(&line)).as_bytes());
    }
}

fn write_value(buffer: &mut Vec<u8>, value: &impl Serialize) {
    // Writing to memory cannot fail, and every map that we print has text keys.
    let _ = serde_json::to_writer(buffer, value);
}

/// Appends the record's JSON, with its texts cut until the line fits one write.
pub fn write_record(buffer: &mut Vec<u8>, record: &Record) {
    let start = buffer.len();
    write_whole_record(buffer, record);
    make_inert(buffer, start);
    if buffer.len() - start < ATOMIC_WRITE {
        return;
    }
    buffer.truncate(start);
    let render = |short: &Record| inert::json(&serde_json::to_string(short).unwrap_or_default()).into_owned();
    buffer.extend(fitted(record, render).bytes());
}

/// Gives the same bytes as serde_json, which looks at each byte of each key and text in turn.
fn write_whole_record(buffer: &mut Vec<u8>, record: &Record) {
    buffer.extend_from_slice(br#"{"file":"#);
    write_text(buffer, record.file.as_deref());
    buffer.extend_from_slice(br#","line":"#);
    write_value(buffer, &record.line);
    buffer.extend_from_slice(br#","column":"#);
    write_value(buffer, &record.column);
    buffer.extend_from_slice(br#","message":"#);
    write_text(buffer, Some(&record.message));
    buffer.extend_from_slice(br#","code":"#);
    write_text(buffer, record.code.as_deref());
    buffer.extend_from_slice(br#","severity":""#);
    buffer.extend_from_slice(record.severity.as_str().as_bytes());
    buffer.extend_from_slice(br#""}"#);
}

fn write_text(buffer: &mut Vec<u8>, text: Option<&str>) {
    let Some(text) = text else { return buffer.extend_from_slice(b"null") };
    let mut rest = text.as_bytes();
    buffer.push(b'"');
    let is_special = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b'\\');
    while let Some((plain, [byte, after @ ..])) = text::first_byte(rest, is_special).map(|at| rest.split_at(at)) {
        buffer.extend_from_slice(plain);
        match b"\"\\\n\t\r\x08\x0c".iter().position(|known| known == byte) {
            Some(at) => buffer.extend_from_slice(&[b'\\', br#""\ntrbf"#[at]]),
            None => buffer.extend_from_slice(format!("\\u{byte:04x}").as_bytes()),
        }
        rest = after;
    }
    buffer.extend_from_slice(rest);
    buffer.push(b'"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_written_as_serde_writes_it() {
        for text in (0..=0xff_u8)
            .map(|byte| format!("{}{}z", "a".repeat(byte as usize % 40), char::from(byte)))
            .chain([String::new()])
        {
            for record in [Record::tool_error(&text), Record::test_failure("t", "").at(&text, Some(3), Some(10))] {
                let mut buffer = Vec::new();
                write_whole_record(&mut buffer, &record);
                assert_eq!(buffer, serde_json::to_vec(&record).unwrap());
            }
        }
    }

    #[test]
    fn a_long_record_is_cut_to_one_write_and_marked() {
        for filler in ["x", "é", "\u{1}", "\"", "##[", "\u{9b}"] {
            let mut buffer = Vec::new();
            write_record(&mut buffer, &Record::tool_error(filler.repeat(9000)).at(filler.repeat(9000), Some(1), None));
            assert!(buffer.len() < ATOMIC_WRITE);
            assert!(serde_json::from_slice::<Record>(&buffer).unwrap().message.ends_with(text::CUT_MARK));
        }
    }
}

//! Reads one message a line, in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

use common::input;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::rpc::{self, INVALID_REQUEST, Id, Line};

const MAX_MESSAGE: usize = 8 * 1024 * 1024;

/// The next line that is not blank, or `None` at the end of the input.
pub fn next(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    loop {
        let mut bytes = Vec::new();
        if input.take(MAX_MESSAGE as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if bytes.len() > MAX_MESSAGE && !bytes.ends_with(b"\n") {
            return refuse(&bytes, input).map(Some);
        }
        let text = input::decode(&bytes);
        if !text.trim().is_empty() {
            return Ok(Some(rpc::parse(&text)));
        }
    }
}

/// Without its id in the error, a client would wait for the answer until it timed out. Some write the id last.
fn refuse(start: &[u8], input: &mut impl BufRead) -> io::Result<Line> {
    #[derive(Deserialize)]
    struct Named {
        id: Box<RawValue>,
    }
    let mut rest = RestOfLine { input, has_ended: false };
    let named = serde_json::from_reader(BufReader::new(start.chain(&mut rest).take(input::MAX_FILE)));
    io::copy(&mut rest, &mut io::sink())?;
    let id = named.ok().and_then(|named: Named| Id::new(&named.id));
    let problem = format!("the message is larger than the limit of {} MiB", MAX_MESSAGE >> 20);
    Ok(Line::One(rpc::invalid(id, INVALID_REQUEST, &problem)))
}

struct RestOfLine<'a, R> {
    input: &'a mut R,
    has_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let mut ready = self.input.fill_buf()?;
        let length = ready.read(buffer)?;
        let line_feed = buffer[..length].iter().position(|&byte| byte == b'\n');
        self.has_ended = line_feed.is_some();
        self.input.consume(line_feed.map_or(length, |at| at + 1));
        Ok(line_feed.unwrap_or(length))
    }
}

//! Turns the encodings that people save text in into UTF-8.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

pub const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

/// Drops the BOM, and turns UTF-16 into UTF-8. Other bytes are passed on as they are.
#[derive(Default)]
pub struct Decoder {
    state: State,
    /// Bytes that need more to follow: the start of a BOM, or half a UTF-16 unit.
    waiting: Vec<u8>,
}

#[derive(Default)]
enum State {
    #[default]
    AtStart,
    Utf8,
    Utf16(encoding_rs::Decoder),
}

impl Decoder {
    pub fn feed(&mut self, chunk: &[u8], mut on_utf8: impl FnMut(&[u8])) {
        match &mut self.state {
            State::Utf8 => on_utf8(chunk),
            State::Utf16(decoder) => {
                self.waiting.extend_from_slice(chunk);
                let whole = self.waiting.len() / 2 * 2;
                let mut text = String::with_capacity(decoder.max_utf8_buffer_length(whole).unwrap_or_default());
                let (_, read, _) = decoder.decode_to_string(&self.waiting[..whole], &mut text, false);
                self.waiting.drain(..read);
                on_utf8(text.as_bytes());
            }
            State::AtStart if self.waiting.is_empty() => self.begin(chunk, on_utf8),
            State::AtStart => {
                let start = [&self.take_undecided(), chunk].concat();
                self.begin(&start, on_utf8);
            }
        }
    }

    fn begin(&mut self, start: &[u8], on_utf8: impl FnMut(&[u8])) {
        if matches!(start, [] | [0xef] | [0xef, 0xbb] | [0xff] | [0xfe]) {
            return self.waiting.extend_from_slice(start);
        }
        let (encoding, bom) = Encoding::for_bom(start).unwrap_or((UTF_8, 0));
        self.state =
            if encoding == UTF_8 { State::Utf8 } else { State::Utf16(encoding.new_decoder_without_bom_handling()) };
        self.feed(&start[bom..], on_utf8);
    }

    pub fn take_undecided(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.waiting)
    }
}

/// Text in which each byte that is not UTF-8 is read as Windows-1252, the superset of Latin-1 that Windows saves.
pub fn mended(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let (letters, _) = WINDOWS_1252.decode_without_bom_handling(chunk.invalid());
        // The five bytes that have no letter come out as controls.
        text.extend(letters.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_1252_may_stand_beside_utf8() {
        assert_eq!(mended(b"\x80 caf\xe9 \x93caf\xc3\xa9\x94 \x81\x9f"), "€ café “café” \u{fffd}Ÿ");
    }
}

//! Turns the encodings that people save text in into UTF-8.

pub const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

/// Finds the encoding from the first bytes, drops the BOM, and turns UTF-16 into UTF-8.
#[derive(Default)]
pub struct Decoder {
    encoding: Option<Encoding>,
    /// Bytes that need more to follow: the start of a BOM, half a UTF-16 unit or half a surrogate pair.
    waiting: Vec<u8>,
}

impl Decoder {
    pub fn feed(&mut self, chunk: &[u8], mut on_utf8: impl FnMut(&[u8])) {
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

    pub fn take_undecided(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.waiting)
    }
}

/// Text in which each byte that is not UTF-8 is read as Windows-1252, the superset of Latin-1 that Windows saves.
pub fn mended(bytes: &[u8]) -> String {
    const FROM_0X80: &str = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";
    let character = |&byte: &u8| match byte {
        0x80..0xa0 => FROM_0X80.chars().nth(usize::from(byte - 0x80)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::from(byte),
    };
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(character));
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

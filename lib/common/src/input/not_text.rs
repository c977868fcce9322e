//! Tells data that only looks empty of errors because it is not text that we can read.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotText {
    /// UTF-16 without a BOM, or UTF-32.
    Wide,
    Compressed,
    /// It has NUL bytes, which a program may also print amid its text.
    Binary,
}

impl NotText {
    /// How much of the start `of` looks at. Random bytes have a NUL among so many.
    pub(super) const START: usize = 4096;

    pub fn of(bytes: &[u8]) -> Option<NotText> {
        match &bytes[..bytes.len().min(NotText::START)] {
            [0x1f, 0x8b, 8, ..]
            | [0x28, 0xb5, 0x2f, 0xfd, ..]
            | [0xfd, b'7', b'z', b'X', b'Z', ..]
            | [b'P', b'K', 3, 4, ..]
            | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..] => Some(NotText::Compressed),
            [0, 0, 0xfe, 0xff, ..] => Some(NotText::Wide),
            start if !start.contains(&0) => None,
            start if is_wide(start) => Some(NotText::Wide),
            _ => Some(NotText::Binary),
        }
    }

    pub fn is_certain(&self) -> bool {
        *self != NotText::Binary
    }
}

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            NotText::Wide => "it holds UTF-16 without a byte order mark, or UTF-32; save it as UTF-8",
            NotText::Compressed => "it is compressed; unpack it first",
            NotText::Binary => "it holds NUL bytes, so it is not text",
        })
    }
}

/// Whether it opens with a run of ASCII characters that take two bytes each.
pub(super) fn is_wide(bytes: &[u8]) -> bool {
    const RUN: usize = 8;
    let units = &bytes.as_chunks::<2>().0[..RUN.min(bytes.len() / 2)];
    let is_ascii = |unit: u16| matches!(unit, 1..0x80);
    let reads_as = |unit: fn([u8; 2]) -> u16| units.iter().filter(|&&pair| is_ascii(unit(pair))).count() >= RUN - 2;
    reads_as(u16::from_le_bytes) || reads_as(u16::from_be_bytes)
}

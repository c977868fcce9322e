//! Damages a real sample a little, so that it still reaches the depths of its parser.

use std::ops::Range;

use common::random::Random;

/// What parsers slice at, and characters whose length changes with their case or their encoding.
const PIECES: [&str; 48] = [
    "\n", "\r", "\r\n", "\t", " ", "    ", "\0", "\x1b", "\x1b[", "\x1b]8;", "\u{feff}", "\u{a0}", "\u{2028}", "é",
    "İ", "ẞ", "✖", "›", "😀", "\"", "'", "`", "```", "\"\"\"", "\\", "/", "/*", "#", ":", "::", ",", ".", "-", "=",
    "^", "|", "%", "(", ")", "[", "]", "{", "}", "${", "<", ">", "<!--", "C:\\",
];
const NUMBERS: [&str; 10] =
    ["0", "1", "-1", "255", "65536", "2147483648", "4294967295", "4294967296", "18446744073709551615", "1e999"];

/// `other` lends lines and words.
pub fn damaged(sample: &[u8], other: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..=random.below(2) * random.below(12) {
        let (range, replacement) = edit(&bytes, other, random);
        bytes.splice(range, replacement);
    }
    bytes
}

fn edit(bytes: &[u8], other: &[u8], random: &mut Random) -> (Range<usize>, Vec<u8>) {
    let is_in_line = |byte: u8| byte != b'\n';
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric();
    // Most slicing happens beside punctuation and at a line's ends, so edits lean that way.
    let anywhere = random.below(bytes.len() + 1);
    let (word, line) = (around(bytes, anywhere, is_in_word), around(bytes, anywhere, is_in_line));
    let at = [anywhere, word.start, word.end, word.end, line.start, line.end][random.below(6)];
    let whole_line = line.start..bytes.len().min(line.end + 1);
    let piece = PIECES[random.below(PIECES.len())].as_bytes().to_vec();
    let lent = random.below(other.len() + 1);
    match random.below(16) {
        0..3 => (at..at, piece),
        3 => (at..bytes.len().min(at + 1), piece),
        4 => (word, piece),
        5 => (at..bytes.len().min(at + 1 + random.below(8)), Vec::new()),
        6 => (at..line.end, Vec::new()),
        7 => (line.start..at, Vec::new()),
        8 => (whole_line, Vec::new()),
        9 => (line.start..line.start, bytes[whole_line].repeat(1 + random.below(3))),
        10 => (line.start..line.start, [&other[around(other, lent, is_in_line)], b"\n"].concat()),
        11 => (word, other[around(other, lent, is_in_word)].to_vec()),
        12 | 13 => {
            let digit = bytes[at..].iter().position(u8::is_ascii_digit).map_or(at, |ahead| at + ahead);
            (around(bytes, digit, |byte| byte.is_ascii_digit()), NUMBERS[random.below(NUMBERS.len())].into())
        }
        14 => (at..at, if random.below(2) == 0 { piece.repeat(200) } else { vec![random.next_u64() as u8] }),
        _ => (at..bytes.len(), if random.below(2) == 0 { other[lent..].to_vec() } else { Vec::new() }),
    }
}

fn around(bytes: &[u8], at: usize, belongs: impl Fn(u8) -> bool) -> Range<usize> {
    let before = bytes[..at].iter().rev().take_while(|&&byte| belongs(byte)).count();
    at - before..at + bytes[at..].iter().take_while(|&&byte| belongs(byte)).count()
}

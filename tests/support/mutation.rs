//! Seeded slips of the hand in source code, for comparing our verdict with the stock compiler's.

use common::random::Random;

/// The source with one character dropped, added or replaced, or one line dropped or doubled.
pub fn mutate(source: &str, seed: u64) -> String {
    const SLIPS: [&str; 16] = ["(", ")", "{", "}", "[", "]", "'", "\"", ",", ";", ":", "=", ".", " ", "é", " return "];
    let mut random = Random::seeded(seed);
    let marks: Vec<usize> = source.match_indices(|c: char| c.is_ascii_punctuation()).map(|(at, _)| at).collect();
    let at = marks[random.below(marks.len())];
    let slip = SLIPS[random.below(SLIPS.len())];
    let line_start = source[..at].rfind('\n').map_or(0, |end| end + 1);
    let line_end = source[at..].find('\n').map_or(source.len(), |end| at + end + 1);
    match random.below(8) {
        0..3 => [&source[..at], &source[at + 1..]].concat(),
        3 | 4 => [&source[..at], slip, &source[at..]].concat(),
        5 => [&source[..at], slip, &source[at + 1..]].concat(),
        6 => [&source[..line_start], &source[line_end..]].concat(),
        _ => [&source[..line_end], &source[line_start..]].concat(),
    }
}

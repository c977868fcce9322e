//! Numbers at either end of a text.

/// The number that the text starts with, and the rest.
pub fn leading_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((value(digits)?, rest))
}

/// What precedes the number that the text ends with, and that number.
pub fn trailing_number(text: &str) -> Option<(&str, u32)> {
    let (before, digits) = text.split_at(text.len() - text.bytes().rev().take_while(u8::is_ascii_digit).count());
    Some((before, value(digits)?))
}

/// Cheaper than `parse`, which looks for a sign and tests each digit again.
#[inline]
fn value(digits: &str) -> Option<u32> {
    match digits.len() {
        1..=9 => Some(digits.bytes().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'))),
        _ => digits.parse().ok(),
    }
}

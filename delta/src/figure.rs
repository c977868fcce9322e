//! Errors that say by how much a limit is missed: `too complex (14 > 10)`, `50% of lines are covered, and 90% must be`.

use std::ops::Range;

/// Without their first letters, where those may be capitals.
const WORDS_OF_A_LIMIT: [&str; 14] = [
    "oo long",
    "oo many",
    "oo few",
    "oo complex",
    "oo deep",
    "oo large",
    "omplexity",
    "exceed",
    "aximum allowed",
    "ine length",
    " characters",
    "longer than",
    "overage",
    " covered",
];
const MORE_IS_BETTER: [&str; 3] = ["oo few", "overage", " covered"];

pub(crate) struct Figure {
    /// The message without its numbers.
    pub words: String,
    /// How far it is from its limit, in hundredths. Less is better.
    pub gap: u32,
}

/// A message of one line that speaks of a limit, and has a figure, or a figure and the limit, outside its quotes.
pub(crate) fn of(message: &str) -> Option<Figure> {
    let has = |words: &[&str]| words.iter().any(|word| message.contains(word));
    if !message.bytes().any(|byte| byte.is_ascii_digit()) || message.contains('\n') {
        return None;
    }
    let numbers = numbers(message);
    let value = |at: &Range<usize>| message[at.clone()].parse().ok().map(|value: f64| (value * 100.0).round() as u32);
    let gap = match &numbers[..] {
        [_] | [_, _] if !has(&WORDS_OF_A_LIMIT) => return None,
        [figure] if has(&MORE_IS_BETTER) => u32::MAX - value(figure)?,
        [figure] => value(figure)?,
        [one, other] => value(one)?.abs_diff(value(other)?),
        _ => return None,
    };
    let mut words = message.to_owned();
    numbers.into_iter().rev().for_each(|at| words.replace_range(at, "<n>"));
    Some(Figure { words, gap })
}

fn numbers(message: &str) -> Vec<Range<usize>> {
    let (bytes, mut numbers, mut at) = (message.as_bytes(), Vec::new(), 0);
    while let Some(&byte) = bytes.get(at) {
        let word = bytes[at..].iter().take_while(|&&it| it.is_ascii_alphanumeric() || b"_.".contains(&it)).count();
        let number = message.get(at..at + word).unwrap_or_default().trim_end_matches('.');
        if byte.is_ascii_digit() && number.bytes().all(|it| it.is_ascii_digit() || it == b'.') {
            numbers.push(at..at + number.len());
        }
        // An apostrophe follows a letter, and opens nothing.
        let opens = b"'\"`".contains(&byte) && !bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric);
        let quoted = opens.then(|| bytes[at + 1..].iter().position(|&it| it == byte)).flatten();
        at += quoted.map_or(word.max(1), |length| length + 2);
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_and_in_other_errors_are_no_figures() {
        for message in ["Expected 2 arguments, but got 3.", "Too many arguments for \"f 2\"", "é too long: v2", "'"] {
            assert!(of(message).is_none(), "{message}");
        }
        let figure = of("Function's complexity (14) in `step 2` exceeds 10.").unwrap();
        assert_eq!((&*figure.words, figure.gap), ("Function's complexity (<n>) in `step 2` exceeds <n>.", 400));
    }
}

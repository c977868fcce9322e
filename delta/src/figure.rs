//! Errors that say by how much a limit is missed: `too complex (14 > 10)`, `50% of lines are covered, and 90% must be`.

use std::ops::Range;

use common::code;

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

/// The figure of a message of one line, or those of an output that no dialect could read. The rest of such an output,
/// as a table of coverage, moves with its figures.
pub(crate) fn of(code: &str, message: &str) -> Option<Figure> {
    let gap = match message.contains('\n') {
        false => gap_in(message)?,
        true if code == code::CHECK_FAILED => message.lines().skip(1).filter_map(gap_in).reduce(u32::saturating_add)?,
        true => return None,
    };
    let without_numbers = |line: &str| {
        let mut words = line.to_owned();
        numbers(line).into_iter().rev().for_each(|at| words.replace_range(at, "<n>"));
        words
    };
    Some(Figure { words: message.lines().map(without_numbers).collect::<Vec<_>>().join("\n"), gap })
}

/// For a line that speaks of a limit, and has a figure, or a figure and the limit, outside its quotes.
fn gap_in(line: &str) -> Option<u32> {
    let has = |words: &[&str]| words.iter().any(|word| line.contains(word));
    if !line.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let value = |at: &Range<usize>| line[at.clone()].parse().ok().map(|value: f64| (value * 100.0).round() as u32);
    match &numbers(line)[..] {
        [_] | [_, _] if !has(&WORDS_OF_A_LIMIT) => None,
        [figure] if has(&MORE_IS_BETTER) => Some(u32::MAX - value(figure)?),
        [figure] => value(figure),
        [one, other] => Some(value(one)?.abs_diff(value(other)?)),
        _ => None,
    }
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
            assert!(of("E", message).is_none(), "{message}");
        }
        let figure = of("E", "Function's complexity (14) in `step 2` exceeds 10.").unwrap();
        assert_eq!((&*figure.words, figure.gap), ("Function's complexity (<n>) in `step 2` exceeds <n>.", 400));
    }
}

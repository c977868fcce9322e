//! An `if` around a test's assertions, which is no new skip when it is turned into an early `return`.

use std::ops::Range;

use common::hash;

use crate::source::{Branch, Source, unquoted};

/// For an `if` around all that is left of a test: the fingerprints of the conditions on which an early `return` in its
/// place would do the same.
pub(super) fn as_early_return(source: &Source, branch: &Branch, test: &Range<usize>) -> Vec<u64> {
    let is_last = source.texts(branch.block.end..test.end).all(|text| text == ";");
    let is_simple = !source.has(branch.condition.clone(), &["and", "or", "&&", "||"]);
    if !is_last || !is_simple {
        return Vec::new();
    }
    let words: Vec<&str> = source.significant(branch.condition.clone()).map(unquoted).collect();
    let mut opposites = vec![[&["!"], &words[..]].concat(), [&["not"], &words[..]].concat()];
    let opposite = |(at, &word): (usize, &&str)| {
        let other: &[&str] = match word {
            "!" | "not" => &[],
            "==" => &["!="],
            "!=" => &["=="],
            "===" => &["!=="],
            "!==" => &["==="],
            "is" => &["is", "not"],
            "in" => &["not", "in"],
            "<" => &[">="],
            ">=" => &["<"],
            ">" => &["<="],
            "<=" => &[">"],
            _ => return None,
        };
        Some([&words[..at], other, &words[at + 1..]].concat())
    };
    opposites.extend(words.iter().enumerate().take(20).filter_map(opposite));
    opposites.into_iter().map(hash::of_parts).collect()
}

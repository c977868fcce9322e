//! A line's words as hashes. They are stored, so the way they are made must stay.

use std::sync::LazyLock;

use common::hash;

/// The hash of how a line begins, which an edit of its value or its arguments leaves alone. 0 is no line.
pub(crate) type Stem = u16;

/// Stands for the top and the bottom of the file.
pub(crate) const EDGE: Stem = 1;
pub(crate) const BRANCHING: &str =
    "if else elif elseif for foreach while do switch match case try catch finally return with loop";

/// Whether lines all over a file begin so, as with `if (` and `else`.
pub(crate) fn is_commonplace(stem: Stem) -> bool {
    static STEMS: LazyLock<Vec<Stem>> = LazyLock::new(|| {
        let starts = BRANCHING.split(' ').chain(["else if", "break", "continue"]);
        starts.map(|start| stem_of(digest(words(start)))).collect()
    });
    STEMS.contains(&stem)
}

pub(crate) fn stem_of(digest: u32) -> Stem {
    (digest as Stem).max(EDGE + 1)
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub(crate) fn digest<P: AsRef<[u8]>>(parts: impl Iterator<Item = P>) -> u32 {
    let hash = hash::of_parts(parts);
    ((hash >> 32) ^ hash) as u32
}

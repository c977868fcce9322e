//! Small operations on text that comes from users and tools.

use std::borrow::Cow;

pub const CUT_MARK: &str = "…[cut]";

/// At most `max_bytes` of the text (or the mark's own length), ending in a mark if any was dropped.
pub fn cut(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return Cow::Borrowed(text);
    }
    let end = text.floor_char_boundary(max_bytes.saturating_sub(CUT_MARK.len()));
    Cow::Owned([&text[..end], CUT_MARK].concat())
}

/// The last `max_bytes` of the text.
pub fn tail(text: &str, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..]
}

/// The text with every character that could drive a terminal spelled out. Line feeds and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(drives_terminal) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            c if drives_terminal(c) => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    Cow::Owned(shown)
}

/// The text as one printable line: each line break, with the blanks around it, becomes a space.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if !text.contains('\n') {
        return printable(text);
    }
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    Cow::Owned(printable(&lines.join(" ")).into_owned())
}

/// Appends `line` to `clean` without its terminal escapes: colours, cursor moves, links and character sets.
pub fn strip_escapes(line: &str, clean: &mut String) {
    let mut rest = line;
    while let Some(start) = memchr::memchr(0x1b, rest.as_bytes()) {
        clean.push_str(&rest[..start]);
        rest = &rest[start + 1..];
        rest = &rest[rest.ceil_char_boundary(escape_length(rest.as_bytes()))..];
    }
    clean.push_str(rest);
}

/// What a line leaves on a terminal: the part after its last CR, without escapes.
pub fn as_displayed(line: &str) -> String {
    let mut displayed = String::new();
    strip_escapes(line.rsplit('\r').next().unwrap_or(line), &mut displayed);
    displayed
}

/// `1 error`, `2 errors`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The candidate that `word` is most likely a misspelling of, whatever the letter case.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates.into_iter().min_by_key(|candidate| edit_distance(word, candidate))
}

/// Levenshtein distance, ignoring case. Only the first 200 characters count, which bounds the work.
pub fn edit_distance(a: &str, b: &str) -> usize {
    let folded = |text: &str| -> Vec<char> { text.chars().flat_map(char::to_lowercase).take(200).collect() };
    let (a, b) = (folded(a), folded(b));
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.iter().enumerate() {
        let mut diagonal = row[0];
        row[0] = i + 1;
        for (j, y) in b.iter().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

/// The words as a shell would need them typed.
pub fn shell_words<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quote = |word: &str| {
        let plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=,+@%".contains(c));
        if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

pub(crate) fn drives_terminal(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    (c.is_control() && c != '\n' && c != '\t') || reorders_text
}

/// How many of the bytes after an ESC belong to its sequence.
fn escape_length(bytes: &[u8]) -> usize {
    let through = |from: usize, is_last: fn(u8) -> bool| {
        bytes.iter().skip(from).position(|&byte| is_last(byte)).map_or(bytes.len(), |at| from + at + 1)
    };
    match bytes.first() {
        Some(b'[') => through(1, |byte| !(0x20..0x40).contains(&byte)),
        // Ends with BEL, or just before the ESC of `ESC \`, which is then a sequence of its own.
        Some(b']') => match memchr::memchr2(0x07, 0x1b, bytes) {
            Some(at) => at + usize::from(bytes[at] == 0x07),
            None => bytes.len(),
        },
        Some(0x20..=0x7e) => through(0, |byte| !(0x20..0x30).contains(&byte)),
        _ => 0,
    }
}

/// Which bytes are ASCII letters, digits or among `others`. A table costs half of what the comparisons do.
pub const fn alphanumerics_and(others: &[u8]) -> [bool; 256] {
    let (mut table, mut at) = ([false; 256], 0);
    while at < 128 {
        table[at] |= (at as u8).is_ascii_alphanumeric();
        if at < others.len() {
            table[others[at] as usize] = true;
        }
        at += 1;
    }
    table
}

/// Where the first such byte is. `is_wanted` should not branch, so that the compiler tests a whole block at once.
pub(crate) fn first_byte(text: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let has_none = |block: &[u8; 16]| !block.iter().fold(false, |found, &byte| found | is_wanted(byte));
    let blocks = text.as_chunks().0;
    let passed = blocks.iter().take_while(|block| has_none(block)).count();
    if passed == blocks.len() && text.last_chunk().is_some_and(has_none) {
        return None;
    }
    text[passed * 16..].iter().position(|&byte| is_wanted(byte)).map(|at| passed * 16 + at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_vanish_even_inside_a_path() {
        let mut clean = String::new();
        strip_escapes("\x1b[1msrc/\x1b]8;;file:///a\x1b\\a.py\x1b]8;;\x07\x1b(B\x1b[m: é\x1b", &mut clean);
        assert_eq!(clean, "src/a.py: é");
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(one_line("a\x1b[2J\n  b\rc"), r"a\u{1b}[2J b\rc");
    }

    #[test]
    fn nearest_finds_the_intended_word() {
        assert_eq!(nearest("comand", ["config", "command", "name"]), Some("command"));
    }
}

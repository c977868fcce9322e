//! Keeps a project's words from acting on whoever shows them. A terminal obeys escape codes; GitHub's runner obeys a
//! line that starts with `::`; and it, Azure's and TeamCity's obey `##[`, `##vso[` and `##teamcity[` anywhere in a line.
//!
//! `Output` and `say` apply this as they write. Text that has been through it once is not changed again.

use std::borrow::Cow;

use crate::text;

/// Whole lines, with control characters spelled out and a backslash in each command.
pub fn lines(words: &str) -> Cow<'_, str> {
    let words = inline(words);
    if !words.contains("::") {
        return words;
    }
    let line = |line: &str| match line.split_at(line.len() - line.trim_start().len()) {
        (indent, rest) if rest.starts_with("::") => format!("{indent}\\{rest}"),
        _ => line.to_owned(),
    };
    Cow::Owned(words.split_inclusive('\n').map(line).collect())
}

/// The same for words that do not start their line.
pub fn inline(words: &str) -> Cow<'_, str> {
    let words = text::printable(words);
    if words.contains("##") { Cow::Owned(with_backslashes(&words, |count| count.max(1))) } else { words }
}

/// JSON that gives the same values. All that is escaped here can stand only inside a string.
pub fn json(document: &str) -> Cow<'_, str> {
    if !may_need_escapes(document.as_bytes()) {
        return Cow::Borrowed(document);
    }
    let mut safe = String::with_capacity(document.len() + 8);
    for (at, c) in document.char_indices() {
        let is_live = if c == '[' { names_a_command(&document[..at]) } else { c > '~' && text::drives_terminal(c) };
        if is_live {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    Cow::Owned(safe)
}

/// Every record passes through here.
pub(crate) fn may_need_escapes(mut json: &[u8]) -> bool {
    while let Some(at) = text::first_byte(json, |byte| (byte == b'#') | (byte > b'~')) {
        match &json[at..] {
            [b'#', rest @ ..] if !rest.starts_with(b"#") => json = rest,
            _ => return true,
        }
    }
    false
}

/// For a line that is read back: `unquoted` undoes this, also where the words had such a backslash of their own.
pub(crate) fn quoted(words: &str) -> String {
    with_backslashes(words, |count| count + 1)
}

pub(crate) fn unquoted(words: &str) -> String {
    with_backslashes(words, |count| count.saturating_sub(1))
}

/// Changes the number of backslashes between each command's name and its bracket.
fn with_backslashes(words: &str, change: fn(usize) -> usize) -> String {
    let mut changed = String::with_capacity(words.len() + 1);
    for piece in words.split_inclusive('[') {
        match piece.strip_suffix('[').map(|before| before.trim_end_matches('\\')).filter(|it| names_a_command(it)) {
            Some(name) => changed.extend([name, &"\\".repeat(change(piece.len() - name.len() - 1)), "["]),
            None => changed.push_str(piece),
        }
    }
    changed
}

fn names_a_command(before_bracket: &str) -> bool {
    before_bracket.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with("##")
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIVE: &str = "::error::a\n \t::stop-commands::b ##[group]c ###vso[task.complete] ##teamcity[x] \x1b[2J\u{9b}";

    #[test]
    fn commands_get_one_backslash_and_other_words_none() {
        let once = lines(LIVE);
        let expected = r"::stop-commands::b ##\[group]c ###vso\[task.complete] ##teamcity\[x] \u{1b}[2J\u{9b}";
        assert_eq!(once, format!("\\::error::a\n \t\\{expected}"));
        assert_eq!(lines(&once), once);
        let harmless = "## [1.0] a::b #[test] x[1] é";
        assert_eq!(lines(harmless), harmless);
    }

    #[test]
    fn json_and_quoted_words_read_back_the_same() {
        let words = format!("{LIVE} ##\\[ \u{202e}é");
        let safe = json(&serde_json::to_string(&[&words]).unwrap()).into_owned();
        assert_eq!(lines(&safe), safe);
        assert_eq!(serde_json::from_str::<[String; 1]>(&safe).unwrap(), [&*words]);
        assert_eq!(unquoted(&quoted(&words)), words);
    }
}

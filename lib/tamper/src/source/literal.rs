//! Where a comment or a string ends. Each function takes the text from its first byte and returns its length.

use memchr::memmem;

use super::token::{Language, is_string};

/// A regular expression longer than this is read as division, which keeps a line of stray slashes cheap.
const MAX_REGEX: usize = 1000;

pub fn comment(language: Language, rest: &[u8]) -> Option<usize> {
    let line = || memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    match (language, rest) {
        (Language::Php, [b'#', b'[', ..]) => None,
        (Language::Python | Language::Php, [b'#', ..]) => Some(line()),
        (Language::Python, _) => None,
        (_, [b'/', b'/', ..] | [b'#', b'!', b'/', ..]) => Some(line()),
        (Language::Rust, [b'/', b'*', ..]) => Some(nested_comment(rest)),
        (_, [b'/', b'*', ..]) => Some(through(rest, 2, b"*/")),
        (Language::Php, [b'?', b'>', ..]) => Some(through(rest, 2, b"<?")),
        _ => None,
    }
}

/// `last` is the token before, which tells a regular expression from a division.
pub fn string(language: Language, rest: &[u8], last: &str) -> Option<usize> {
    match (language, rest) {
        (Language::Python, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => Some(quoted(rest, 3, true)),
        (Language::Rust, [b'\'', b'\\', ..]) => Some(quoted(rest, 1, false)),
        (Language::Rust, [b'\'', first, ..]) => {
            let end = 1 + (first.leading_ones() as usize).max(1);
            (rest.get(end) == Some(&b'\'')).then_some(end + 1)
        }
        (Language::Rust | Language::Php, [b'"' | b'\'', ..]) => Some(quoted(rest, 1, true)),
        (_, [b'"' | b'\'', ..]) => Some(quoted(rest, 1, false)),
        (Language::Go, [b'`', ..]) => Some(through(rest, 1, b"`")),
        (Language::JavaScript | Language::Php, [b'`', ..]) => Some(template(rest)),
        (Language::JavaScript, [b'/', ..]) if expects_value(last) => regex(rest),
        (Language::Php, [b'<', b'<', b'<', ..]) => heredoc(rest),
        _ => None,
    }
}

/// For the text after Rust's `r`: how many `#` lead it, and the length of the string after them.
pub fn raw_string(rest: &[u8]) -> Option<(usize, usize)> {
    let hashes = rest.iter().take(256).take_while(|&&byte| byte == b'#').count();
    let closer = [b"\"", &rest[..hashes]].concat();
    (rest.get(hashes) == Some(&b'"')).then(|| (hashes, through(&rest[hashes..], 1, &closer)))
}

fn through(rest: &[u8], from: usize, closer: &[u8]) -> usize {
    memmem::find(&rest[from..], closer).map_or(rest.len(), |at| from + at + closer.len())
}

fn nested_comment(rest: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < rest.len() {
        (depth, at) = match rest[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

fn quoted(rest: &[u8], quotes: usize, spans_lines: bool) -> usize {
    let mut at = quotes;
    while let Some(found) = rest.get(at..).and_then(|left| memchr::memchr3(rest[0], b'\\', b'\n', left)) {
        at += found;
        match rest[at] {
            b'\\' => at += 2,
            b'\n' if !spans_lines => return at,
            _ if rest[at..].starts_with(&rest[..quotes]) => return at + quotes,
            _ => at += 1,
        }
    }
    rest.len()
}

fn template(rest: &[u8]) -> usize {
    let (mut open, mut at) = (vec![b'`'], 1);
    while let (Some(&innermost), Some(&byte)) = (open.last(), rest.get(at)) {
        match (innermost, byte) {
            (_, b'\\') => at += 1,
            (b'`', b'`') | (b'{', b'}') => drop(open.pop()),
            (b'`', b'{') if rest[at - 1] == b'$' && rest[at - 2] != b'\\' => open.push(byte),
            (b'{', b'{' | b'`') => open.push(byte),
            (b'{', b'"' | b'\'') => at += quoted(&rest[at..], 1, false) - 1,
            _ => {}
        }
        at += 1;
    }
    at.min(rest.len())
}

fn expects_value(last: &str) -> bool {
    matches!(last, "" | "return" | "typeof" | "case" | "=>")
        || (!is_string(last) && last.ends_with(['(', '[', '{', ',', ';', ':', '=', '!', '&', '|', '?']))
}

fn regex(rest: &[u8]) -> Option<usize> {
    let (mut in_class, mut at) = (false, 1);
    while at < MAX_REGEX {
        match *rest.get(at)? {
            b'\n' => return None,
            b'\\' => at += 1,
            b'/' if !in_class => return Some(at + 1),
            bracket @ (b'[' | b']') => in_class = bracket == b'[',
            _ => {}
        }
        at += 1;
    }
    None
}

fn heredoc(rest: &[u8]) -> Option<usize> {
    let start = 3 + rest[3..].iter().take(8).take_while(|byte| b" '\"".contains(byte)).count();
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let name = &rest[start..start + rest[start..].iter().take_while(|byte| in_name(byte)).count()];
    let closes = |newline: usize| {
        let indent = rest[newline + 1..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let after = rest[newline + 1 + indent..].strip_prefix(name)?;
        (!after.first().is_some_and(in_name)).then_some(rest.len() - after.len())
    };
    (!name.is_empty()).then(|| memchr::memchr_iter(b'\n', rest).find_map(closes).unwrap_or(rest.len()))
}

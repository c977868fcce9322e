//! Takes out of a message what changes from run to run while the problem stays the same: addresses, timings, dates,
//! ids and temporary paths.

use std::borrow::Cow;

const TEMPORARY_FOLDERS: [&str; 6] =
    ["/tmp/", "/var/tmp/", "/var/folders/", "/private/var/folders/", "/private/tmp/", "/dev/shm/"];
const TIME_UNITS: [&str; 12] =
    ["milliseconds", "seconds", "second", "minutes", "secs", "sec", "min", "ms", "µs", "us", "ns", "s"];

/// Starts the hint that ends a missing section's message. The hint changes as other headings come and go.
pub const NEAREST_HEADING: &str = "; nearest heading: ";

/// The text as it would read on any run.
pub fn scrub(text: &str) -> Cow<'_, str> {
    rewrite(text, volatile)
}

/// The same, and without line numbers, which move when code above them is edited.
pub fn scrub_with_line_numbers(text: &str) -> Cow<'_, str> {
    let hint = memchr::memchr_iter(b';', text.as_bytes()).find(|&at| text[at..].starts_with(NEAREST_HEADING));
    rewrite(&text[..hint.unwrap_or(text.len())], |rest| volatile(rest).or_else(|| place(rest)))
}

/// How many bytes of volatile text start here, and what stands in for them. Every word of every message comes through
/// here, so its first byte picks the rules to try.
fn volatile(text: &str) -> Option<(usize, &'static str)> {
    match text.as_bytes().first()? {
        b'/' => temporary_path(text),
        b'0'..=b'9' => address(text)
            .or_else(|| date(text))
            .or_else(|| clock_time(text))
            .or_else(|| uuid(text))
            .or_else(|| timing(text)),
        b'a'..=b'f' | b'A'..=b'F' => uuid(text),
        b'p' | b'P' => process_id(text),
        _ => None,
    }
}

fn place(text: &str) -> Option<(usize, &'static str)> {
    match text.as_bytes().first()? {
        b'l' | b'L' | b'c' => line_number(text),
        b'.' | b'(' => position(text),
        _ => None,
    }
}

fn rewrite(text: &str, rule: impl Fn(&str) -> Option<(usize, &'static str)>) -> Cow<'_, str> {
    if !text.bytes().any(|byte| byte.is_ascii_digit() || byte == b'/') {
        return Cow::Borrowed(text);
    }
    let bytes = text.as_bytes();
    let (mut steady, mut copied, mut at) = (String::new(), 0, 0);
    while at < bytes.len() {
        match bytes[at].is_ascii_graphic().then(|| rule(&text[at..])).flatten() {
            Some((length, stand_in)) => {
                steady.push_str(&text[copied..at]);
                steady.push_str(stand_in);
                at += length;
                copied = at;
            }
            None => at += 1,
        }
        // No rule starts inside a word, nor at its end except with a dot.
        if is_in_word(bytes[at - 1]) {
            at += bytes[at..].iter().take_while(|&&byte| is_in_word(byte)).count();
            at += usize::from(bytes.get(at).is_some_and(|&byte| byte != b'.'));
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(steady + &text[copied..]) }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn temporary_path(text: &str) -> Option<(usize, &'static str)> {
    (text.starts_with('/') && TEMPORARY_FOLDERS.iter().any(|folder| text.starts_with(folder)))
        .then(|| (text.find(|c: char| c.is_whitespace() || "'\"`),;:]>".contains(c)).unwrap_or(text.len()), "<tmp>"))
}

fn address(text: &str) -> Option<(usize, &'static str)> {
    let digits = text.strip_prefix("0x")?.bytes().take_while(u8::is_ascii_hexdigit).count();
    (digits >= 6).then_some((2 + digits, "<address>"))
}

fn date(text: &str) -> Option<(usize, &'static str)> {
    let day = shape(text, "9999-99-99").or_else(|| shape(text, "9999/99/99"))?;
    // A date with no time of day is more likely data than the moment of the run.
    let (time, _) = clock_time(text[day..].strip_prefix(['T', ' '])?)?;
    Some((day + 1 + time, "<time>"))
}

fn clock_time(text: &str) -> Option<(usize, &'static str)> {
    let whole = shape(text, "99:99:99").or_else(|| shape(text, "9:99:99"))?;
    Some((whole + fraction(&text[whole..]), "<time>"))
}

fn uuid(text: &str) -> Option<(usize, &'static str)> {
    Some((shape(text, "ffffffff-ffff-ffff-ffff-ffffffffffff")?, "<id>"))
}

fn timing(text: &str) -> Option<(usize, &'static str)> {
    let mut end = digits(text)?;
    if let Some(seconds) = text[end..].strip_prefix('m').and_then(digits) {
        end += 1 + seconds;
    }
    end += fraction(&text[end..]);
    end += usize::from(text[end..].starts_with(' '));
    let unit = TIME_UNITS.iter().find(|unit| text[end..].starts_with(*unit))?;
    end += unit.len();
    (!text[end..].starts_with(char::is_alphanumeric)).then_some((end, "<duration>"))
}

fn process_id(text: &str) -> Option<(usize, &'static str)> {
    Some((labelled_number(text, &["pid ", "pid=", "pid: ", "PID ", "PID: "])?, "pid <n>"))
}

fn line_number(text: &str) -> Option<(usize, &'static str)> {
    Some((labelled_number(text, &["line ", "Line ", "lines ", "column "])?, "line <n>"))
}

/// The `.py:3:7` of `a.py:3:7`, the `.ts(3,7)` of `a.ts(3,7)`, and a parser's `(3:7)`.
fn position(text: &str) -> Option<(usize, &'static str)> {
    let extension = match text.strip_prefix('.') {
        Some(rest) => 1 + Some(rest.bytes().take(8).take_while(u8::is_ascii_alphabetic).count()).filter(|&n| n > 0)?,
        None if text.starts_with('(') => 0,
        None => return None,
    };
    let line_end = extension + 1 + digits(text[extension..].strip_prefix([':', '('])?)?;
    let column = text[line_end..].strip_prefix([':', ',']).and_then(digits).map_or(0, |length| length + 1);
    (extension > 0 || text[line_end..].starts_with(':')).then_some((line_end + column, "<place>"))
}

fn labelled_number(text: &str, labels: &[&str]) -> Option<usize> {
    labels.iter().find_map(|label| Some(label.len() + digits(text.strip_prefix(label)?)?))
}

fn digits(text: &str) -> Option<usize> {
    Some(text.bytes().take_while(u8::is_ascii_digit).count()).filter(|&count| count > 0)
}

fn fraction(text: &str) -> usize {
    text.strip_prefix(['.', ',']).and_then(digits).map_or(0, |length| length + 1)
}

/// Matches a template in which `9` is a digit and `f` a hexadecimal one.
fn shape(text: &str, template: &str) -> Option<usize> {
    let fits = |(byte, wanted): (&u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'f' => byte.is_ascii_hexdigit(),
        _ => *byte == wanted,
    };
    text.as_bytes().get(..template.len())?.iter().zip(template.bytes()).all(fits).then_some(template.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn volatile_text_gives_way() {
        assert_eq!(
            scrub("<A at 0x7f3a5c2b1d90> read '/tmp/pytest-7/é.txt' in 1.25s at 2026-03-04T10:15:07.123Z, pid 41"),
            "<A at <address>> read '<tmp>' in <duration> at <time>Z, pid <n>"
        );
        assert_eq!(
            scrub_with_line_numbers("defined on line 12, see a.py:3:7 and b.ts(4,1) (2:5)"),
            "defined on line <n>, see a<place> and b<place>) <place>)"
        );
    }

    #[test]
    fn what_tells_errors_apart_stays() {
        for text in ["expected 3, got 4", "TS2322 0xff", "takes 2 strings", "due 2026-03-04", "f(1) at v2.0", "sha256s"]
        {
            assert_eq!(scrub_with_line_numbers(text), text);
        }
    }
}

//! Takes out of a message what a tool words differently from run to run, or after an edit elsewhere, while the error
//! stays the same. A message with none of it is left as it is, so stored fingerprints keep their meaning.

use std::borrow::Cow;

use common::steady;

/// How a guess at the intended name begins. It runs to its question mark.
const GUESSES: [&str; 4] = ["Did you mean", "did you mean", "; maybe ", "Perhaps you meant"];
/// tsc has one code for an error with a guess, and another for the same without.
const CODES_WITH_A_GUESS: [(&str, &str); 8] = [
    ("TS2551", "TS2339"),
    ("TS2552", "TS2304"),
    ("TS2561", "TS2353"),
    ("TS2662", "TS2304"),
    ("TS2663", "TS2304"),
    ("TS2724", "TS2305"),
    ("TS2820", "TS2322"),
    ("TS2833", "TS2503"),
];

/// The code and the message, as they would read on any run.
pub(crate) fn of_error<'a>(code: &'a str, message: &'a str) -> (&'a str, Cow<'a, str>) {
    let mut words = steady::scrub_with_line_numbers(message);
    let mut code = code;
    if let Some(plain) = without_guess(code, &words) {
        words = plain.into();
        code = CODES_WITH_A_GUESS.iter().find(|(guessing, _)| *guessing == code).map_or(code, |(_, plain)| plain);
    }
    (code, in_no_order(&words).map_or(words, Cow::Owned))
}

/// A test's id, without the values that are made anew for each run. A duration is data: `a[1s]` is not `a[2s]`.
pub(crate) fn of_test_id(id: &str) -> Cow<'_, str> {
    let scrubbed = Some(steady::scrub(id)).filter(|it| !it.contains("<duration>")).unwrap_or(id.into());
    let words = || scrubbed.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    if words().all(|word| fresh_start(word).is_none()) {
        return scrubbed;
    }
    let steady = |word: &str| fresh_start(word).map_or(word.to_owned(), |length| format!("<id>{}", &word[length..]));
    words().map(steady).collect::<String>().into()
}

/// The length of the UUID without dashes, or the seconds since 1970 or a finer count, that the word is.
fn fresh_start(word: &str) -> Option<usize> {
    let value = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    let whole = value.split('.').next()?;
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let is_time = is_number && matches!(whole.len(), 10 | 13 | 16 | 19) && ("16".."22").contains(&whole);
    let is_uuid = value.len() == 32 && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_time || is_uuid).then_some(value.len())
}

fn without_guess(code: &str, message: &str) -> Option<String> {
    let end = message.rfind('?')?;
    let start = GUESSES.iter().filter_map(|guess| message[..end].find(guess)).min()?;
    let (before, after) = (&message[..start], &message[end + 1..]);
    let after = if before.ends_with('(') { after.trim_start_matches(')') } else { after };
    let before = before.trim_end_matches([' ', ';', ',', '(', '\n']);
    let before = match code {
        "TS2561" => before.replacen(", but '", ", and '", 1),
        "TS2724" => format!("Module {}", before.replacen(" member named ", " member ", 1)),
        // Only tsc ends a message with a full stop when no guess follows.
        _ if code.starts_with("TS") => before.to_owned(),
        _ => before.trim_end_matches('.').to_owned(),
    };
    Some(before + after)
}

/// A checker lists a union's members in the order in which it met them, anywhere in the project, and tsc goes on to
/// explain the first member that does not fit.
fn in_no_order(message: &str) -> Option<String> {
    let (headline, explanation) = message.split_once('\n').unwrap_or((message, ""));
    if !has_union(message) {
        return explanation.trim_start().starts_with("Type '\"").then(|| headline.to_owned());
    }
    let quote = headline.chars().find(|c| "'\"`".contains(*c)).unwrap_or('\'');
    let sorted = |quoted: &str| {
        let mut words: Vec<&str> = quoted.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        words.sort_unstable();
        match has_union(quoted) {
            false => quoted.to_owned(),
            // Which members are left out of a long one depends on their order too.
            true if quoted.contains(" more ...") => "<union>".to_owned(),
            true => words.join("|"),
        }
    };
    Some(headline.split(quote).map(sorted).collect::<Vec<_>>().join("'"))
}

fn has_union(text: &str) -> bool {
    text.contains(" | ") || (text.contains('[') && (text.contains("Union[") || text.contains("Literal[")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_fresh_values_leave_a_test_id() {
        for (id, steady) in [
            ("::a[2026-03-04 10:15:07.123456]", "::a[<time>]"),
            ("::a[1767086513.25-x]", "::a[<id>-x]"),
            (" > keeps 1767086513250", " > keeps <id>"),
            ("::a[3f2b8c1d9e0a4b7c8d6e5f4a3b2c1d0e]", "::a[<id>]"),
        ] {
            assert_eq!(of_test_id(id), steady);
        }
        for id in ["::a[1s]", "::a[2026-03-04]", "::a[4294967296]", "::a[1234567890]", " > é 17"] {
            assert_eq!(of_test_id(id), id);
        }
    }

    #[test]
    fn other_members_or_other_sides_make_another_error() {
        let words = |message| of_error("TS2322", message).1;
        let first = words("Type 'A | B' is not assignable to type 'C'.");
        assert_eq!(first, words("Type 'B | A' is not assignable to type 'C'."));
        assert_ne!(first, words("Type 'A | D' is not assignable to type 'C'."));
        assert_ne!(first, words("Type 'C' is not assignable to type 'A | B'."));
    }
}

//! Fills a template's placeholders (`[tool name]`, `<name>`, `{{name}}`, `...`) so that the code around them can be
//! compiled. Lines stay where they are. A placeholder excuses itself only, never the rest of the block.

use std::collections::HashMap;

use super::language::Language;
use super::words::words;

const MAX_PLACEHOLDER: usize = 200;
const BRACKETS: [(&str, &str); 5] = [("{{", "}}"), ("${", "}"), ("{", "}"), ("[", "]"), ("<", ">")];
const KEYWORDS: [&str; 13] =
    ["and", "or", "not", "is", "in", "if", "else", "for", "None", "True", "False", "true", "false"];

pub fn fill(language: Language, code: &str) -> String {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    words(code).for_each(|word| *uses.entry(word).or_default() += 1);
    let stand_in = if language == Language::Json { "0" } else { "placeholder" };
    let (mut filled, mut rest) = (String::with_capacity(code.len()), code);
    while let Some(at) = rest.find(['[', '<', '{', '$', '.', '…', '/']) {
        filled.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some(after) = elision(language, rest) {
            rest = elide(language, &mut filled, after, stand_in);
        } else if let Some(after) = placeholder(&filled, rest, &uses) {
            // Alone on its line it stands for statements or members, which only Python cannot do without.
            rest = match is_alone(&filled, after) && language != Language::Python {
                true => elide(language, &mut filled, after, stand_in),
                false => {
                    filled.push_str(stand_in);
                    after
                }
            };
        } else {
            let (first, after) = rest.split_at(rest.ceil_char_boundary(1));
            filled.push_str(first);
            rest = after;
        }
    }
    filled + rest
}

/// What follows the `...` that the text starts with, unless that is JavaScript's or PHP's spread.
fn elision(language: Language, text: &str) -> Option<&str> {
    let comment =
        text.strip_prefix("//").filter(|_| language == Language::Json).map(|comment| comment.trim_start_matches(' '));
    let dots = comment.unwrap_or(text);
    let after = dots.strip_prefix("...").or_else(|| dots.strip_prefix('…'))?;
    // As in `... and the rest`, to the end of the line or of the braces.
    let line_end = after.bytes().take(MAX_PLACEHOLDER).position(|byte| byte == b'\n' || byte == b'}');
    let (line, next_lines) = after.split_at_checked(line_end.unwrap_or(after.len())).unwrap_or((after, ""));
    let is_remark = line.starts_with(' ')
        && line.len() < MAX_PLACEHOLDER
        && line.chars().all(|c| c.is_alphabetic() || " .…".contains(c));
    if comment.is_some() || (is_remark && line.contains(char::is_alphabetic)) {
        return Some(next_lines);
    }
    (!after.starts_with(|c: char| c.is_alphanumeric() || "_$[({.".contains(c))).then_some(after)
}

/// Writes what stands for left-out code, and returns the text to go on with.
fn elide<'a>(language: Language, filled: &mut String, after: &'a str, stand_in: &str) -> &'a str {
    let near = common::text::tail(filled, MAX_PLACEHOLDER).trim_end();
    let is_item = near.ends_with(['(', '[', '{', ',']);
    let after_one_of = |words: &[&str]| words.iter().any(|word| near.ends_with(word));
    let needs_a_value = match language {
        Language::Json => near.ends_with(':'),
        Language::Python => !is_item || near.ends_with('['),
        _ => !starts_line(filled) && after_one_of(&["=", ":", ">", "[", "return", "if (", "while (", "switch ("]),
    };
    if needs_a_value && !(near.ends_with('[') && after.starts_with('\n')) {
        filled.push_str(stand_in);
        return after;
    }
    let after = after.trim_start_matches(' ').strip_prefix(',').unwrap_or(after);
    if language == Language::Json && near.ends_with(',') && after.trim_start().starts_with([']', '}']) {
        let comma = filled.trim_end().len() - 1;
        filled.replace_range(comma..=comma, " ");
    }
    after
}

/// What follows the placeholder that the text starts with.
fn placeholder<'a>(before: &str, text: &'a str, uses: &HashMap<&str, usize>) -> Option<&'a str> {
    let (open, close) = BRACKETS.into_iter().find(|(open, _)| text.starts_with(open))?;
    let rest = &text[open.len()..];
    let length = rest.bytes().take(MAX_PLACEHOLDER).position(|byte| byte == close.as_bytes()[0] || byte == b'\n')?;
    let (inside, after) = (&rest[..length], rest[length..].strip_prefix(close)?);
    let inside = match open {
        "{{" => inside.trim(),
        _ => {
            inside.trim_start_matches("... ").trim_start_matches("...").trim_end_matches(" ...").trim_end_matches("...")
        }
    };
    let is_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    if !inside.starts_with(char::is_alphabetic) || KEYWORDS.contains(&inside) || before.ends_with([')', ']', '"', '\''])
    {
        return None;
    }
    let is_glued = before.ends_with('_') || after.starts_with(['_', '(', '.']);
    let follows_a_name = before.ends_with(char::is_alphanumeric);
    let fits = match open {
        "{" => {
            inside.chars().all(is_name)
                && (is_glued || ["def ", "class ", "from "].iter().any(|word| before.ends_with(word)))
        }
        _ if inside.chars().all(is_name) => true,
        "{{" => inside.chars().all(|c| is_name(c) || " .|".contains(c)),
        _ => {
            let marks = if is_alone(before, after) { " ./',:()" } else { " ./':" };
            !follows_a_name && inside.chars().all(|c| is_name(c) || marks.contains(c)) && is_prose(inside, uses)
        }
    };
    fits.then_some(after)
}

/// Tells `[your code here]` from a list that lacks a comma, such as `[a b]`, and from a broken comprehension.
fn is_prose(text: &str, uses: &HashMap<&str, usize>) -> bool {
    let words: Vec<&str> = words(text).collect();
    let is_comprehension = words.windows(3).any(|three| three[0] == "for" && three[2] == "in");
    let is_plain = |word: &&str| word.len() > 1 && word.chars().all(char::is_alphabetic) && !KEYWORDS.contains(word);
    let is_variable =
        |word: &&str| uses.get(word).is_some_and(|&count| count > 1) && !text.starts_with(char::is_uppercase);
    !is_comprehension && words.iter().any(|word| is_plain(word) && !is_variable(word))
}

fn is_alone(before: &str, after: &str) -> bool {
    starts_line(before) && after.trim_start_matches(' ').chars().next().is_none_or(|next| next == '\n')
}

fn starts_line(before: &str) -> bool {
    let before = common::text::tail(before, MAX_PLACEHOLDER).trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

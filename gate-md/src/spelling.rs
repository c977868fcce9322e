//! One way to write a heading that a rule names: `## Title`, `Title` at any level, or `### Phase {n}:`.

use common::text;
use markdown::Document;

use crate::search::is_word_edge;

#[derive(PartialEq)]
pub struct Spelling {
    pub as_written: String,
    pub level: usize,
    before_number: String,
    after_number: Option<String>,
    /// `2. Goals`, `4) Goals` and `Goals` are the same.
    ignores_numbering: bool,
}

impl Spelling {
    pub fn new(as_written: &str, ignores_numbering: bool) -> Option<Spelling> {
        let marks = as_written.trim_start().len() - as_written.trim_start().trim_start_matches('#').len();
        // Read as the document is, so that markup in it counts for as little.
        let line = format!("# {}", &as_written.trim_start()[marks..]);
        let title = Document::read(&line).headings.pop()?.text;
        let title = if ignores_numbering { unnumbered(&title) } else { &title };
        let (before, after) = title.split_once("{n}").map_or((title, None), |(before, after)| (before, Some(after)));
        (marks <= 6 && !title.is_empty()).then(|| Spelling {
            as_written: as_written.to_owned(),
            level: marks,
            before_number: before.to_owned(),
            after_number: after.map(str::to_owned),
            ignores_numbering,
        })
    }

    /// If the text starts with these words: what `{n}` stands for, which may be empty.
    pub fn starts<'a>(&self, text: &'a str) -> Option<&'a str> {
        let rest = if self.ignores_numbering { unnumbered(text) } else { text }.strip_prefix(&self.before_number)?;
        let (number, rest) = match self.after_number.as_deref() {
            None => ("", rest),
            Some(after) => {
                let (number, rest) = rest.split_at(number_length(rest)?);
                // Otherwise `Phase 2 - Cache` would be no phase, and pass unchecked.
                let for_colon =
                    after == ":" && (rest.is_empty() || rest.trim_start().starts_with([':', '.', '-', '–', '—', '(']));
                (number, if for_colon { rest } else { rest.strip_prefix(after)? })
            }
        };
        is_word_edge(text, text.len() - rest.len()).then_some(number)
    }

    /// `None` unless the text holds these words or is a misspelling of them. A number in common is no likeness.
    pub fn distance(&self, text: &str) -> Option<usize> {
        let [wanted, found] = [&*self.before_number, text].map(|it| unnumbered(it).to_lowercase());
        let length = wanted.chars().count();
        let is_close = found.chars().count().abs_diff(length) * 2 <= length
            && text::edit_distance(&wanted, &found) * 5 <= length * 2;
        (is_close || found.contains(&wanted)).then(|| text::edit_distance(&self.before_number, text))
    }
}

fn unnumbered(text: &str) -> &str {
    let rest = number_length(text).map(|length| text[length..].trim_start_matches(['.', ')', ':']));
    rest.filter(|rest| rest.starts_with(' ')).map_or(text, |rest| rest.trim_start_matches([' ', '-', '–', '—']))
}

/// The length of the `2`, `2.1` or `2b` that the text starts with.
pub fn number_length(text: &str) -> Option<usize> {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'.').count();
    text.starts_with(|c: char| c.is_ascii_digit()).then(|| text[..length].trim_end_matches('.').len())
}

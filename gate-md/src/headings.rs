//! Finds the headings that a rule names, and the sections under them.

use std::ops::Range;

use common::text;

use crate::document::{Document, Heading};
use crate::search::is_word_edge;

/// `## Title`, `Title` at any level, or `### Phase {n}:`.
#[derive(PartialEq)]
pub struct Wanted {
    pub as_written: String,
    level: usize,
    before_number: String,
    after_number: Option<String>,
}

pub struct Section<'a> {
    pub heading: &'a Heading,
    /// What `{n}` stood for.
    pub number: &'a str,
    /// From the end of the heading to the end of the last subsection.
    pub body: Range<usize>,
}

impl Wanted {
    pub fn new(as_written: &str) -> Option<Wanted> {
        let marks = as_written.trim_start().len() - as_written.trim_start().trim_start_matches('#').len();
        // Read as the document is, so that markup in it counts for as little.
        let line = format!("# {}", &as_written.trim_start()[marks..]);
        let title = Document::read(&line).headings.pop()?.text;
        let (before, after) = title.split_once("{n}").map_or((&*title, None), |(before, after)| (before, Some(after)));
        (marks <= 6 && !title.is_empty()).then(|| Wanted {
            as_written: as_written.to_owned(),
            level: marks,
            before_number: before.to_owned(),
            after_number: after.map(str::to_owned),
        })
    }

    /// If the heading starts with the wanted words, at this level or deeper: its number, which may be empty.
    pub fn fits<'a>(&self, heading: &'a Heading) -> Option<&'a str> {
        let rest = heading.text.strip_prefix(&self.before_number).filter(|_| heading.level >= self.level)?;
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
        is_word_edge(&heading.text, heading.text.len() - rest.len()).then_some(number)
    }

    /// The sections of this name; of several, those at the highest level.
    pub fn sections<'a>(&self, document: &'a Document) -> Vec<Section<'a>> {
        let top =
            document.headings.iter().filter(|heading| self.fits(heading).is_some()).map(|found| found.level).min();
        let mut sections = self.cut(document, |section, _, next| next.level <= section.level);
        sections.retain(|section| Some(section.heading.level) == top);
        sections
    }

    /// Each of a series, such as the phases of a spec. One never runs on into the next, but `Phase 2` holds a deeper
    /// `Phase 2.1`, and a step such as `### 4.1` stays in its phase even at the same level.
    pub fn series<'a>(&self, document: &'a Document) -> Vec<Section<'a>> {
        self.cut(document, |section, number, next| match self.fits(next) {
            Some(other) => {
                next.level <= section.level || !other.strip_prefix(number).is_some_and(|rest| rest.starts_with('.'))
            }
            None if next.level == section.level => {
                !number_length(&next.text).is_some_and(|end| next.text[..end].contains('.'))
            }
            None => next.level < section.level,
        })
    }

    /// The heading that was probably meant, of those that no other wanted heading fits; or else a neighbour in the
    /// list, beside which the missing one belongs.
    pub fn nearest<'a>(&self, list: &[Wanted], headings: &'a [Heading]) -> Option<&'a Heading> {
        let title = self.before_number.to_lowercase();
        let words = title.trim_start_matches(|c: char| !c.is_alphabetic());
        let distance = |heading: &&Heading| text::edit_distance(&title, &heading.text);
        let length = title.chars().count();
        let alike = |heading: &&Heading| {
            let is_close =
                heading.text.chars().count().abs_diff(length) * 2 <= length && distance(heading) * 2 <= length;
            is_close || heading.text.to_lowercase().contains(words)
        };
        let spare = headings.iter().filter(|heading| list.iter().all(|wanted| wanted.fits(heading).is_none()));
        let (earlier, later) = list.split_at(list.iter().position(|wanted| wanted == self).unwrap_or_default());
        let found = |wanted: &Wanted| headings.iter().find(|heading| wanted.fits(heading).is_some());
        (spare.filter(alike).min_by_key(distance))
            .or_else(|| earlier.iter().rev().chain(later).find_map(found))
            .or_else(|| headings.iter().min_by_key(distance))
    }

    fn cut<'a>(&self, document: &'a Document, ends: impl Fn(&Heading, &str, &Heading) -> bool) -> Vec<Section<'a>> {
        let section = |(index, heading): (usize, &'a Heading)| {
            let number = self.fits(heading)?;
            let next = document.headings[index + 1..].iter().find(|next| ends(heading, number, next));
            let end = next.map_or(document.source.len(), |next| next.range.start);
            Some(Section { heading, number, body: heading.range.end.min(end)..end })
        };
        document.headings.iter().enumerate().filter_map(section).collect()
    }
}

/// The length of the `2`, `2.1` or `2b` that the text starts with.
fn number_length(text: &str) -> Option<usize> {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'.').count();
    text.starts_with(|c: char| c.is_ascii_digit()).then(|| text[..length].trim_end_matches('.').len())
}

//! Finds the headings that a rule names, and the sections under them.

use std::ops::Range;

use crate::spelling::{Spelling, number_length};
use markdown::{Document, Heading};

/// A heading in any of its spellings.
#[derive(PartialEq)]
pub struct Wanted {
    pub as_written: String,
    spellings: Vec<Spelling>,
}

pub struct Section<'a> {
    pub heading: &'a Heading,
    /// What `{n}` stood for.
    pub number: &'a str,
    /// From the end of the heading to the end of the last subsection.
    pub body: Range<usize>,
}

impl Wanted {
    pub fn new(spellings: Vec<Spelling>) -> Wanted {
        let as_written = spellings.iter().map(|it| &*it.as_written).collect::<Vec<_>>().join(" or ");
        Wanted { as_written, spellings }
    }

    /// If the heading starts with the wanted words, at their level or deeper: its number, which may be empty.
    pub fn fits<'a>(&self, heading: &'a Heading) -> Option<&'a str> {
        self.spellings.iter().filter(|it| heading.level >= it.level).find_map(|it| it.starts(&heading.text))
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

    /// A heading in the right words, whose level is too high.
    pub fn at_another_level<'a>(&self, headings: &'a [Heading]) -> Option<&'a Heading> {
        let has_words = |heading: &&Heading| self.spellings.iter().any(|it| it.starts(&heading.text).is_some());
        headings.iter().filter(has_words).find(|heading| self.fits(heading).is_none())
    }

    /// The heading that was probably meant, of those that no other wanted heading fits.
    pub fn nearest<'a>(&self, list: &[Wanted], headings: &'a [Heading]) -> Option<&'a Heading> {
        let spare = headings.iter().filter(|heading| list.iter().all(|wanted| wanted.fits(heading).is_none()));
        let distance = |heading: &Heading| self.spellings.iter().filter_map(|it| it.distance(&heading.text)).min();
        spare.filter(|heading| distance(heading).is_some()).min_by_key(|heading| distance(heading))
    }

    /// The heading of a neighbour in the list, beside which a missing one belongs.
    pub fn neighbour<'a>(&self, list: &[Wanted], headings: &'a [Heading]) -> Option<&'a Heading> {
        let (earlier, later) = list.split_at(list.iter().position(|wanted| wanted == self).unwrap_or_default());
        earlier.iter().rev().chain(later).find_map(|wanted| headings.iter().find(|it| wanted.fits(it).is_some()))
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

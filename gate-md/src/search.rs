//! Finds phrases and patterns. Phrases need no regex, which keeps the built-in rules quick to start.

use std::ops::Range;

use regex::Regex;

use markdown::{Document, Place};

/// The longest note that a placeholder such as `[TODO: note]` is searched for its closing bracket.
const MAX_NOTE: usize = 1000;

pub struct Search {
    pub phrases: Vec<String>,
    pub patterns: Vec<Regex>,
    pub places: Vec<Place>,
    pub match_case: bool,
    pub whole_words: bool,
}

pub struct Hit<'a> {
    /// The phrase or pattern, as the rule has it.
    pub wanted: &'a str,
    pub found: String,
    pub line: usize,
}

impl Search {
    /// The hits in `range`, by phrase and then by line, one a line. `written` is the source for this search's places.
    pub fn hits(&self, document: &Document, written: &str, range: &Range<usize>) -> Vec<Hit<'_>> {
        let written = &written[range.clone()];
        let view = document.view(&self.places, range);
        let folded = self.fold(&view.text);
        let written_line = |at: usize| document.line(range.start + at);
        let mut hits = Vec::new();
        for wanted in &self.phrases {
            let phrase = self.fold(&wanted.split_whitespace().collect::<Vec<_>>().join(" "));
            let read = self.find(&folded, &phrase).into_iter();
            let mut found: Vec<_> =
                read.map(|at| (document.line(view.source_offset(at.start)), &view.text[at])).collect();
            // The view has no markup, so a phrase that holds some is looked for in the source too.
            if phrase.contains(['*', '_', '`', '#', '~', '&', '\\']) || phrase.starts_with(['-', '>', '|']) {
                let raw = self.find(&self.fold(written), &phrase).into_iter();
                found.extend(raw.map(|at| (written_line(at.start), &written[at])));
            }
            hits.extend(one_a_line(wanted, found));
        }
        for pattern in &self.patterns {
            let found = pattern.find_iter(written).map(|found| (written_line(found.start()), found.as_str()));
            hits.extend(one_a_line(pattern.as_str(), found.collect()));
        }
        hits
    }

    /// Every phrase and pattern, for a message.
    pub fn wanted(&self) -> String {
        let all = self.phrases.iter().map(String::as_str).chain(self.patterns.iter().map(Regex::as_str));
        all.collect::<Vec<_>>().join(" or ")
    }

    fn find(&self, text: &str, phrase: &str) -> Vec<Range<usize>> {
        if let Some(word) = phrase.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
            && word.starts_with(char::is_alphabetic)
        {
            return text
                .match_indices('[')
                .filter_map(|(at, _)| Some(at..at + placeholder(&text[at..], word)?))
                .collect();
        }
        let found = text.match_indices(phrase).map(|(at, _)| at..at + phrase.len());
        found.filter(|at| !self.whole_words || (is_word_edge(text, at.start) && is_word_edge(text, at.end))).collect()
    }

    /// Lower case, but for the few letters whose length would change, so that offsets stay.
    fn fold(&self, text: &str) -> String {
        let lower = |c: char| c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c);
        match (self.match_case, text.is_ascii()) {
            (true, _) => text.to_owned(),
            (false, true) => text.to_ascii_lowercase(),
            (false, false) => text.chars().map(lower).collect(),
        }
    }
}

/// Whether `at` is not in the middle of a word.
pub fn is_word_edge(text: &str, at: usize) -> bool {
    // Chinese and Japanese have no spaces between words.
    let in_word = |c: char| c.is_alphanumeric() && c < '\u{2e80}';
    !(text[..at].ends_with(in_word) && text[at..].starts_with(in_word))
}

/// The length of the `[word]` or `[word: any note]` that the text starts with.
fn placeholder(text: &str, word: &str) -> Option<usize> {
    let note = text[1..].trim_start_matches(' ').strip_prefix(word)?;
    if !note.starts_with([']', ':', ' ', '(', ',', '!', '?', '—', '–']) {
        return None;
    }
    let close = note.bytes().take(MAX_NOTE).position(|byte| byte == b']')?;
    Some(text.len() - note.len() + close + 1)
}

fn one_a_line<'a>(wanted: &'a str, mut found: Vec<(usize, &str)>) -> impl Iterator<Item = Hit<'a>> {
    found.sort_by_key(|&(line, _)| line);
    found.dedup_by_key(|&mut (line, _)| line);
    let shown = |text: &str| common::text::cut(text, 200).replace(markdown::MASK, "");
    found.into_iter().map(move |(line, text)| Hit { wanted, found: shown(text), line })
}

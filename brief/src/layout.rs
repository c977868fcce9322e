//! Fits the text format to a budget of bytes. The room goes first to what a fixer can least do without: one line for
//! each cause, then its source line, then the rest of its message and its other members, in turns.

use std::collections::HashSet;
use std::path::PathBuf;

use common::{Record, Severity};

use crate::causes::{self, Cause};
use crate::excerpt;
use crate::sources::Sources;
use crate::wording::{self, Counts};

/// This many causes get their source lines before further causes get a line at all.
const LEADING: usize = 8;

#[derive(Clone, Debug)]
pub struct TextOptions {
    /// The most bytes of text, colour codes included.
    pub budget: usize,
    /// Source lines are quoted only from files under this folder.
    pub root: PathBuf,
    pub colour: bool,
    /// How many records, from the first, are new since the last attempt.
    pub new: usize,
}

impl TextOptions {
    /// 4,000 bytes, no colour, nothing new.
    pub fn at(root: impl Into<PathBuf>) -> TextOptions {
        TextOptions { budget: 4000, root: root.into(), colour: false, new: 0 }
    }
}

/// The records grouped by cause, the most urgent first, in whole lines and never more than the budget. No records give
/// no text.
pub fn text(records: &[Record], options: &TextOptions) -> String {
    if records.is_empty() {
        return String::new();
    }
    let (causes, all) = (causes::group(records, options.new), Counts::of(records));
    let header = wording::header(all, options.new.min(records.len()), causes.len());
    let Some(room) = options.budget.checked_sub(header.len()) else {
        return Some(wording::header(all, 0, usize::MAX))
            .filter(|bare| bare.len() <= options.budget)
            .unwrap_or_default();
    };
    // A safety finding's line may hold a secret.
    let unsafe_lines = records.iter().filter(|record| record.severity == Severity::FatalSafety);
    let unquotable = unsafe_lines.map(|record| (&record.file, record.line)).collect();
    let mut page = Page { sources: Sources::under(&options.root), unquotable, colour: options.colour, room };
    let blocks = page.fill(&causes, usize::MAX);
    if blocks.len() == causes.len() && blocks.iter().all(|block| block.is_whole) {
        return blocks.into_iter().fold(header, |text, block| text + &block.text);
    }

    let longest_footer = wording::footer(all, causes.len()).len().max(wording::footer(all, 0).len());
    let Some(room) = room.checked_sub(longest_footer) else { return header };
    page.room = room;
    let blocks = page.fill(&causes, (room / causes.len().min(LEADING) * 2 / 3).clamp(60, 1000));
    let named = blocks.iter().map(|block| block.named).chain(std::iter::repeat(0));
    let unnamed = Counts::of(causes.iter().zip(named).flat_map(|(cause, named)| &cause.members[named..]).copied());
    let footer = wording::footer(unnamed, causes.len() - blocks.len());
    blocks.into_iter().fold(header, |text, block| text + &block.text) + &footer
}

struct Page<'a> {
    sources: Sources<'a>,
    unquotable: HashSet<(&'a Option<String>, Option<u32>)>,
    colour: bool,
    /// The bytes still free.
    room: usize,
}

/// What is shown of one cause.
struct Block<'a> {
    text: String,
    /// Lines still to add, and whether each names a member.
    waiting: Box<dyn Iterator<Item = (String, bool)> + 'a>,
    named: usize,
    is_whole: bool,
}

impl<'a> Page<'a> {
    /// A block for each of the first causes. Warnings get only the room that errors leave.
    fn fill(&mut self, causes: &'a [Cause<'a>], headline_room: usize) -> Vec<Block<'a>> {
        let (errors, warnings) = causes.split_at(causes.partition_point(|cause| cause.members[0].is_error()));
        let mut blocks = self.fill_alike(errors, headline_room);
        if blocks.len() == errors.len() {
            blocks.extend(self.fill_alike(warnings, headline_room));
        }
        blocks
    }

    fn fill_alike(&mut self, causes: &'a [Cause<'a>], headline_room: usize) -> Vec<Block<'a>> {
        let mut blocks = Vec::new();
        for batch in <[_; 2]>::from(causes.split_at(causes.len().min(LEADING))) {
            let start = blocks.len();
            blocks.extend(batch.iter().map_while(|cause| self.open(cause, headline_room)));
            for (block, cause) in blocks[start..].iter_mut().zip(batch) {
                block.is_whole = self.quote(cause.members[0]).is_none_or(|quote| self.add(&mut block.text, &quote));
            }
            if blocks.len() - start < batch.len() {
                break;
            }
        }
        let mut growing: Vec<&mut Block> = blocks.iter_mut().collect();
        while !growing.is_empty() {
            growing.retain_mut(|block| self.grow(block));
        }
        blocks
    }

    fn open(&mut self, cause: &'a Cause<'a>, headline_room: usize) -> Option<Block<'a>> {
        let (first, mut text) = (cause.members[0], String::new());
        let further = wording::further_lines(first).map(|line| (line, false));
        let members = cause.members[1..].iter().map(move |member| (wording::member(member, first), true));
        let waiting: Box<dyn Iterator<Item = _>> = Box::new(further.chain(members));
        let fits = self.add(&mut text, &wording::headline(cause, headline_room, self.colour));
        fits.then(|| Block { text, waiting, named: 1, is_whole: true })
    }

    fn quote(&mut self, record: &'a Record) -> Option<String> {
        if self.unquotable.contains(&(&record.file, record.line)) {
            return None;
        }
        let column = self.sources.column(record);
        Some(excerpt::quote(self.sources.line(record)?, record.line?, column))
    }

    /// Adds the block's next line, if there is one and it fits.
    fn grow(&mut self, block: &mut Block) -> bool {
        let Some((line, names_member)) = block.waiting.next() else { return false };
        let fits = self.add(&mut block.text, &line);
        block.named += usize::from(fits && names_member);
        block.is_whole &= fits;
        fits
    }

    fn add(&mut self, text: &mut String, lines: &str) -> bool {
        let Some(room) = self.room.checked_sub(lines.len()) else { return false };
        self.room = room;
        text.push_str(lines);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(line: u32, message: &str) -> Record {
        Record::new(Severity::Error, "E", message).at("Cargo.toml", Some(line), Some(2))
    }

    #[test]
    fn no_budget_is_ever_exceeded_and_any_cut_is_owned_up_to() {
        let mut records: Vec<Record> = (1..12).map(|line| error(line, "é\x1b same")).collect();
        records.extend(('a'..'l').map(|name| error(2, &format!("{}\nsecond line", name.to_string().repeat(90)))));
        records.extend([Record::tool_error("名".repeat(200)), Record::new(Severity::Warning, "", "w")]);
        for colour in [false, true] {
            let at = |budget| text(&records, &TextOptions { budget, colour, new: 3, ..TextOptions::at(".") });
            let whole = at(usize::MAX);
            for budget in 0..whole.len() {
                let text = at(budget);
                assert!(text.len() <= budget, "{budget}: {text}");
                assert!(budget < 120 || text.lines().last().unwrap().starts_with("Left out: "), "{budget}: {text}");
            }
            assert_eq!(at(whole.len()), whole);
        }
    }

    #[test]
    fn new_records_lead_their_severity_and_are_marked() {
        let old = Record::new(Severity::Error, "", "old");
        let records = [Record::new(Severity::Error, "", "fresh"), old.clone(), old, Record::tool_error("gone")];
        assert_eq!(
            text(&records, &TextOptions { new: 1, ..TextOptions::at(".") }),
            "4 errors (1 new), 3 causes\n\nFATAL_TOOL gone [TOOL_ERROR]\n\nERROR (new) fresh\n\nERROR x2 old\n  also old\n"
        );
    }
}

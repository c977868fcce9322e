//! What a document is made of.

use std::ops::Range;

use pulldown_cmark::CowStr;

pub struct Document<'a> {
    pub source: &'a str,
    pub headings: Vec<Heading>,
    pub fences: Vec<Fence>,
    /// In the order of the source.
    pub(crate) pieces: Vec<Piece<'a>>,
    line_starts: Vec<usize>,
}

pub struct Heading {
    pub level: usize,
    /// Without its markup.
    pub text: String,
    pub range: Range<usize>,
}

pub struct Fence {
    /// What follows the opening marks.
    pub info: String,
    pub code: String,
    pub start: usize,
}

/// The kinds of text that a rule can look in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Prose,
    InlineCode,
    CodeBlock,
    /// What a reader of the rendered page does not see: comments, HTML tags, link targets and front matter.
    Hidden,
    /// A fence or comment that is never closed. It may have swallowed prose, so it proves nothing and hides nothing.
    Unclosed,
}

pub(crate) struct Piece<'a> {
    pub place: Place,
    /// As a reader sees it. The end of a block is a line feed, with an empty range.
    pub text: CowStr<'a>,
    pub range: Range<usize>,
}

impl<'a> Document<'a> {
    /// With nothing read yet.
    pub(crate) fn new(source: &'a str) -> Document<'a> {
        let line_starts = std::iter::once(0).chain(source.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Document { source, headings: Vec::new(), fences: Vec::new(), pieces: Vec::new(), line_starts }
    }

    /// The line that holds this byte, counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }
}

impl Heading {
    /// `## Title`, however it was written.
    pub fn shown(&self) -> String {
        format!("{} {}", "#".repeat(self.level), common::text::cut(&self.text, 200))
    }
}

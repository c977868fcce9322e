//! Turns the CommonMark parser's events into a `Document`.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::html;
use crate::parts::{Document, Fence, Heading, Piece, Place};

pub fn fill(document: Document) -> Document {
    let source = document.source;
    let body = front_matter_length(source);
    let parser = Parser::new_ext(&source[body..], Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let in_source = |range: &Range<usize>| range.start + body..range.end + body;
    let mut reader = Reader { document, heading: None, block: None, quotes: 0, last_end: 0 };
    reader.push_lines(Place::Hidden, 0..body);
    // `[TODO]: later` is a link definition, for which the parser gives no event.
    for (_, definition) in parser.reference_definitions().iter() {
        reader.push_lines(Place::Hidden, in_source(&definition.span));
    }
    for (event, range) in parser.into_offset_iter() {
        reader.take(event, in_source(&range));
    }
    reader.document.pieces.sort_by_key(|piece| piece.range.start);
    reader.document
}

struct Reader<'a> {
    document: Document<'a>,
    heading: Option<Heading>,
    block: Option<Block>,
    quotes: usize,
    /// Where the latest text, or the latest closing mark, ended.
    last_end: usize,
}

/// The code block being read.
struct Block {
    fence: Option<Fence>,
    first_piece: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, event: Event<'a>, range: Range<usize>) {
        let end = if matches!(event, Event::Start(_)) { range.start } else { range.end };
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(text) => match &mut self.block {
                Some(block) => {
                    block.fence.iter_mut().for_each(|fence| fence.code.push_str(&text));
                    self.push_lines(Place::CodeBlock, range);
                }
                None => self.push_inline(Place::Prose, text, range),
            },
            Event::Code(text) => self.push_inline(Place::InlineCode, text, range),
            Event::SoftBreak | Event::HardBreak => self.push_inline(Place::Prose, " ".into(), range),
            Event::InlineHtml(tag) => {
                if tag.starts_with("<br") {
                    self.push_inline(Place::Prose, " ".into(), range.start..range.start);
                }
                self.push_lines(Place::Hidden, range);
            }
            _ => {}
        }
        self.last_end = end;
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        match tag {
            // A quoted heading belongs to some other document.
            Tag::Heading { level, .. } if self.quotes == 0 => {
                self.heading = Some(Heading { level: level as usize, text: String::new(), range });
            }
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::CodeBlock(kind) => {
                self.separate("\n", range.start);
                let fence = match kind {
                    CodeBlockKind::Fenced(info) => {
                        Some(Fence { info: info.into_string(), code: String::new(), start: range.start })
                    }
                    CodeBlockKind::Indented => None,
                };
                self.block = Some(Block { fence, first_piece: self.document.pieces.len() });
            }
            Tag::HtmlBlock => {
                for (place, part) in html::parts(&self.document.source[range.clone()]) {
                    self.push_lines(place, range.start + part.start..range.start + part.end);
                }
            }
            Tag::Item => self.separate("\n", range.start),
            Tag::Link { link_type: LinkType::Autolink, .. } => self.separate(" ", range.start),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => return,
            TagEnd::Link | TagEnd::Image => {
                let target = (self.last_end + 1).min(range.end)..range.end;
                return self.push_lines(Place::Hidden, target);
            }
            TagEnd::TableCell => return self.separate(" | ", range.end),
            TagEnd::Heading(_) => {
                let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
                let heading = self.heading.take().map(|heading| Heading { text: tidy(&heading.text), ..heading });
                self.document.headings.extend(heading);
            }
            TagEnd::BlockQuote(_) => self.quotes = self.quotes.saturating_sub(1),
            TagEnd::CodeBlock => self.end_block(&range),
            _ => {}
        }
        self.separate("\n", range.end);
    }

    fn end_block(&mut self, range: &Range<usize>) {
        let Some(Block { fence: Some(fence), first_piece }) = self.block.take() else { return };
        let after_code = self.document.source.get(self.last_end..range.end).unwrap_or_default();
        if !after_code.contains(['`', '~']) {
            self.document.pieces[first_piece..].iter_mut().for_each(|piece| piece.place = Place::Unclosed);
        }
        self.document.fences.push(fence);
    }

    fn push_inline(&mut self, place: Place, text: CowStr<'a>, range: Range<usize>) {
        if let Some(heading) = &mut self.heading {
            heading.text.push_str(&text);
        }
        self.document.pieces.push(Piece { place, text, range });
    }

    /// A piece for each line of the source in this range.
    fn push_lines(&mut self, place: Place, range: Range<usize>) {
        let mut start = range.start;
        for line in self.document.source.get(range).unwrap_or_default().split_inclusive('\n') {
            self.document.pieces.push(Piece { place, text: line.into(), range: start..start + line.len() });
            start += line.len();
        }
    }

    fn separate(&mut self, separator: &'static str, at: usize) {
        self.document.pieces.push(Piece { place: Place::Prose, text: separator.into(), range: at..at });
    }
}

/// The length of the YAML at the top. The parser's own option would take any text between two rules for it.
fn front_matter_length(source: &str) -> usize {
    let Some(rest) = source.strip_prefix("---\n") else { return 0 };
    let key = rest.split_once(':').map_or("", |(key, _)| key);
    if key.is_empty() || !key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
        return 0;
    }
    let length = rest.find("\n---\n").filter(|&length| !rest[..length].contains("\n\n"));
    length.map_or(0, |length| "---\n".len() + length + "\n---\n".len())
}

//! The two ways a rule sees a document, each with only the places that the rule looks in: as it is written, and as
//! it is read.

use std::ops::Range;

use crate::parts::{Document, Piece, Place};

/// Stands for text that a rule does not look in. A document that holds it is refused.
pub const MASK: char = '\0';

/// Text without its markup, with each block on one line and single spaces between its words.
#[derive(Default)]
pub struct View {
    pub text: String,
    /// Where each piece starts, in `text` and in the source.
    marks: Vec<(usize, usize)>,
}

impl Document<'_> {
    /// The source with every other place masked, byte for byte, so that offsets and lines stay.
    pub fn written(&self, places: &[Place]) -> String {
        let mut written = String::with_capacity(self.source.len());
        for piece in self.pieces.iter().filter(|piece| !places.contains(&piece.place)) {
            let kept = self.source.get(written.len()..piece.range.start);
            let Some((kept, masked)) = kept.zip(self.source.get(piece.range.clone())) else { continue };
            written.push_str(kept);
            written.extend(masked.bytes().map(|byte| if byte == b'\n' { '\n' } else { MASK }));
        }
        written.push_str(&self.source[written.len()..]);
        written
    }

    pub fn view(&self, places: &[Place], range: &Range<usize>) -> View {
        let before = |offset: usize| self.pieces.partition_point(|piece| piece.range.start < offset);
        let pieces = &self.pieces[before(range.start)..before(range.end)];
        let mut view = View::default();
        for piece in pieces.iter().filter(|piece| piece.place != Place::Hidden) {
            match piece.range.is_empty() || places.contains(&piece.place) {
                true => view.push(piece),
                false => view.text.push(MASK),
            }
        }
        // Hidden text comes last, so that a tag or a link in the middle of a phrase does not split it.
        let mut last_end = None;
        for piece in pieces.iter().filter(|piece| piece.place == Place::Hidden && places.contains(&Place::Hidden)) {
            if last_end.replace(piece.range.end) != Some(piece.range.start) {
                view.text.push('\n');
            }
            view.push(piece);
        }
        view
    }
}

impl View {
    /// An offset in the source, on the line that this byte of the text came from.
    pub fn source_offset(&self, at: usize) -> usize {
        let mark = self.marks.partition_point(|&(start, _)| start <= at).checked_sub(1);
        mark.map_or(0, |mark| self.marks[mark].1)
    }

    fn push(&mut self, piece: &Piece) {
        self.marks.push((self.text.len(), piece.range.start));
        let keeps_lines = piece.range.is_empty() || piece.place == Place::CodeBlock;
        for c in piece.text.chars() {
            match c {
                '\n' if keeps_lines => self.text.push('\n'),
                '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
                c if !c.is_whitespace() => self.text.push(c),
                _ if self.text.ends_with([' ', '\n']) => {}
                _ => self.text.push(' '),
            }
        }
    }
}

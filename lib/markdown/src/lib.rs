//! A markdown document, read once: its headings, its fenced blocks, and its text in pieces that know where they stand.

mod html;
mod parts;
mod read;
mod view;

pub use parts::{Document, Heading, Place};
pub use view::MASK;

impl<'a> Document<'a> {
    pub fn read(source: &'a str) -> Document<'a> {
        read::fill(Document::new(source))
    }
}

//! Reads the reports that checkers write, as they stream past and in bounded memory. It does no I/O, and leaves paths
//! and traces as they were printed.

pub mod coverage;
mod item;
pub mod json;
mod reader;
mod syntax;
mod xml;

pub use item::{Item, Sink, Test};
pub use reader::Reader;

/// The formats that every filter reads.
pub fn formats() -> impl Iterator<Item = &'static str> {
    xml::FORMATS.into_iter().chain(json::FORMATS.iter().map(|format| format.name))
}

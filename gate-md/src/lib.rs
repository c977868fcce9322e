//! Checks markdown documents against rules. `document` reads the structure, `rules` reads the rule file, `judge`
//! applies one to the other without I/O, and `code` asks the compilers about code blocks.

mod cli;
mod code;
mod document;
mod headings;
mod judge;
mod labels;
mod rules;
mod search;
mod tasks;
mod verdict;

pub use rebank_core::files::Checking;

pub use cli::TOOL;
pub use rules::{BUILT_IN, Rules};
pub use verdict::Source;

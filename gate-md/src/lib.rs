//! Checks markdown documents against rules. `rules` reads the rule file, `judge` applies it to a
//! document without I/O, and `code` asks the compilers about code blocks.

mod cli;
mod code;
mod headings;
mod judge;
mod labels;
mod rules;
mod search;
mod spelling;
mod verdict;

pub use rebank_core::files::Checking;

pub use cli::TOOL;
pub use rules::{BUILT_IN, Rules};
pub use verdict::Source;

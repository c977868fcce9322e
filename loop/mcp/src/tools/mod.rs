//! The tools.

mod arguments;
mod checks;
mod findings;
mod gates;
mod schema;
mod start;
mod steps;
mod tool;

pub use tool::{Context, Tool};

/// In the order that they are listed.
pub const ALL: [&Tool; 12] = [
    &checks::SYNTAX_JS,
    &checks::SYNTAX_TS,
    &checks::SYNTAX_PY,
    &checks::SYNTAX_PHP,
    &checks::REBANK_ERRORS,
    &gates::MARKDOWN,
    &gates::GIT,
    &start::START,
    &steps::VALIDATE,
    &steps::NEXT,
    &steps::COMPLETE,
    &steps::STATUS,
];

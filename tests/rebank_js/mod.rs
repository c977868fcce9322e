//! rebank-js against the real node and the real checkers.

mod cut;
mod files;
mod runs;

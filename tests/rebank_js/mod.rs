//! rebank-js against the real node and the real checkers.

mod damaged;
mod files;
mod runs;

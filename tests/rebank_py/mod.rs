//! `rebank-py` with the real Python and its tools. What each dialect reads is pinned in `tests/cases`.

mod files;
mod runners;

//! A loop as it stands: the journal's entries, folded. Nothing here does any I/O.

mod budgets;
mod fold;
mod ledger;
pub mod night;
mod night_fold;
mod present;
mod row;
pub mod talk;
mod whole_rows;

pub(crate) use ledger::is_tampering;
pub(crate) use present::CLAIM;
pub use present::{State, Status};
pub(crate) use row::Rank;
pub use row::Row;

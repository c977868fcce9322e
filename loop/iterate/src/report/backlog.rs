//! How the old errors stand, in words.

use common::text;

use crate::journal::Backlog;
use crate::state::{Row, State};

/// `207 old errors tolerated, 32 mended`, if the loop has a baseline.
pub fn of_row(row: &Row) -> Option<String> {
    let Backlog { left, mended, is_owed, .. } = row.backlog?;
    Some(format!("{} {}, {mended} mended", text::plural(left, "old error"), if is_owed { "left" } else { "tolerated" }))
}

/// The same for the last validation, with the target.
pub fn latest(state: &State) -> Option<String> {
    let target = state.settings.target.map(|target| format!(", and at most {target} may stay"));
    Some(of_row(state.rows.last()?)? + &target.unwrap_or_default())
}

/// `3 errors`, with the old ones if there are any.
pub fn errors(row: &Row) -> String {
    text::plural(row.errors, "error") + &of_row(row).map(|old| format!("; {old}")).unwrap_or_default()
}

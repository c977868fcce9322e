//! The changes in which the checks of a single file have found nothing. A loop meets the same ones in every turn.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::change::Change;

/// Past this, all is forgotten.
const MAX_KEPT: usize = 100_000;

/// By their ids. Those stand for the contents, so this holds for any repository.
static QUIET: Mutex<BTreeMap<String, Quiet>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy)]
pub struct Quiet {
    /// If it may, it is read again all the same, since tests are matched across files.
    pub has_tests: bool,
    /// Old ones, then.
    pub has_suppressions: bool,
}

pub fn known(change: &Change) -> Option<Quiet> {
    QUIET.lock().unwrap_or_else(PoisonError::into_inner).get(change.id.as_ref()?).copied()
}

pub fn note(change: &Change, known: Quiet) {
    let mut quiet = QUIET.lock().unwrap_or_else(PoisonError::into_inner);
    if quiet.len() == MAX_KEPT {
        quiet.clear();
    }
    quiet.extend(change.id.clone().map(|id| (id, known)));
}

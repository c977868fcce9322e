//! The changes of ordinary code in which the checks have found nothing. A loop meets the same ones in every turn.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::change::Change;

/// Past this, all is forgotten.
const MAX_KEPT: usize = 100_000;

/// By their ids. Those stand for the contents, so this holds for any repository.
static PLAIN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub fn is_known(change: &Change) -> bool {
    change.id.as_ref().is_some_and(|id| PLAIN.lock().unwrap_or_else(PoisonError::into_inner).contains(id))
}

pub fn note(change: &Change) {
    let mut plain = PLAIN.lock().unwrap_or_else(PoisonError::into_inner);
    if plain.len() == MAX_KEPT {
        plain.clear();
    }
    plain.extend(change.id.clone());
}

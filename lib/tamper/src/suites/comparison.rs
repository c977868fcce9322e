//! The test code before and after a change, side by side.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::unit::Unit;
use crate::suite::Suite;

/// Both sides, and what the checks of any one test need to know of all the others.
pub struct Comparison<'s> {
    pub old: Vec<Unit<'s>>,
    pub new: Vec<Unit<'s>>,
    /// For each old function, the new one that it became.
    pub successors: Vec<Option<usize>>,
    /// Checks that stand somewhere they did not stand before.
    pub moved_checks: HashSet<u64>,
    /// The new helpers, by name.
    pub helpers: HashMap<&'s str, usize>,
    /// For each file of either side, its helpers that may skip their caller.
    pub skipping_helpers: HashMap<*const Suite<'s>, Vec<usize>>,
    /// What the failing tests call.
    pub called_by_failing: HashSet<&'s str>,
    /// Names that the code under test no longer has.
    pub is_removed_name: &'s dyn Fn(&str) -> bool,
}

impl Comparison<'_> {
    pub(super) fn mentions_removed_code(&self, unit: &Unit, range: Range<usize>) -> bool {
        unit.words(range).any(self.is_removed_name)
    }
}

//! The outcomes in the tree of mocha's spec reporter, which starts after two empty lines and mixes with what tests log.

use common::outcome::Outcome;
use rebank_core::{Line, Out, leading_number};

use super::tree::Tree;

#[derive(Default)]
pub struct MochaTree {
    tree: Tree,
    blanks: usize,
}

impl MochaTree {
    pub fn read(&mut self, line: &Line, out: &mut Out) {
        if line.is_blank() {
            return self.blanks += 1;
        }
        let (blanks, text) = (std::mem::take(&mut self.blanks), line.trimmed);
        if blanks >= 2 {
            self.tree = Tree::default();
        }
        let passed = text.strip_prefix("✔ ").or_else(|| text.strip_prefix("✓ ")).map(|title| (title, Outcome::Passed));
        let failed = || Some((leading_number(text)?.1.strip_prefix(") ")?, Outcome::Failed));
        // An empty line ends each suite at the top.
        let interrupts_suite = line.indent == 2 && blanks == 0 && self.tree.has_suite();
        let is_logged = interrupts_suite || text.ends_with([',', '{', '[']) || text.starts_with("at ");
        match passed.or_else(failed).or_else(|| Some((text.strip_prefix("- ")?, Outcome::Skipped))) {
            Some((title, Outcome::Failed)) if title.starts_with('"') && title.contains("\" hook") => {}
            Some((title, outcome)) => self.tree.add(line, title, outcome, " ", out),
            None if is_logged => {}
            None => self.tree.enter(line),
        }
    }

    pub fn close(&mut self, passed: u64, out: &mut Out) {
        std::mem::take(self).tree.listing.close_if_passed(passed, out);
    }
}

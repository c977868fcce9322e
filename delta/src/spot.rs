//! Where in its file an error lies, in terms that outlast edits: the definition that holds it, its line's words, and the
//! lines around it. States, journals and saved baselines store these hashes, so the way they are made must stay.

use serde::{Deserialize, Serialize};

use crate::stem::{Stem, is_commonplace};

/// How many lines on each side are kept.
pub(crate) const AROUND: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Spot {
    /// The names of the definitions that hold it; 0 for none.
    pub scope: u32,
    /// The same without the innermost.
    pub outer: u32,
    pub text: u32,
    pub stem: Stem,
    /// The nearest first.
    pub above: [Stem; AROUND],
    pub below: [Stem; AROUND],
}

type Stored = (u32, u32, u32, Stem, [Stem; AROUND], [Stem; AROUND]);

impl From<Stored> for Spot {
    fn from((scope, outer, text, stem, above, below): Stored) -> Spot {
        Spot { scope, outer, text, stem, above, below }
    }
}

impl From<Spot> for Stored {
    fn from(spot: Spot) -> Stored {
        (spot.scope, spot.outer, spot.text, spot.stem, spot.above, spot.below)
    }
}

impl Spot {
    /// How sure it is that an error here and one now at `new` are the same; `None` if they are not. `is_scope_gone` says
    /// that no definition has this one's name any more, so that it may have been renamed.
    pub fn likeness(&self, new: &Spot, is_scope_gone: bool) -> Option<usize> {
        let (same_scope, same_text) = (self.scope == new.scope, self.text == new.text);
        let kept = shared(&self.above, &new.above) + shared(&self.below, &new.below);
        let nearest = |it: &Spot| [it.above[1], it.above[0], it.stem, it.below[0], it.below[1]];
        let stayed = nearest(self) == nearest(new) || (kept > 0 && !self.has_moved_past_a_line(new));
        let is_nested = self.scope == new.outer || self.outer == new.scope;
        let is_same = match (same_scope || is_scope_gone, same_text) {
            (true, true) => true,
            (true, false) => stayed,
            (false, true) => is_nested && stayed,
            (false, false) => false,
        };
        let signs = [(same_scope, 64), (same_text, 32), (stayed, 16), (self.stem == new.stem, 4)];
        is_same.then(|| kept + signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<usize>())
    }

    /// Whether a line that was on one side is now on the other, or each spot has the other's line as a neighbour.
    fn has_moved_past_a_line(&self, new: &Spot) -> bool {
        let crossed = |from: &Spot, to: &Spot| {
            let is_only_above = |stem: &&Stem| **stem != 0 && !from.below.contains(stem) && !to.above.contains(stem);
            let traded = self.stem != new.stem && from.above.contains(&to.stem) && to.below.contains(&from.stem);
            traded || from.above.iter().filter(is_only_above).any(|stem| to.below.contains(stem))
        };
        crossed(self, new) || crossed(new, self)
    }
}

/// How many of the neighbours that say something of a place are still there.
fn shared(old: &[Stem], new: &[Stem]) -> usize {
    old.iter().filter(|stem| **stem != 0 && new.contains(stem) && !is_commonplace(**stem)).count()
}

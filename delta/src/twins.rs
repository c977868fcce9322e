//! Pairs up old and new errors that have one identity: by where they lie if that is known, and else by their number.

use std::cmp::Reverse;

use crate::spot::Spot;
use crate::summary::{Entry, Summary};

/// How many of the new errors each old one is held against. Without a bound, a file of twins takes quadratic time.
const CANDIDATES: usize = 256;

#[derive(Default)]
pub(crate) struct Twins<'a> {
    pub pairs: Vec<(&'a Entry, &'a Entry)>,
    /// Those that have no partner.
    pub olds: Vec<&'a Entry>,
    pub news: Vec<&'a Entry>,
}

impl<'a> Twins<'a> {
    /// `old` and `new` are the sides that they come from.
    pub fn paired(olds: Vec<&'a Entry>, news: Vec<&'a Entry>, old: &Summary, new: &Summary) -> Twins<'a> {
        let mut twins = Twins { pairs: Vec::new(), olds, news };
        if twins.olds.is_empty() || twins.news.is_empty() {
            return twins;
        }
        let all_lie_somewhere = |entries: &[&Entry], side: &Summary| entries.iter().all(|it| side.spot(it).is_some());
        if all_lie_somewhere(&twins.olds, old) && all_lie_somewhere(&twins.news, new) {
            twins.pair_equal(|it| Some((old.spot(it)?, it.exact)), |it| Some((new.spot(it)?, it.exact)));
            twins.pair_by_likeness(old, new);
        } else {
            let exact = |entry: &Entry| (entry.exact != 0).then_some(entry.exact);
            twins.pair_equal(exact, exact);
            twins.pair_by_number();
        }
        twins
    }

    fn pair_equal<K: Ord>(&mut self, of_old: impl Fn(&Entry) -> Option<K>, of_new: impl Fn(&Entry) -> Option<K>) {
        self.olds.sort_by_key(|it| (of_old(it), it.is_masked, it.line, it.column));
        self.news.sort_by_key(|it| (of_new(it), it.line, it.column));
        let (mut pairs, mut next) = (Vec::new(), 0);
        for (at, key) in self.olds.iter().enumerate().filter_map(|(at, old)| Some((at, Some(of_old(old)?)))) {
            next += self.news[next..].iter().take_while(|new| of_new(new) < key).count();
            if self.news.get(next).is_some_and(|new| of_new(new) == key) {
                pairs.push((at, next));
                next += 1;
            }
        }
        self.take(pairs);
    }

    /// The likeliest pairs first.
    fn pair_by_likeness(&mut self, old: &Summary, new: &Summary) {
        self.olds.sort_by_key(|it| (it.line, it.column));
        self.news.sort_by_key(|it| (it.line, it.column));
        let likeness = |before: &Entry, now: &Entry| {
            let (spot, new_spot): (&Spot, &Spot) = old.spot(before).zip(new.spot(now))?;
            spot.likeness(new_spot, !new.has_scope(now.file, spot.scope))
        };
        let mut candidates = Vec::new();
        for (at, before) in self.olds.iter().enumerate() {
            let middle = (at * self.news.len() / self.olds.len()).saturating_sub(CANDIDATES / 2);
            let first = middle.min(self.news.len().saturating_sub(CANDIDATES));
            for (other, now) in self.news.iter().enumerate().skip(first).take(CANDIDATES) {
                let differs = before.exact != now.exact;
                candidates.extend(likeness(before, now).map(|it| (Reverse(it), before.is_masked, differs, at, other)));
            }
        }
        candidates.sort_unstable();
        self.take(candidates.into_iter().map(|(.., at, other)| (at, other)));
    }

    /// Left over are the masked ones, then those in a column or on a line that the other side lacks. Figures are paired
    /// so that none is worse if that can be.
    fn pair_by_number(&mut self) {
        let (old_places, new_places) = (Places::of(&self.olds), Places::of(&self.news));
        self.olds.sort_by_cached_key(|it| (it.is_masked, Reverse(it.gap), new_places.lacks(it), it.line, it.record));
        self.news.sort_by_cached_key(|it| (it.gap, old_places.lacks(it), it.line, it.record));
        let count = self.olds.len().min(self.news.len());
        self.olds[..count].sort_by_key(|it| it.gap);
        self.pairs.extend(self.olds.drain(..count).zip(self.news.drain(..count)));
    }

    /// Makes each of these pairs whose two are still free.
    fn take(&mut self, pairs: impl IntoIterator<Item = (usize, usize)>) {
        let (mut olds, mut news): (Vec<_>, Vec<_>) =
            (self.olds.drain(..).map(Some).collect(), self.news.drain(..).map(Some).collect());
        for (at, other) in pairs {
            if let Some(pair) = olds[at].zip(news[other]) {
                self.pairs.push(pair);
                (olds[at], news[other]) = (None, None);
            }
        }
        (self.olds, self.news) = (olds.into_iter().flatten().collect(), news.into_iter().flatten().collect());
    }
}

struct Places {
    columns: Vec<u32>,
    lines: Vec<u32>,
}

impl Places {
    fn of(entries: &[&Entry]) -> Places {
        let (mut columns, mut lines): (Vec<u32>, Vec<u32>) = entries.iter().map(|it| (it.column, it.line)).unzip();
        columns.sort_unstable();
        lines.sort_unstable();
        Places { columns, lines }
    }

    fn lacks(&self, entry: &Entry) -> (bool, bool) {
        (self.columns.binary_search(&entry.column).is_err(), self.lines.binary_search(&entry.line).is_err())
    }
}

//! Matches two multisets of errors.

use std::collections::{BTreeMap, HashSet};

use crate::identity::{join, of_file};
use crate::renames;
use crate::summary::{Entry, Summary};
use crate::twins::Twins;

/// For each renamed file, the path that it had first. Identities are made from that one, so they outlast a rename.
pub(crate) type FirstPaths = BTreeMap<String, String>;

#[derive(Default)]
pub(crate) struct Diff<'a> {
    /// Old errors with no match, in no order.
    pub gone: Vec<Unmatched<'a>>,
    /// New errors with no match, in no order.
    pub new: Vec<Unmatched<'a>>,
    /// The identities of the matched errors whose figure is better.
    pub better: Vec<u64>,
    /// The matched errors whose figure is worse, as they are now.
    pub worse: Vec<&'a Entry>,
    /// For each identity with a figure, the sum of the new side's gaps.
    pub gaps: BTreeMap<u64, u64>,
    /// How many of the matched old errors had been masked.
    pub unmasked: usize,
    /// Of the errors that count on the new side.
    pub fingerprint: u64,
    pub first_paths: FirstPaths,
}

pub(crate) struct Unmatched<'a> {
    pub entry: &'a Entry,
    /// Stands for "the nth error of this identity", so that five equal errors can be fixed one by one. Where one went
    /// and another came, it stands for the place.
    pub occurrence: u64,
}

type Keyed<'a> = (u64, &'a Entry);

pub(crate) fn diff<'a>(old: &'a Summary, new: &'a Summary, absent: &[String], known: &FirstPaths) -> Diff<'a> {
    let mut diff = Diff { first_paths: known.clone(), ..Diff::default() };
    for (from, to) in renames::find(old, new, absent) {
        diff.first_paths.insert(to.to_owned(), known.get(from).map_or(from, String::as_str).to_owned());
    }
    let (mut olds, mut news) = (keyed(old, known), keyed(new, &diff.first_paths));
    news.iter().for_each(|&(identity, entry)| diff.note(identity, entry));
    olds.sort_unstable_by_key(|keyed| keyed.0);
    news.sort_unstable_by_key(|keyed| keyed.0);
    let (mut olds, mut news) = (olds.as_slice(), news.as_slice());
    // Sorted by hash, the entries lie all over memory, so they are left unread where that is possible.
    let counts_tell_all =
        !(old.has_spots() && new.has_spots()) && diff.gaps.is_empty() && !old.entries.iter().any(|it| it.is_masked);
    while let Some(identity) = olds.first().into_iter().chain(news.first()).map(|keyed| keyed.0).min() {
        let (before, now) = (take_equal(&mut olds, identity), take_equal(&mut news, identity));
        if !(counts_tell_all && before.len() == now.len()) {
            let entries = |keyed: &[Keyed<'a>]| keyed.iter().map(|&(_, entry)| entry).collect();
            diff.enter(identity, Twins::paired(entries(before), entries(now), old, new), old, new);
        }
    }
    if old.has_spots() && new.has_spots() {
        diff.pair_by_headline(old, new, known);
    }
    if !old.titles.is_empty() {
        diff.pair_reworded_tasks(old, new);
    }
    diff
}

impl<'a> Diff<'a> {
    /// Takes in an error of the new side.
    fn note(&mut self, identity: u64, entry: &Entry) {
        if !entry.is_tolerated {
            self.fingerprint =
                self.fingerprint.wrapping_add(entry.gap.map_or(identity, |gap| join(identity, gap.into())));
        }
        if let Some(gap) = entry.gap {
            *self.gaps.entry(identity).or_default() += u64::from(gap);
        }
    }

    /// An error that lies where it lay is the same one, however it is explained now.
    fn pair_by_headline(&mut self, old: &Summary, new: &Summary, known: &FirstPaths) {
        let mut groups: BTreeMap<u64, [Vec<&Entry>; 2]> = BTreeMap::new();
        for (at, (unmatched, side, paths)) in
            [(&self.gone, old, known), (&self.new, new, &self.first_paths)].into_iter().enumerate()
        {
            let files = file_keys(side, paths);
            for entry in unmatched.iter().map(|it| it.entry).filter(|entry| side.spot(entry).is_some()) {
                groups.entry(join(files[entry.file], entry.headline)).or_default()[at].push(entry);
            }
        }
        let is_explained = |group: &[Vec<&Entry>; 2]| group.iter().flatten().any(|it| it.headline != it.problem);
        let groups = groups.into_values().filter(is_explained);
        let pairs: Vec<_> = groups.flat_map(|[olds, news]| Twins::paired(olds, news, old, new).pairs).collect();
        self.take_as_matched(&pairs);
    }

    /// An open task is no nearer to done in other words.
    fn pair_reworded_tasks(&mut self, old: &Summary, new: &Summary) {
        let ((olds, old_titles), (news, new_titles)) = (tasks(&self.gone, old), tasks(&self.new, new));
        let heirs = olds.into_iter().zip(gate_plan::rewordings(&old_titles, &new_titles));
        self.take_as_matched(&heirs.filter_map(|(before, heir)| Some((before, news[heir?]))).collect::<Vec<_>>());
    }

    fn take_as_matched(&mut self, pairs: &[(&Entry, &Entry)]) {
        self.unmasked += pairs.iter().filter(|(before, _)| before.is_masked).count();
        let (olds, news): (HashSet<usize>, HashSet<usize>) = pairs.iter().map(|it| (it.0.record, it.1.record)).unzip();
        self.gone.retain(|gone| !olds.contains(&gone.entry.record));
        self.new.retain(|new| !news.contains(&new.entry.record));
    }

    fn enter(&mut self, identity: u64, Twins { pairs, olds, news }: Twins<'a>, old: &Summary, new: &Summary) {
        for &(before, now) in &pairs {
            self.unmasked += usize::from(before.is_masked);
            self.better.extend((now.gap < before.gap).then_some(identity));
            self.worse.extend((now.gap > before.gap).then_some(now));
        }
        let traded = olds.len().min(news.len());
        let unmatched = |(nth, entry): (usize, &'a Entry), side: &Summary| {
            let place = side.spot(entry).filter(|_| nth < traded).map(|it| join(it.scope.into(), it.text.into()));
            Unmatched { entry, occurrence: join(identity, place.unwrap_or((pairs.len() + nth) as u64)) }
        };
        self.gone.extend(olds.into_iter().enumerate().map(|one| unmatched(one, old)));
        self.new.extend(news.into_iter().enumerate().map(|one| unmatched(one, new)));
    }
}

/// For each of `count` records, whether it is one of these.
pub(crate) fn marks<'a>(unmatched: impl IntoIterator<Item = &'a Unmatched<'a>>, count: usize) -> Vec<bool> {
    let mut marks = vec![false; count];
    unmatched.into_iter().for_each(|one| marks[one.entry.record] = true);
    marks
}

/// Those that are open tasks, in their order, with their titles.
fn tasks<'a, 's>(unmatched: &[Unmatched<'a>], side: &'s Summary) -> (Vec<&'a Entry>, Vec<&'s str>) {
    let titled = unmatched.iter().filter_map(|it| Some((it.entry, side.titles.get(&it.entry.record)?.as_str())));
    let mut titled: Vec<_> = titled.collect();
    titled.sort_by_key(|(entry, _)| entry.record);
    titled.into_iter().unzip()
}

fn keyed<'a>(side: &'a Summary, first_paths: &FirstPaths) -> Vec<Keyed<'a>> {
    let files = file_keys(side, first_paths);
    side.entries.iter().map(|entry| (join(files[entry.file], entry.problem), entry)).collect()
}

fn file_keys(side: &Summary, first_paths: &FirstPaths) -> Vec<u64> {
    side.files.iter().map(|file| of_file(first_paths.get(file).unwrap_or(file))).collect()
}

fn take_equal<'a, 'e>(rest: &mut &'a [Keyed<'e>], identity: u64) -> &'a [Keyed<'e>] {
    let (equal, after) = rest.split_at(rest.iter().take_while(|keyed| keyed.0 == identity).count());
    *rest = after;
    equal
}

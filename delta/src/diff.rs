//! Matches two multisets of errors.

use std::collections::BTreeMap;

use crate::identity::{join, of_file};
use crate::renames;
use crate::summary::{Entry, Summary};

/// For each renamed file, the path that it had first. Identities are made from that one, so they outlast a rename.
pub(crate) type FirstPaths = BTreeMap<String, String>;

pub(crate) struct Diff<'a> {
    /// Old errors with no match, in no order.
    pub gone: Vec<Unmatched<'a>>,
    /// New errors with no match, in no order.
    pub new: Vec<Unmatched<'a>>,
    /// How many of the matched old errors had been masked.
    pub unmasked: usize,
    /// Of the new side.
    pub fingerprint: u64,
    pub first_paths: FirstPaths,
}

pub(crate) struct Unmatched<'a> {
    pub entry: &'a Entry,
    /// Stands for "the nth error of this identity", so that five equal errors can be fixed one by one.
    pub occurrence: u64,
}

type Keyed<'a> = (u64, &'a Entry);

pub(crate) fn diff<'a>(old: &'a Summary, new: &'a Summary, absent: &[String], known: &FirstPaths) -> Diff<'a> {
    let mut first_paths = known.clone();
    for (from, to) in renames::find(old, new, absent) {
        first_paths.insert(to.to_owned(), known.get(from).map_or(from, String::as_str).to_owned());
    }
    let (olds, news) = (by_identity(old, known), by_identity(new, &first_paths));
    let fingerprint = news.iter().fold(0u64, |sum, (identity, _)| sum.wrapping_add(*identity));
    let mut diff = Diff { gone: Vec::new(), new: Vec::new(), unmasked: 0, fingerprint, first_paths };
    let (mut olds, mut news) = (olds.as_slice(), news.as_slice());
    let any_masked = old.entries.iter().any(|entry| entry.is_masked);
    while let Some(identity) = olds.first().into_iter().chain(news.first()).map(|keyed| keyed.0).min() {
        let (before, now) = (take_equal(&mut olds, identity), take_equal(&mut news, identity));
        // Sorted by hash, the entries lie all over memory, so they are left unread where that is possible.
        if any_masked {
            let in_sight = before.iter().filter(|(_, entry)| !entry.is_masked).count();
            diff.unmasked += now.len().min(before.len()).saturating_sub(in_sight);
        }
        take_surplus(before, now, &mut diff.gone);
        take_surplus(now, before, &mut diff.new);
    }
    diff
}

/// For each of `count` records, whether it is one of these.
pub(crate) fn marks<'a>(unmatched: impl IntoIterator<Item = &'a Unmatched<'a>>, count: usize) -> Vec<bool> {
    let mut marks = vec![false; count];
    unmatched.into_iter().for_each(|one| marks[one.entry.record] = true);
    marks
}

fn by_identity<'a>(side: &'a Summary, first_paths: &FirstPaths) -> Vec<Keyed<'a>> {
    let files: Vec<u64> = side.files.iter().map(|file| of_file(first_paths.get(file).unwrap_or(file))).collect();
    let mut keyed: Vec<Keyed> =
        side.entries.iter().map(|entry| (join(files[entry.file], entry.problem), entry)).collect();
    keyed.sort_unstable_by_key(|keyed| keyed.0);
    keyed
}

fn take_equal<'a, 'e>(rest: &mut &'a [Keyed<'e>], identity: u64) -> &'a [Keyed<'e>] {
    let (equal, after) = rest.split_at(rest.iter().take_while(|keyed| keyed.0 == identity).count());
    *rest = after;
    equal
}

/// Chooses which of several equal errors have no match: masked ones, then those on a line that the other side lacks.
fn take_surplus<'a>(own: &[Keyed<'a>], other: &[Keyed], surplus: &mut Vec<Unmatched<'a>>) {
    if own.len() <= other.len() {
        return;
    }
    let mut lines: Vec<u32> = other.iter().map(|(_, entry)| entry.line).collect();
    lines.sort_unstable();
    let mut own = own.to_vec();
    own.sort_by_cached_key(|(_, it)| (it.is_masked, lines.binary_search(&it.line).is_err(), it.line, it.record));
    let unmatched = own.into_iter().enumerate().skip(other.len());
    surplus
        .extend(unmatched.map(|(nth, (identity, entry))| Unmatched { entry, occurrence: join(identity, nth as u64) }));
}

//! Spreads a check over the cores. Records come back in the order of the work, however it was shared.

use std::sync::atomic::{AtomicUsize, Ordering};

use common::Record;

/// One batch a core, for a checker that pays to start. No batch is split below `worth_a_start` items.
pub fn in_batches<T: Sync>(
    items: &[T],
    worth_a_start: usize,
    check: impl Fn(&[T]) -> Vec<Record> + Sync,
) -> Vec<Record> {
    let batches = (items.len() / worth_a_start.max(1)).max(1);
    let batches = if batches > 1 { batches.min(cores()) } else { 1 };
    let batches: Vec<&[T]> = items.chunks(items.len().div_ceil(batches).max(1)).collect();
    one_by_one(&batches, |batch| check(batch))
}

/// Each core takes the next item when it is free.
pub fn one_by_one<T: Sync>(items: &[T], check: impl Fn(&T) -> Vec<Record> + Sync) -> Vec<Record> {
    if items.len() < 2 {
        return items.iter().flat_map(check).collect();
    }
    let next = AtomicUsize::new(0);
    let work = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|at| Some((at, check(items.get(at)?)))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        // If a thread cannot start, the others do its share.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..cores().min(items.len())).filter_map(spawn).collect();
        let mut results = work();
        for other in others {
            let crashed = |_| vec![(0, vec![Record::tool_error("a checking thread crashed")])];
            results.extend(other.join().unwrap_or_else(crashed));
        }
        results
    });
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().flat_map(|(_, records)| records).collect()
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

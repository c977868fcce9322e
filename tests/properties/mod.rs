//! What holds for any input, tried on seeded random ones. Each test runs a fixed number of rounds from a fixed seed.
//! For a longer search, `FUZZ_SECONDS=60 FUZZ_SEED=7 cargo test --test e2e properties -- --nocapture` runs each for that
//! long. An input that fails is saved, and the failure names its file.

mod agents;
mod commands;
mod damage;
mod laws;
mod parsers;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Instant;

use common::output;
use common::random::Random;

const MOST_FAILURES: usize = 5;

/// One round: its own source of chance, and the input to save if it fails.
struct Round {
    random: Random,
    input: Vec<u8>,
}

impl Round {
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.random.below(items.len())]
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.random.below(odds) == 0
    }

    /// One of the samples, damaged.
    fn damaged(&mut self, samples: &[impl AsRef<[u8]>]) -> Vec<u8> {
        let (sample, other) = (self.pick(samples), self.pick(samples));
        self.input = damage::damaged(sample.as_ref(), other.as_ref(), &mut self.random);
        self.input.clone()
    }

    fn damaged_text(&mut self, samples: &[impl AsRef<[u8]>]) -> String {
        common::input::decode(&self.damaged(samples))
    }

    /// The bytes in pieces, of one byte each at the finest.
    fn chunks<'a>(&mut self, mut bytes: &'a [u8]) -> Vec<&'a [u8]> {
        let (largest, mut chunks) = (*self.pick(&[1, 3, 40, 1000]), Vec::new());
        while !bytes.is_empty() {
            chunks.extend(bytes.split_off(..bytes.len().min(1 + self.random.below(largest))));
        }
        chunks
    }
}

fn for_all(name: &str, rounds: u64, check: impl Fn(&mut Round)) {
    let setting = |name| std::env::var(name).ok().map(|value| value.parse::<u64>().expect("a whole number"));
    let (seconds, seed) = (setting("FUZZ_SECONDS"), setting("FUZZ_SEED").unwrap_or_default());
    let (started, mut seeds, mut failures, mut done) = (Instant::now(), Random::seeded(seed), Vec::new(), 0);
    while seconds.map_or(done < rounds, |limit| started.elapsed().as_secs() < limit) && failures.len() < MOST_FAILURES {
        let mut round = Round { random: Random::seeded(seeds.next_u64()), input: Vec::new() };
        if catch_unwind(AssertUnwindSafe(|| check(&mut round))).is_err() {
            let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-seed-{seed}-round-{done}"));
            std::fs::write(&file, round.input).unwrap();
            failures.push(file);
        }
        done += 1;
    }
    if seconds.is_some() {
        output::say(&format!("{name}: {done} rounds"));
    }
    assert!(failures.is_empty(), "the inputs that failed: {failures:#?}");
}

//! How long a loop may go on, and how long it waits.

use common::cli::{Args, Flag};
use serde::{Deserialize, Serialize};

/// The flags that every command with a loop takes. The caller acts on `--sleep`.
pub const POLICY_FLAGS: &[Flag] = &[
    Flag::option("max-retries", "N", "Retries without progress before a human is called (3)"),
    Flag::option("base", "SECONDS", "The first wait, which doubles with each retry (1)"),
    Flag::option("cap", "SECONDS", "The longest wait (300)"),
    Flag::switch("jitter", "Shorten each wait at random, by up to half"),
    Flag::switch("strict", "Count every retry, even after progress"),
    Flag::switch("sleep", "Really wait before a retry"),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub max_retries: u32,
    /// Failed attempts in all, with progress or without. The one that reaches this number escalates.
    pub max_attempts: u32,
    /// In seconds.
    pub base: f64,
    /// In seconds.
    pub cap: f64,
    pub jitter: bool,
    /// Progress does not clear the count of retries.
    pub strict: bool,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy { max_retries: 3, max_attempts: 20, base: 1.0, cap: 300.0, jitter: false, strict: false }
    }
}

impl Policy {
    /// This policy, with whichever of [`POLICY_FLAGS`] were given.
    pub fn with_flags(self, args: &Args) -> Result<Policy, String> {
        let seconds = |name, unless_given| args.duration(name).map(|it| it.map_or(unless_given, |it| it.as_secs_f64()));
        Ok(Policy {
            max_retries: args.count("max-retries")?.unwrap_or(self.max_retries),
            max_attempts: self.max_attempts,
            base: seconds("base", self.base)?,
            cap: seconds("cap", self.cap)?,
            jitter: self.jitter || args.has("jitter"),
            strict: self.strict || args.has("strict"),
        })
    }

    /// The seconds to wait after `count` retries: min(base × 2^count, cap). With jitter, `chance` (0 to 1) picks a
    /// point between half of that and all of it.
    pub fn wait(&self, count: u32, chance: f64) -> f64 {
        // 2^1023 is the last finite power, and 0 × infinity is not a number.
        let full = (self.base * 2f64.powi(count.min(1023) as i32)).min(self.cap).max(0.0);
        if !self.jitter {
            return full;
        }
        let milliseconds = (full * (1.0 + chance.clamp(0.0, 1.0)) * 500.0).round();
        (milliseconds / 1000.0).min(full)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_the_cap() {
        let waits = [0, 1, 2, 8, 9, u32::MAX].map(|count| Policy::default().wait(count, 0.3));
        assert_eq!(waits, [1.0, 2.0, 4.0, 256.0, 300.0, 300.0]);
        assert_eq!(Policy { base: 0.0, ..Policy::default() }.wait(u32::MAX, 0.0), 0.0);
    }

    #[test]
    fn jitter_spreads_the_wait_and_stays_under_the_cap() {
        let policy = Policy { jitter: true, ..Policy::default() };
        assert_eq!([0.0, 0.5, 1.0, 7.0].map(|chance| policy.wait(40, chance)), [150.0, 225.0, 300.0, 300.0]);
        assert!(Policy { cap: 0.0016, ..policy }.wait(3, 1.0) <= 0.0016);
    }
}

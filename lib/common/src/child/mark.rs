//! Finds all that a child has started, even what has left its group, its session, its parent and its environment.
//!
//! The child gets a random number as its limit on file locks. Linux does not enforce that limit, hands it down to every
//! descendant, and shows it in `/proc`. Other systems have no mark, and only process groups are found there.

use std::fs;

use crate::random::Random;

#[derive(Clone, Copy)]
pub struct Mark(libc::rlim_t);

impl Mark {
    pub fn new() -> Mark {
        // Large, so that no limit that somebody chose is the same.
        Mark(((Random::from_entropy().next_u64() >> 2) | (1 << 62)) as libc::rlim_t)
    }

    /// What no search looks for. A watchdog wears it, so that it outlives the end of a job around its own.
    pub const NONE: Mark = Mark(libc::RLIM_INFINITY);

    /// Marks this process. It is safe between fork and exec.
    pub fn wear(self) {
        #[cfg(target_os = "linux")]
        // SAFETY: a plain system call. It fails only under a hard limit, and then the process groups must do.
        unsafe {
            libc::setrlimit(libc::RLIMIT_LOCKS, &libc::rlimit { rlim_cur: self.0, rlim_max: libc::RLIM_INFINITY });
        }
    }

    /// Whether this process is part of a job, or has a limit of its own.
    pub fn is_any_worn() -> bool {
        #[cfg(target_os = "linux")]
        {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: a plain system call, which fills `limit`.
            unsafe { libc::getrlimit(libc::RLIMIT_LOCKS, &mut limit) };
            limit.rlim_cur != Mark::NONE.0
        }
        #[cfg(not(target_os = "linux"))]
        false
    }

    /// What `/proc/PID/limits` holds for a marked process.
    pub fn text(self) -> String {
        format!(" {} ", self.0)
    }

    /// The marked processes among those that are `wanted`, which is the cheaper test.
    pub fn wearers(self, wanted: impl Fn(libc::pid_t) -> bool) -> Vec<libc::pid_t> {
        let text = self.text();
        let is_marked = |pid| fs::read_to_string(format!("/proc/{pid}/limits")).is_ok_and(|it| it.contains(&text));
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let all = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        // SAFETY: plain system calls. The kernel's own threads have no session, and a child of ours has ours or a new one.
        let may_be_ours = |pid| unsafe { libc::getsid(pid) != 0 || libc::getsid(0) == 0 };
        all.filter(|&pid| may_be_ours(pid) && wanted(pid) && is_marked(pid)).collect()
    }
}

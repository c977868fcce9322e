//! Ctrl-C, SIGTERM and SIGHUP. Children live in their own process groups, which a terminal's signals do not reach, so
//! while a child runs we note the signal and end the group ourselves. At other times a signal ends us as usual.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

static INSTALL: Once = Once::new();
static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

/// While one of these lives, a signal only makes `interrupted` true.
pub struct Deferral(());

pub fn defer() -> Deferral {
    DEFERRALS.fetch_add(1, SeqCst);
    INSTALL.call_once(|| {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the handler touches only atomics and async-signal-safe calls.
            unsafe {
                // `nohup` asks for SIGHUP to be ignored, and that must stand.
                let before = libc::signal(signal, on_signal as *const () as libc::sighandler_t);
                if before == libc::SIG_IGN && signal == libc::SIGHUP {
                    libc::signal(signal, libc::SIG_IGN);
                }
            }
        }
    });
    Deferral(())
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// Whether any thread has ever deferred signals, and so may again.
pub(crate) fn are_caught() -> bool {
    INSTALL.is_completed()
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, SeqCst);
    }
}

extern "C" fn on_signal(signal: libc::c_int) {
    if DEFERRALS.load(SeqCst) > 0 {
        return INTERRUPTED.store(true, SeqCst);
    }
    // SAFETY: both calls are async-signal-safe.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

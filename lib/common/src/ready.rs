//! Waits for one descriptor.

use std::os::fd::RawFd;
use std::time::Duration;

/// Whether a read would return at once, with bytes, the end or an error.
pub fn to_read(fd: RawFd, patience: Duration) -> bool {
    poll(fd, libc::POLLIN, patience)
}

/// Whether a write of up to 4,096 bytes would return at once.
pub fn to_write(fd: RawFd, patience: Duration) -> bool {
    poll(fd, libc::POLLOUT, patience)
}

fn poll(fd: RawFd, events: libc::c_short, patience: Duration) -> bool {
    let mut entry = libc::pollfd { fd, events, revents: 0 };
    // SAFETY: the pointer is to one entry.
    unsafe { libc::poll(&mut entry, 1, patience.as_millis() as libc::c_int) > 0 }
}

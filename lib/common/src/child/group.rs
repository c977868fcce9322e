//! A child and its process group.

use std::io::{self, PipeReader};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};

pub struct Group {
    child: Child,
    /// The leader is not reaped before the last signal, so this id cannot pass to a stranger.
    id: libc::pid_t,
    watchdog: Option<Child>,
    exit_notice: PipeReader,
}

impl Group {
    /// Takes the command so that our copies of its pipe ends close once it has started.
    pub fn start(mut command: Command, with_watchdog: bool) -> io::Result<Group> {
        let (exit_notice, notifier) = io::pipe()?;
        // The watchdog starts first and leads the group, so there is no moment when the child is unguarded.
        let mut watchdog = with_watchdog.then(start_watchdog).transpose()?;
        let leader = watchdog.as_ref().map_or(0, |watchdog| watchdog.id() as libc::pid_t);
        let child = command.process_group(leader).spawn().inspect_err(|_| {
            watchdog.as_mut().map(Child::wait);
        })?;
        let pid = child.id();
        let group = Group { child, id: if with_watchdog { leader } else { pid as libc::pid_t }, watchdog, exit_notice };
        let waiter = std::thread::Builder::new().stack_size(64 * 1024).spawn(move || {
            wait_without_reaping(pid);
            drop(notifier);
        });
        match waiter {
            Ok(_) => Ok(group),
            Err(error) => group.end().and(Err(error)),
        }
    }

    /// A descriptor that reaches its end when the child exits.
    pub fn exit_notice(&self) -> RawFd {
        self.exit_notice.as_raw_fd()
    }

    pub fn signal(&self, signal: libc::c_int) {
        let pid = self.child.id() as libc::pid_t;
        // SAFETY: plain system calls, on ids that are ours until we reap them.
        unsafe {
            libc::killpg(self.id, signal);
            // A child such as `timeout` makes a group of its own.
            if pid != self.id {
                libc::killpg(pid, signal);
            }
        }
    }

    /// Kills whatever is left of the group, and returns how the child ended.
    pub fn end(mut self) -> io::Result<ExitStatus> {
        self.signal(libc::SIGKILL);
        self.watchdog.as_mut().map(Child::wait);
        self.child.wait()
    }
}

/// A shell that waits on a pipe which only we hold, and kills its own group when that pipe closes.
fn start_watchdog() -> io::Result<Child> {
    super::shell("trap '' INT TERM HUP; read -r _; kill -KILL 0")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
}

fn wait_without_reaping(pid: u32) {
    loop {
        // SAFETY: siginfo_t is plain data, which waitid fills.
        let result = unsafe { libc::waitid(libc::P_PID, pid, &mut std::mem::zeroed(), libc::WEXITED | libc::WNOWAIT) };
        if result == 0 || io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return;
        }
    }
}

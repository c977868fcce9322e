//! A child and all that it starts.

use std::io::{self, PipeReader, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};

use super::mark::Mark;

/// Bounds the chase of processes that start others as fast as they are ended.
const MOST_SWEEPS: usize = 100;

pub struct Group {
    child: Child,
    /// The leader is not reaped before the last signal, so this id cannot pass to a stranger.
    id: libc::pid_t,
    watchdog: Option<(Child, Mark)>,
    exit_notice: PipeReader,
}

/// What becomes of processes that have made a session of their own, as a build server does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Daemons {
    Spared,
    Ended,
}

impl Group {
    /// Takes the command so that our copies of its pipe ends close once it has started.
    pub fn start(mut command: Command, with_watchdog: bool) -> io::Result<Group> {
        let (exit_notice, notifier) = io::pipe()?;
        // The watchdog starts first and leads the group, so there is no moment when the child is unguarded.
        let mut watchdog = with_watchdog.then(|| start_watchdog(&mut command)).transpose()?;
        let leader = watchdog.as_ref().map_or(0, |(watchdog, _)| watchdog.id() as libc::pid_t);
        let child = command.process_group(leader).spawn().inspect_err(|_| {
            watchdog.as_mut().map(|(watchdog, _)| watchdog.kill().and_then(|()| watchdog.wait()));
        })?;
        let pid = child.id();
        if let Some(mut input) = watchdog.as_ref().and_then(|(watchdog, _)| watchdog.stdin.as_ref()) {
            let _ = input.write_all(format!("{pid}\n").as_bytes());
        }
        let group = Group { child, id: if with_watchdog { leader } else { pid as libc::pid_t }, watchdog, exit_notice };
        let waiter = std::thread::Builder::new().stack_size(64 * 1024).spawn(move || {
            wait_without_reaping(pid);
            drop(notifier);
        });
        match waiter {
            Ok(_) => Ok(group),
            Err(error) => group.end(Daemons::Ended).and(Err(error)),
        }
    }

    /// A descriptor that reaches its end when the child exits.
    pub fn exit_notice(&self) -> RawFd {
        self.exit_notice.as_raw_fd()
    }

    /// As Ctrl-C would.
    pub fn interrupt(&self) {
        self.ids().for_each(|id| send(-id, libc::SIGINT));
    }

    /// Sends each process one SIGTERM: to many programs a second means "do not clean up".
    pub fn terminate(&self) {
        // SAFETY: a plain system call.
        let is_astray = |pid| !self.ids().any(|id| id == unsafe { libc::getpgid(pid) });
        self.marked(is_astray).into_iter().for_each(|pid| send(pid, libc::SIGTERM));
        self.ids().for_each(|id| send(-id, libc::SIGTERM));
    }

    pub fn kill(&self, daemons: Daemons) {
        // SAFETY: plain system calls.
        let is_doomed = |pid| daemons == Daemons::Ended || unsafe { libc::getsid(pid) == libc::getsid(0) };
        let mut killed = vec![];
        for _ in 0..MOST_SWEEPS {
            let found = self.marked(|pid| !killed.contains(&pid) && is_doomed(pid));
            if found.is_empty() {
                break;
            }
            found.iter().for_each(|&pid| send(pid, libc::SIGKILL));
            killed.extend(found);
        }
        // The watchdog goes last, in case we are killed on the way.
        self.ids().for_each(|id| send(-id, libc::SIGKILL));
    }

    /// Kills whatever is left, and returns how the child ended.
    pub fn end(mut self, daemons: Daemons) -> io::Result<ExitStatus> {
        self.kill(daemons);
        self.watchdog.as_mut().map(|(watchdog, _)| watchdog.wait());
        self.child.wait()
    }

    /// A child such as `timeout` makes a group of its own.
    fn ids(&self) -> impl Iterator<Item = libc::pid_t> {
        Some(self.child.id() as libc::pid_t).filter(|&pid| pid != self.id).into_iter().chain([self.id])
    }

    fn marked(&self, wanted: impl Fn(libc::pid_t) -> bool) -> Vec<libc::pid_t> {
        self.watchdog.as_ref().map_or(Vec::new(), |(_, mark)| mark.wearers(wanted))
    }
}

fn send(target: libc::pid_t, signal: libc::c_int) {
    // SAFETY: a plain system call, on a group that is ours until we reap its leader or a process that has our mark.
    unsafe { libc::kill(target, signal) };
}

/// A shell that waits on a pipe which only we hold.
fn start_watchdog(guarded: &mut Command) -> io::Result<(Child, Mark)> {
    let (mut shell, mark) = (Command::new("/bin/sh"), Mark::new());
    shell.args(["-c", include_str!("watchdog.sh"), "watchdog", &mark.text()]);
    // A step before `exec` makes the start copy our page tables, so the shell gets one only if it has a mark to shed.
    for (command, mark) in Mark::is_any_worn().then_some((&mut shell, Mark::NONE)).into_iter().chain([(guarded, mark)])
    {
        let wear = move || {
            mark.wear();
            Ok(())
        };
        // SAFETY: `wear` makes one system call.
        unsafe { command.pre_exec(wear) };
    }
    let watchdog = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn()?;
    Ok((watchdog, mark))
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

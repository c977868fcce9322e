//! What a child must not inherit from us: the name of our folder, and our terminal.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

/// Shells mend a stale `PWD`, but other programs believe it. Ours stays if it is right, as it may be a name by a link.
pub fn name_folder(command: &mut Command) {
    let Some(folder) = command.get_current_dir().and_then(|folder| folder.canonicalize().ok()) else { return };
    let ours = std::env::var_os("PWD").map(PathBuf::from).and_then(|ours| ours.canonicalize().ok());
    let is_chosen = command.get_envs().any(|(name, _)| name == "PWD");
    if !is_chosen && ours.as_ref() != Some(&folder) {
        command.env("PWD", folder);
    }
}

/// A child is in a background group, which the system stops in silence when it reads the terminal or sets its mode.
/// Without a terminal a password prompt fails at once. A session of its own would do that too, but then a child such as
/// `setsid AGENT` would fork and leave its work unwatched.
pub fn withhold_terminal(command: &mut Command) {
    let Ok(terminal) = File::options().read(true).custom_flags(libc::O_NONBLOCK).open("/dev/tty") else { return };
    let let_go = move || {
        // SAFETY: a plain system call on a descriptor that we own. The child leads no session, so only it is affected.
        unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCNOTTY as _) };
        Ok(())
    };
    // SAFETY: `let_go` makes one system call.
    unsafe { command.pre_exec(let_go) };
}

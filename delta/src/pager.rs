//! `delta` is also the name of a git pager. When git calls this one by mistake, its text must still reach the user.

use std::ffi::OsString;
use std::io::{self, BufRead, IsTerminal};

use common::{Exit, output};

const CLASH: &str = "this is backpressure's delta, not the git pager of that name. Put the pager first on PATH, or \
                     install backpressure with --no-default-features --force and call `backpressure delta`";
const OUR_FLAGS: [&str; 4] = ["--state", "--baseline", "--emit", "--reset"];
const OUR_INPUT: [&[u8]; 2] = [b"{\"file\":", b"=== "];

/// For a call that makes no sense to us: if it comes from git, copies stdin to stdout and names the clash. Git gives
/// its hooks the same environment, so one of our flags or our kind of input rules a pager out.
pub(crate) fn stand_in() -> Option<Exit> {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let given = |flag: &str| arguments.iter().any(|argument| argument.to_string_lossy().starts_with(flag));
    let is_diff_filter = given("--color-only");
    let from_git = std::env::var_os("GIT_EXEC_PATH").is_some() && !io::stdin().is_terminal();
    if !from_git || OUR_FLAGS.into_iter().any(given) || !(is_diff_filter || io::stdout().is_terminal()) {
        return None;
    }
    let mut stdin = io::stdin().lock();
    let start = stdin.fill_buf().ok()?;
    if OUR_INPUT.iter().any(|ours| start.starts_with(ours)) {
        return None;
    }
    let copied = io::copy(&mut stdin, &mut io::stdout().lock());
    output::warn("delta", CLASH);
    // Git ignores a pager's exit code, but `git add -p` gives up when its filter fails.
    Some(if is_diff_filter && copied.is_ok() { Exit::Pass } else { Exit::Trouble })
}

//! A plan to work through, and the commands that go with work that nobody watches.

use std::path::{Path, PathBuf};

use common::cli::{Args, Flag};
use common::paths;
use serde::{Deserialize, Serialize};

pub const FLAGS: &[Flag] = &[
    Flag::option("plan", "FILE", "Work through this task list, a task at a time"),
    Flag::switch("no-plan", "Leave the config's plan aside"),
    Flag::switch("commit", "Commit each task of the plan as it is accepted"),
    Flag::option("setup", "CMD", "A shell command to run before the rules when a manifest or lock file has changed"),
    ON_DONE,
];
pub const ON_DONE: Flag =
    Flag::option("on-done", "CMD", "A shell command to run when the loop is done; it reads the report");

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Night {
    /// From the project's root.
    pub plan: Option<PathBuf>,
    pub commit: bool,
    pub setup: Option<String>,
    pub on_done: Option<String>,
}

impl Night {
    /// With the flags of `FLAGS`.
    pub(super) fn with_flags(self, args: &Args, here: &Path, root: &Path) -> Result<Night, String> {
        if args.has("plan") && args.has("no-plan") {
            return Err("give --plan or --no-plan, not both".to_owned());
        }
        let own = if args.has("no-plan") { Night { plan: None, commit: false, ..self } } else { self };
        Ok(Night {
            plan: args.path("plan").map(|file| paths::shown(root, &here.join(file)).into()).or(own.plan),
            commit: own.commit || args.has("commit"),
            setup: args.text("setup").or(own.setup),
            on_done: args.text("on-done").or(own.on_done),
        })
    }

    pub(super) fn refuse_nonsense(&self, has_phases: bool, has_target: bool) -> Result<(), String> {
        Err(match self.plan {
            None if self.commit => "commit needs a plan, whose tasks name the commits",
            Some(_) if has_phases => "a loop has phases or a plan, not both",
            Some(_) if has_target => "a target would hold for each task of the plan; give --baseline, or --no-plan",
            _ if self.setup.iter().chain(&self.on_done).any(|it| it.trim().is_empty()) => {
                "setup and onDone must not be empty"
            }
            _ => return Ok(()),
        }
        .to_owned())
    }
}

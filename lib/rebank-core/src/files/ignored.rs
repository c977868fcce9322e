//! What git ignores. Inside a repository git itself is asked; outside one, the `.gitignore` files are read.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use common::child::Job;
use common::{glob, input};

pub enum Ignored {
    Listed(HashSet<PathBuf>),
    ByRules(Vec<Rule>),
}

pub struct Rule {
    folder: PathBuf,
    pattern: String,
    ignores: bool,
}

impl Ignored {
    /// For a walk of `top`. A folder that was named outright is walked even if it is ignored.
    pub fn under(top: &Path, root: &Path) -> Ignored {
        if top.ancestors().any(|folder| folder.join(".git").exists()) {
            return Ignored::Listed(listed_by_git(top));
        }
        let mut ignored = Ignored::ByRules(Vec::new());
        let above: Vec<&Path> = top.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).collect();
        above.into_iter().rev().for_each(|folder| ignored.enter(folder));
        if ignored.contains(top) { Ignored::ByRules(Vec::new()) } else { ignored }
    }

    pub fn enter(&mut self, folder: &Path) {
        let Ignored::ByRules(rules) = self else { return };
        let file = Some(folder.join(".gitignore")).filter(|file| file.is_file());
        let text = file.and_then(|file| input::read_text(&file).ok()).unwrap_or_default();
        for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let pattern = line.strip_prefix('!').unwrap_or(line).to_owned();
            rules.push(Rule { folder: folder.to_owned(), pattern, ignores: !line.starts_with('!') });
        }
    }

    pub fn contains(&self, path: &Path) -> bool {
        let applies = |rule: &&Rule| {
            path.strip_prefix(&rule.folder).is_ok_and(|inside| glob::matches(&rule.pattern, &inside.to_string_lossy()))
        };
        match self {
            Ignored::Listed(paths) => paths.contains(path),
            Ignored::ByRules(rules) => rules.iter().rfind(applies).is_some_and(|rule| rule.ignores),
        }
    }
}

/// Empty if git cannot say, which checks more files and never fewer.
fn listed_by_git(top: &Path) -> HashSet<PathBuf> {
    let mut git = Command::new("git");
    git.args(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]).current_dir(top);
    let listed = Job::new(git, Duration::from_secs(60)).capture().ok().filter(|listed| listed.ending.succeeded());
    let names = listed.map(|listed| listed.stdout).unwrap_or_default();
    names.split(|&byte| byte == 0).map(|name| top.join(OsStr::from_bytes(name))).collect()
}

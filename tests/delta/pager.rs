//! Real git, on a terminal, calling our `delta` where its user meant the pager.

use super::records;
use crate::support::{Project, Run};

const CLASH: &str = "not the git pager";

/// Runs a script whose three streams are a terminal.
pub fn on_terminal(project: &Project, script: &str) -> Run {
    project.write("../on-terminal.sh", script);
    let spawn = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
    // Python's stdin stays open, or its end would reach the script as Ctrl-D.
    project.sh(&format!("mkfifo ../keys; TERM=xterm python3 -c '{spawn}' bash ../on-terminal.sh <>../keys; code=$?; rm ../keys; exit $code"))
}

fn changed_repository() -> Project {
    let project = Project::repository(&[("a.txt", "before\n")]);
    project.write("a.txt", "after\n");
    project
}

#[test]
fn as_gits_pager_it_copies_the_text_and_names_the_clash() {
    let project = changed_repository();
    let plain = on_terminal(&project, "git --no-pager diff").stdout;
    assert!(plain.contains("\x1b[31m-before"));
    for pager in ["delta", "delta --side-by-side"] {
        let paged = on_terminal(&project, &format!("git -c core.pager='{pager}' diff")).says(CLASH).stdout;
        assert_eq!(paged.split_once("delta: ").unwrap().0, plain);
    }
}

#[test]
fn as_gits_diff_filter_it_lets_staging_go_on() {
    let project = changed_repository();
    project.sh("echo y | git -c color.ui=always -c interactive.diffFilter='delta --color-only' add -p").says(CLASH);
    assert_eq!(project.must("git show :a.txt"), "after\n");
}

#[test]
fn a_mistake_in_a_git_hook_is_not_taken_for_the_pager() {
    let project = changed_repository();
    project.write("../records", records("a"));
    for call in ["delta --stat s <../records", "delta --state s --color-only <a.txt"] {
        project.write(".git/hooks/pre-commit", format!("#!/bin/sh\n{call}\n"));
        on_terminal(&project, "git commit -qam change").exits(1).says("FATAL_TOOL");
    }
}

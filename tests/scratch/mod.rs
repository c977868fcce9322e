//! Scratch copies. In most tests the last commit answers 1 and the files on disk answer 2, so a copy of the commit that
//! answers 2 has run the project's code.

mod builds;
mod files;
mod installs;
mod python;
mod removal;

use tree::{Repo, Scratch};

use crate::support::Project;

fn copy_of(project: &Project, tree: &str) -> Scratch {
    Scratch::new(&Repo::open(project.root()).unwrap(), tree).unwrap()
}

/// The tree of the files on disk.
fn present(project: &Project) -> String {
    Repo::open(project.root()).unwrap().snapshot(&project.outside("snapshot-cache")).unwrap()
}

#[track_caller]
fn run(project: &Project, copy: &Scratch, script: &str) -> String {
    run_with(project, copy, &[], script)
}

/// Runs in the copy a script that must succeed, as a user who has these variables would in the project.
#[track_caller]
fn run_with(project: &Project, copy: &Scratch, variables: &[(&str, String)], script: &str) -> String {
    let mut command = project.command("bash");
    command.env_remove("PYTHONDONTWRITEBYTECODE").envs(variables.iter().cloned());
    copy.apply(command.arg("-c").arg(copy.command(script)));
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    assert!(output.status.success(), "`{script}`\n{stdout}\n{}", String::from_utf8_lossy(&output.stderr));
    stdout
}

/// Every name, time, link and byte of the project, its repository included.
fn fingerprint(project: &Project) -> String {
    project.must("tar -cf - . | cksum")
}

#[track_caller]
fn assert_only(doubts: Vec<String>, text: &str) {
    assert!(matches!(&doubts[..], [doubt] if doubt.contains(text)), "no {text:?} alone in {doubts:?}");
}

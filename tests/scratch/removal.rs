//! A copy goes when its owner does, and not before.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

use tree::{Repo, Scratch};

use super::{copy_of, run};
use crate::support::Project;

const OWNER: &str = "SCRATCH_TEST_OWNER";

#[test]
fn a_copy_goes_when_dropped() {
    let project = Project::repository(&[("a", "1")]);
    let copy = copy_of(&project, "HEAD");
    run(&project, &copy, "mkdir -p locked/in; chmod 500 locked");
    let home = home_of(copy.root());
    drop(copy);
    assert!(!home.exists());
}

/// The test runs itself as each owner, so that there is a process to kill.
#[test]
fn a_copy_goes_after_a_kill_and_not_while_in_use() {
    if std::env::var_os(OWNER).is_some() {
        let copy = Scratch::new(&Repo::open(Path::new(".")).unwrap(), "HEAD").unwrap();
        writeln!(std::io::stderr(), "{}", copy.root().display()).unwrap();
        std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        return;
    }
    let project = Project::repository(&[("a", "1")]);
    project.must("mkdir ../temp");
    let (mut living, in_use) = owner(&project, &project.outside("temp"));

    let (mut killed, watched) = owner(&project, &project.outside("temp"));
    killed.kill().and(killed.wait()).unwrap();
    let is_gone = |_| {
        std::thread::sleep(Duration::from_millis(20));
        !watched.exists()
    };
    assert!((0..30_000).any(is_gone));

    let (mut killed, unwatched) = owner(&project, &project.outside("temp"));
    project.must(&format!("kill -KILL $(pgrep -P {})", killed.id()));
    killed.kill().and(killed.wait()).unwrap();
    assert!(unwatched.exists());
    assert!(owner(&project, &project.outside("temp")).0.wait().unwrap().success());
    assert!(!unwatched.exists());

    assert!(in_use.join("copy/project/a").exists());
    assert!(living.wait().unwrap().success());
    assert_eq!(project.must("ls ../temp"), "");
}

#[test]
fn a_temporary_folder_in_the_project_is_not_used() {
    let project = Project::repository(&[("temp/a", "1")]);
    let (mut owner, home) = owner(&project, &project.root().join("temp"));
    assert!(home.exists() && !home.starts_with(project.root()), "{}", home.display());
    assert!(owner.wait().unwrap().success());
}

/// A process that holds a copy until it is waited for, and the copy's private folder.
fn owner(project: &Project, temp: &Path) -> (Child, PathBuf) {
    let mut command = project.command(std::env::current_exe().unwrap().to_str().unwrap());
    command.args(["--exact", "scratch::removal::a_copy_goes_after_a_kill_and_not_while_in_use"]);
    command.env(OWNER, "1").env("TMPDIR", temp).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let root = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (child, home_of(Path::new(&root)))
}

fn home_of(root: &Path) -> PathBuf {
    root.ancestors().nth(2).unwrap().to_owned()
}

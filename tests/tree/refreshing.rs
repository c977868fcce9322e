//! A loop makes each snapshot from the last. It must be the one that a whole look gives.

use std::sync::Arc;
use std::time::Duration;

use tree::Checkpoints;

use super::generated::World;
use super::shell::{repository, run};

/// A snapshot is only built on once the file system's clock has moved past the last change.
fn settled(checkpoints: &Checkpoints) -> Arc<tree::Snapshot> {
    std::thread::sleep(Duration::from_millis(25));
    checkpoints.snapshot().unwrap()
}

#[test]
fn every_kind_of_change_reaches_the_next_snapshot() {
    let project = repository();
    run(
        &project,
        "put .gitignore 'out/\n.hidden/\n*.log'; put src/a.py 1; put out/kept.py 1; put .hidden/deep/gone.py 1
        git add -f out .hidden; commit; rm -r .hidden/deep; mkdir -p .github/empty cache/deep; put .logs/a/b.log 1
        put .own/.gitignore '*'; put .own/x.py 1; put src/b.py 1; echo b.py > .git/info/exclude; put c.log 1",
    )
    .exits(0);
    let repo = gate_git::Repo::open(project.root()).unwrap();
    let checkpoints = Checkpoints::new(&repo, "1");
    for change in [
        "cp -p src/a.py ../time; echo 2 > src/a.py; touch -r ../time src/a.py",
        "echo 3 > src/new; mv src/new src/a.py",
        "chmod +x src/a.py",
        "rm src/a.py; ln -s b.py src/a.py",
        "ln -sf c.py src/a.py",
        "put .github/empty/ci.yml 1",
        "put .logs/a/c.py 1",
        "put cache/deep/d.py 1",
        "echo 2 > out/kept.py",
        "put out/conftest.py 1",
        "echo 2 > out/conftest.py",
        "put .hidden/deep/gone.py 2",
        "echo .gitignore > .own/.gitignore",
        ": > .git/info/exclude",
        "git add -f c.log",
        "mv src ../src; ln -s ../src src",
        "rm src; mv ../src src",
        "cp -r cache ../cache; echo 2 > ../cache/deep/d.py; rm -r cache; mv ../cache cache",
        "rm cache/deep/d.py",
    ] {
        let before = settled(&checkpoints);
        assert!(Arc::ptr_eq(&before, &checkpoints.snapshot().unwrap()), "nothing moved before {change}");
        run(&project, change).exits(0);
        let after = checkpoints.snapshot().unwrap();
        assert_ne!(after.tree, before.tree, "{change}");
        assert_eq!(after.tree, repo.look().unwrap().tree, "{change}");
    }
}

#[test]
fn so_do_generated_edits() {
    for seed in 0..std::env::var("TREE_STATES").map_or(32, |states| states.parse().unwrap()) / 8 {
        let mut world = World::new(seed);
        let repo = tree::Repo::open(world.project.root()).unwrap().for_project(world.prefix.as_ref());
        let checkpoints = Checkpoints::new(&repo, "1");
        for _ in 0..24 {
            settled(&checkpoints);
            world.edit_once();
            let story = format!("seed {seed}:\n{}", world.history.join("\n"));
            assert_eq!(checkpoints.snapshot().unwrap().tree, repo.look().unwrap().tree, "{story}");
        }
    }
}

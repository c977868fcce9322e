//! After a restore the project has the checkpoint's bytes, and every byte that was on disk is there or under a ref.
//! `TREE_STATES=2000 TREE_SEED=1` runs more states, or others.

use tree::{Checkpoints, Reason, Repo, Restored};

use super::generated::{Disk, File, World};

const ROUNDS: u64 = 4;

struct States {
    then: Disk,
    before: Disk,
    after: Disk,
}

#[test]
fn a_restore_returns_the_checkpoint_and_loses_nothing() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse::<u64>().expect("a number"));
    let first = setting("TREE_SEED", 0);
    for seed in first..first + setting("TREE_STATES", 32).div_ceil(ROUNDS) {
        let mut world = World::new(seed);
        let repo = Repo::open(world.project.root()).unwrap().for_project(world.prefix.as_ref());
        let checkpoints = Checkpoints::new(&repo, "1");
        for round in (0..ROUNDS).map(|round| round.to_string()) {
            world.edit();
            let (then, tree) = (world.disk(), checkpoints.snapshot().unwrap().tree.clone());
            checkpoints.keep(&tree, &round).unwrap();
            world.history.push("CHECKPOINT".to_owned());
            world.edit();
            let before = world.disk();
            let restored = checkpoints.restore(&round, &tree);
            let story = format!("seed {seed} in {:?}:\n{}\n{restored:?}", world.prefix, world.history.join("\n"));
            let (restored, states) = (restored.expect(&story), States { then, before, after: world.disk() });
            let wrong =
                [states.not_returned(&world, &restored), states.lost(&world, &restored), states.overreached(&world)];
            assert!(wrong.iter().all(Vec::is_empty), "not returned, lost, overreached: {wrong:?}\n{story}");
            world.history.push("RESTORE".to_owned());
        }
    }
}

impl States {
    fn not_returned(&self, world: &World, restored: &Restored) -> Vec<&String> {
        let is_named = |path: &str, reason| restored.left.iter().any(|left| left.path == path && left.reason == reason);
        let is_returned = |path: &&String| {
            let (wanted, before, after) =
                (&self.then.files[*path], self.before.files.get(*path), self.after.files.get(*path));
            if self.before.ignores(path) {
                return before.is_some_and(|before| before.content == wanted.content)
                    || is_named(path, Reason::Ignored);
            }
            if is_named(path, Reason::CannotBeSaved) {
                return world.project.root().join(path).join(".git").exists();
            }
            let is_private = before.and_then(|before| before.permissions).is_some_and(|bits| bits & 0o077 == 0);
            let permissions = wanted.permissions.map(|bits| if is_private { bits & 0o700 } else { bits });
            after == Some(&File { permissions, ..wanted.clone() })
        };
        // A file that the checkpoint's rules would ignore may stay, and so may one that a sparse checkout left out.
        let rules = self.then.files.get(&format!("{}.gitignore", world.prefix)).map_or("", |file| &file.content);
        let may_stay = |path: &str| {
            let mut endings = rules.lines().chain(["*.exc", "cone/"]).map(|rule| rule.trim_matches(['*', '/']));
            endings.any(|ending| path.split('/').any(|name| name.ends_with(ending)))
        };
        // A submodule without files was not checked out, and what it has gained is left and named.
        let had_files = |folder: &str| self.then.visible.iter().any(|path| path.starts_with(folder));
        let unseen = restored.left.iter().filter(|left| left.reason == Reason::NotInCheckpoint);
        let unseen: Vec<String> = unseen.map(|left| format!("{}/", left.path)).filter(|it| !had_files(it)).collect();
        let new = self.before.visible.iter().filter(|path| !self.then.files.contains_key(*path));
        let new = new.filter(|path| !unseen.iter().any(|folder| path.starts_with(folder)));
        let stayed = new.filter(|path| self.after.files.contains_key(*path) && !may_stay(path));
        self.then.visible.iter().filter(|path| !is_returned(path)).chain(stayed).collect()
    }

    fn lost(&self, world: &World, restored: &Restored) -> Vec<&String> {
        let is_on_disk =
            |path, file: &File| self.after.files.get(path).is_some_and(|after| after.content == file.content);
        let is_saved = |path, file: &File| {
            world.project.sh(&format!("git cat-file blob '{}:{path}'", restored.saved_as)).stdout == file.content
        };
        let lost = self.before.files.iter().filter(|(path, file)| !is_on_disk(*path, file) && !is_saved(*path, file));
        lost.map(|(path, _)| path).collect()
    }

    fn overreached(&self, world: &World) -> Vec<&String> {
        let is_within = |inner: &str, outer: &str| inner.starts_with(&format!("{outer}/"));
        let is_in_the_way =
            |path: &str| self.then.visible.iter().any(|file| is_within(path, file) || is_within(file, path));
        let is_protected = |path: &&String| {
            let is_outside = path.starts_with("../") || !path.starts_with(world.prefix);
            is_outside || ((self.then.ignores(path) || self.before.ignores(path)) && !is_in_the_way(path))
        };
        let all = self.before.files.keys().chain(self.after.files.keys());
        all.filter(is_protected).filter(|path| self.before.files.get(*path) != self.after.files.get(*path)).collect()
    }
}

impl Disk {
    fn ignores(&self, path: &str) -> bool {
        self.files.contains_key(path) && !self.visible.contains(path)
    }
}

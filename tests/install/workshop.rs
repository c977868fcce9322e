//! A place where the real cargo builds this tree, as it is now, at a price that a test can pay: unoptimised, offline,
//! and into one target folder. It has a cargo home of its own, so nothing reaches the user's.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::support::{Project, Run, checkout};

/// First on PATH, so that it also reaches the cargo that pre-commit or a workflow calls.
const CARGO: &str = r#"#!/bin/sh
# Every clone holds the same commit, and would be built afresh only because its files are newer.
[ ! -f src/bin/backpressure.rs ] || git ls-files -z | xargs -0 touch -t 200001010000
case " $* " in
    # Offline, cargo refuses even a file:// address. With --locked and every crate at hand, it asks no other.
    " install"*" --git "*) set -- "$@" --debug ;;
    " install"*" --locked "*) set -- "$@" --debug --offline ;;
    " install "*) set -- "$@" --debug --offline --locked ;;
    " package "*) set -- "$@" --offline ;;
esac
exec "$REAL_CARGO" "$@"
"#;

/// Commits the working tree to a repository of the workshop's own, with a fixed date, so that the same files give the
/// same commit. The checkout's history plays no part.
const SNAPSHOT: &str = r#"
set -eu
git init -q --bare -b main "$WORKSHOP/repository"
export GIT_DIR=$WORKSHOP/repository GIT_{AUTHOR,COMMITTER}_DATE=2000-01-01T00:00:00Z
rm -f "$GIT_DIR/index"
git -C "$CHECKOUT" --work-tree=. add -A
git update-ref refs/heads/main "$(git commit-tree -m snapshot "$(git write-tree)")"
git rev-parse main
"#;

/// Forgets all that was made from another commit, but keeps the dependencies' builds.
const REFRESH: &str = r#"
set -eu
rm -rf "$CARGO_HOME" "$CARGO_TARGET_DIR/package"
for part in index cache src; do
    mkdir -p "$CARGO_HOME/registry/$part"
    ln -s "$USERS_HOME/registry/$part"/* "$CARGO_HOME/registry/$part/"
done
[ ! -f "$USERS_HOME/config.toml" ] || cp "$USERS_HOME/config.toml" "$CARGO_HOME/"
git clone -q "$REPOSITORY" source
cd source
cargo clean --quiet --offline --workspace
"#;

pub struct Workshop {
    folder: PathBuf,
    pub commit: String,
    _turn: File,
}

impl Workshop {
    /// Waits until no other test is using it.
    pub fn enter() -> Workshop {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("workshop");
        fs::create_dir_all(&folder).unwrap();
        let turn = File::create(folder.join("lock")).unwrap();
        turn.lock().unwrap();
        let mut workshop = Workshop { folder, commit: String::new(), _turn: turn };
        let scratch = Project::new();
        workshop.commit = workshop.sh(&scratch, SNAPSHOT).exits(0).stdout.trim().to_owned();
        let stamp = workshop.folder.join("commit");
        if fs::read_to_string(&stamp).ok().as_ref() != Some(&workshop.commit) {
            let _ = fs::remove_file(&stamp);
            workshop.sh(&scratch, REFRESH).exits(0);
            fs::write(stamp, &workshop.commit).unwrap();
        }
        workshop
    }

    /// Runs a script in which `$REPOSITORY` is this tree's address, cargo installs into `../prefix`, and the only
    /// programs of ours on PATH are those in `../prefix/bin`.
    pub fn sh(&self, project: &Project, script: &str) -> Run {
        project.write("../wrapper/cargo", CARGO);
        let quoted = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
        let [workshop, checkout, cargo, scratch] =
            [&self.folder, checkout(), Path::new(env!("CARGO")), project.root().parent().unwrap()].map(quoted);
        project.sh(&format!(
            r#"WORKSHOP={workshop} CHECKOUT={checkout} USERS_HOME=${{CARGO_HOME:-~/.cargo}}
            export REAL_CARGO={cargo} REPOSITORY=file://$WORKSHOP/repository CARGO_INSTALL_ROOT={scratch}/prefix
            export CARGO_HOME=$WORKSHOP/home CARGO_TARGET_DIR=$WORKSHOP/target CARGO_INCREMENTAL=0
            export CARGO_CACHE_AUTO_CLEAN_FREQUENCY=never CARGO_PROFILE_DEV_DEBUG=false CARGO_TERM_COLOR=never
            PATH={scratch}/wrapper:{scratch}/prefix/bin:${{PATH#*:}}
            {script}"#
        ))
    }
}

//! The variables that keep a command within the copy.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::places::Places;

pub type Variables = BTreeMap<OsString, OsString>;

/// These tie git to one repository, as in a git hook.
const GIT_PLACES: [&str; 9] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];
const CARGO_TARGETS: [&str; 2] = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"];

/// What to set, and with `None` to remove, in an environment that has `given`.
pub fn changes(
    places: &Places,
    home: &Path,
    python_hook: Option<&Path>,
    given: &Variables,
) -> Vec<(OsString, Option<OsString>)> {
    let mut wanted: Variables = given.iter().map(|(name, value)| (name.clone(), moved(places, value))).collect();
    wanted.retain(|name, _| !GIT_PLACES.iter().any(|place| name == place));

    // Two checkouts that share Cargo's build folder run each other's binaries. Since Cargo 1.91 that folder can be set
    // apart from the target folder, which holds even against a `--target-dir` in a script.
    let mut build = OsString::from("{workspace-root}/target");
    if CARGO_TARGETS.iter().any(|name| given.contains_key(OsStr::new(name))) || cargo_config_moves_target(places, given)
    {
        let named = wanted.get(OsStr::new(CARGO_TARGETS[0])).map(PathBuf::from);
        build = named.filter(|target| target.starts_with(home)).unwrap_or_else(|| home.join("target")).into();
        wanted.insert(CARGO_TARGETS[0].into(), build.clone());
    }
    wanted.insert("CARGO_BUILD_BUILD_DIR".into(), build);

    if let Some(hook) = python_hook {
        let rest = wanted.remove(OsStr::new("PYTHONPATH")).filter(|rest| !rest.is_empty());
        if rest.is_none() {
            wanted.insert("BACKPRESSURE_NO_PYTHONPATH".into(), "1".into());
        }
        let folders: Vec<OsString> = [hook.into()].into_iter().chain(rest).collect();
        wanted.insert("PYTHONPATH".into(), folders.join(OsStr::new(":")));
    }
    // Bytecode kept elsewhere would outlive both a switch and the copy.
    wanted.remove(OsStr::new("PYTHONPYCACHEPREFIX"));

    let removed: Vec<_> = given.keys().filter(|name| !wanted.contains_key(*name)).cloned().collect();
    let set = wanted.into_iter().filter(|(name, value)| given.get(name) != Some(value));
    set.map(|(name, value)| (name, Some(value))).chain(removed.into_iter().map(|name| (name, None))).collect()
}

fn moved(places: &Places, value: &OsStr) -> OsString {
    OsString::from_vec(places.moved_text(value.as_bytes()))
}

fn cargo_config_moves_target(places: &Places, given: &Variables) -> bool {
    let named = |name: &str| given.get(OsStr::new(name)).map(PathBuf::from);
    let home = named("CARGO_HOME").or_else(|| Some(named("HOME")?.join(".cargo")));
    let folders = places.copy.ancestors().map(|folder| folder.join(".cargo")).chain(home);
    let mut configs = folders.flat_map(|folder| ["config.toml", "config"].map(|name| folder.join(name)));
    configs.any(|config| fs::read_to_string(config).is_ok_and(|text| text.contains("target-dir")))
}

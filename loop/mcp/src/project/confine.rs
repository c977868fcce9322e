//! Keeps paths inside the project. Links are followed by hand, since one may lead to a file that is not there yet.

use std::path::{Component, Path, PathBuf};

use common::paths;

/// As many as Linux follows.
const MAX_LINKS: u32 = 40;

/// Where `path` really leads, if that is under `root`. The refusal is the same whether or not something is there.
pub fn resolve(root: &Path, path: &Path) -> Result<PathBuf, String> {
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let outside = || format!("{} leads outside the project", path.display());
    let (mut real, mut links) = (root.clone(), 0);
    for component in path.components() {
        // A path that goes out and comes back would tell which folders exist out there.
        if component == Component::ParentDir && (real == root || !real.starts_with(&root)) {
            return Err(outside());
        }
        step(&mut real, component, &mut links).ok_or_else(|| format!("{} is a loop of links", path.display()))?;
    }
    if real.starts_with(&root) { Ok(real) } else { Err(outside()) }
}

/// Whether `path` would be under `root` if there were no links.
pub fn reads_as_inside(root: &Path, path: &Path) -> bool {
    paths::normalize(&root.join(path)).starts_with(root)
}

fn step(real: &mut PathBuf, component: Component, links: &mut u32) -> Option<()> {
    match component {
        Component::CurDir => {}
        Component::ParentDir => drop(real.pop()),
        _ => real.push(component),
    }
    let Ok(target) = real.read_link() else { return Some(()) };
    *links = Some(*links + 1).filter(|&links| links <= MAX_LINKS)?;
    real.pop();
    target.components().try_for_each(|component| step(real, component, links))
}

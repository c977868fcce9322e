//! The files that git ignores, and when each was written. Caches are passed over.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;

use common::foreign::{self, Kind};
use tamper::kinds;

use crate::options::Project;

/// It bounds the cost of a huge folder of data.
const MOST_ENTRIES: usize = 500_000;

pub struct File {
    /// From the repository's root.
    pub path: String,
    pub written: SystemTime,
    /// What the outermost foreign folder above it holds.
    pub kind: Option<Kind>,
}

/// Those of the project's folder, and the dependencies above it. Builds' folders are left out unless `with_output`.
pub fn files(project: Project, with_output: bool) -> Result<Vec<File>, String> {
    let root = project.repo.root();
    let kind_of = |path: &str| foreign::find(path, |mark| root.join(mark).exists()).map(|(_, kind)| kind);
    let listed = project.repo.ignored_paths()?.into_iter().map(|path| (kind_of(&path), path));
    let is_near = |(kind, path): &(Option<Kind>, String)| {
        Path::new(path).starts_with(project.folder) || *kind == Some(Kind::Dependency)
    };
    let (mut waiting, mut files): (Vec<_>, _) = (listed.filter(is_near).collect(), Vec::new());
    for _ in 0..MOST_ENTRIES {
        let Some((kind, path)) = waiting.pop() else { break };
        let path = path.trim_end_matches('/');
        let is_wanted = kind != Some(Kind::Cache) && (with_output || kind != Some(Kind::Output));
        let Some(metadata) = is_wanted.then(|| fs::symlink_metadata(root.join(path)).ok()).flatten() else { continue };
        if metadata.is_file() {
            files.extend(metadata.modified().ok().map(|written| File { path: path.to_owned(), written, kind }));
        }
        for entry in metadata.is_dir().then(|| fs::read_dir(root.join(path))).into_iter().flatten().flatten().flatten()
        {
            let inside = format!("{path}/{}", entry.file_name().to_string_lossy());
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            // Inside a package, `dist` is the package.
            let own = || foreign::of(&format!("{}/", kinds::name(&inside))).filter(|&kind| kind == Kind::Cache);
            let kind = match kind {
                _ if !is_folder => kind,
                Some(kind) => own().or(Some(kind)),
                None => foreign::on_disk(root, Path::new(&inside)),
            };
            waiting.push((kind, inside));
        }
    }
    Ok(files)
}

/// Whether an ignored file that a test could read was written in this time. Logs and reports are not such files,
/// nor are builds unless `with_output`.
pub fn has_ignored_changed(project: Project, time: Range<SystemTime>, with_output: bool) -> Result<bool, String> {
    let is_report = |path: &str| {
        matches!(kinds::extension(path), "log" | "info" | "coverage") || kinds::name(path).starts_with("junit")
    };
    Ok(files(project, with_output)?.iter().any(|file| time.contains(&file.written) && !is_report(&file.path)))
}

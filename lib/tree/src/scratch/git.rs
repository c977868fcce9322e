//! The copy's own repository. It has the project's branches and tags and borrows its objects, so that tests which call
//! git work, and whatever they write stays in the copy.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::disk::checked;
use super::error::ScratchError;
use crate::entry::Entry;
use crate::git::{self, Git};
use crate::repo::Repo;
use crate::store;

/// Trees hold bytes as they are on disk, so nothing may be converted on the way out.
const NO_CONVERSION: &[u8] = b"* -text -filter -ident -working-tree-encoding\n";

/// With no number of workers, git writes files on every core.
const SETTINGS: &str = "[checkout]\nworkers = 0\n[core]\nsymlinks = true\n";

pub fn list(project: &Repo, tree: &str) -> Result<BTreeMap<PathBuf, Entry>, ScratchError> {
    let entries = store::read_tree(&project.git, tree, b"").map_err(ScratchError::Git)?;
    entries.into_iter().map(|(path, entry)| Ok((checked(Path::new(OsStr::from_bytes(&path)))?, entry))).collect()
}

pub fn init(project: &Repo, copy: &Path) -> Result<Git, ScratchError> {
    let ask = |args: &[&str]| project.git.if_any(args, &[]).map_err(ScratchError::Git);
    let head = match ask(&["symbolic-ref", "-q", "HEAD"])? {
        Some(branch) => [b"ref: ", &branch[..]].concat(),
        None => ask(&["rev-parse", "HEAD"])?.unwrap_or_default(),
    };
    let refs = ask(&["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes"])?;
    let shared = &project.common_dir;
    let format = if project.id_length == 32 { "1\n[extensions]\nobjectFormat = sha256" } else { "0" };
    let files = [
        ("HEAD", head),
        ("config", format!("{SETTINGS}repositoryFormatVersion = {format}\n").into_bytes()),
        ("info/attributes", NO_CONVERSION.to_vec()),
        ("info/exclude", fs::read(shared.join("info/exclude")).unwrap_or_default()),
        ("objects/info/alternates", git::lines(project.object_dirs().iter().map(|dir| git::quoted(dir)))),
        ("packed-refs", refs.unwrap_or_default()),
        ("shallow", fs::read(shared.join("shallow")).unwrap_or_default()),
    ];
    let git_dir = copy.join(".git");
    for folder in ["info", "objects/info", "refs"] {
        fs::create_dir_all(git_dir.join(folder)).map_err(ScratchError::at(&git_dir))?;
    }
    for (name, content) in files.into_iter().filter(|(_, content)| !content.is_empty()) {
        fs::write(git_dir.join(name), content).map_err(ScratchError::at(&git_dir))?;
    }
    // Named outright, so that git cannot settle on a repository above the copy if a run removes this one.
    Ok(Git::at(copy).with("GIT_DIR", git_dir))
}

/// Writes these files. Git streams them, however large they are.
pub fn check_out(copy: &Git, files: &[(&PathBuf, &Entry)]) -> Result<(), ScratchError> {
    let index = copy.dir.join(".git/laying");
    let _ = fs::remove_file(&index);
    let line = |(path, entry): &(&PathBuf, &Entry)| {
        [format!("{} {}\t", entry.kind.mode(), entry.id).as_bytes(), path.as_os_str().as_bytes(), b"\0"].concat()
    };
    let (git, lines) = (copy.with("GIT_INDEX_FILE", index), files.iter().flat_map(line).collect::<Vec<u8>>());
    git.run(&["update-index", "--add", "-z", "--index-info"], &lines).map_err(ScratchError::Git)?;
    git.run(&["checkout-index", "--all", "--force"], &[]).map(drop).map_err(ScratchError::Git)
}

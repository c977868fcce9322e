//! The copy's own repository. It has the project's branches and tags and borrows its objects, so that tests which call
//! git work, and whatever they write stays in the copy.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::disk::checked;
use super::error::ScratchError;
use crate::git::{self, fields, trimmed};
use crate::repo::Repo;

/// Trees hold bytes as they are on disk, so nothing may be converted on the way out.
const NO_CONVERSION: &[u8] = b"* -text -filter -ident -working-tree-encoding\n";

/// An entry of a tree, as `MODE TYPE ID`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object(Vec<u8>);

impl Object {
    /// The commit of a submodule that the tree has not opened up.
    pub fn submodule(&self) -> Option<String> {
        self.0.strip_prefix(b"160000 commit ").map(trimmed)
    }
}

pub fn list(project: &Repo, tree: &str) -> Result<BTreeMap<PathBuf, Object>, ScratchError> {
    let output = project.git(&["ls-tree", "-r", "-z", "--full-tree", "--end-of-options", tree]);
    let output = output.map_err(ScratchError::Git)?;
    let lines = fields(&output).filter_map(|line| line.split_at_checked(memchr::memchr(b'\t', line)?));
    lines
        .map(|(object, path)| Ok((checked(Path::new(OsStr::from_bytes(&path[1..])))?, Object(object.to_vec()))))
        .collect()
}

pub fn init(project: &Repo, copy: &Path) -> Result<Repo, ScratchError> {
    let ask = |args: &[&str]| project.git_if_any(args).map_err(ScratchError::Git);
    let head = match ask(&["symbolic-ref", "-q", "HEAD"])? {
        Some(branch) => [b"ref: ", &branch[..]].concat(),
        None => ask(&["rev-parse", "HEAD"])?.unwrap_or_default(),
    };
    let refs = ask(&["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes"])?;
    let shared = &project.common_dir;
    let format = if project.id_length == 32 { "1\n[extensions]\nobjectFormat = sha256" } else { "0" };
    let files = [
        ("HEAD", head),
        ("config", format!("[core]\nsymlinks = true\nrepositoryFormatVersion = {format}\n").into_bytes()),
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
    Repo::open(copy).map_err(ScratchError::Git)
}

/// Writes these files. Git streams them, however large they are.
pub fn check_out(copy: &Repo, files: &[(&PathBuf, &Object)]) -> Result<(), ScratchError> {
    let index = copy.git_dir().join("laying");
    let _ = fs::remove_file(&index);
    let env = [("GIT_INDEX_FILE", index.as_os_str())];
    let lines = files.iter().flat_map(|(path, object)| [&object.0, &b"\t"[..], path.as_os_str().as_bytes(), b"\0"]);
    let lines: Vec<u8> = lines.flatten().copied().collect();
    copy.git_with(&["update-index", "--add", "-z", "--index-info"], &env, &lines).map_err(ScratchError::Git)?;
    copy.git_with(&["checkout-index", "--all", "--force"], &env, &[]).map(drop).map_err(ScratchError::Git)
}

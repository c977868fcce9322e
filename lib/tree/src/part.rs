//! One work tree within the repository's: its own, a submodule, a nested clone, or a project that git ignores. Each
//! has its own index and its own ignore rules.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use common::temp::TempDir;

use crate::git::{self, Git, fields};
use crate::path;
use crate::repo::Repo;

#[derive(Clone, Debug)]
pub struct Part {
    pub prefix: Vec<u8>,
    pub git: Git,
    /// An empty git directory, for a folder that has none that can be used.
    pub stand_in: Option<Arc<TempDir>>,
}

impl Part {
    pub fn top(repo: &Repo) -> Part {
        Part { prefix: Vec::new(), git: repo.git.clone(), stand_in: None }
    }

    pub fn nested(repo: &Repo, folder: &[u8]) -> Part {
        let dir = repo.path(folder);
        // Without the ceiling, git would take a damaged `.git` for none and answer for the repository above.
        let git = Git::at(&dir).with("GIT_CEILING_DIRECTORIES", dir.parent().unwrap_or(&dir));
        Part { prefix: path::prefix_of(folder), git, stand_in: None }
    }

    /// A folder as if it were a new repository, which also ignores `patterns`.
    pub fn standing_in(repo: &Repo, prefix: &[u8], patterns: &[u8]) -> Result<Part, String> {
        let (dir, git_dir) = (repo.path(prefix), git::temp_dir()?);
        let git = Git::at(&dir).with("GIT_DIR", git_dir.path()).with("GIT_WORK_TREE", &dir);
        git.run(&["init", "-q", "--template=", repo.format_flag()], &[])?;
        let info = git_dir.path().join("info");
        fs::create_dir(&info)
            .and_then(|()| fs::write(info.join("exclude"), patterns))
            .map_err(|error| format!("cannot write in {}: {error}", info.display()))?;
        Ok(Part { prefix: prefix.to_vec(), git, stand_in: Some(Arc::new(git_dir)) })
    }

    /// The project, freed of the rules that hide all of it. Rules that name something, as `*.pyc` does, still hold.
    pub fn ignored_project(repo: &Repo) -> Result<Part, String> {
        let above = path::folders_above(&repo.project).rev().skip(1).chain([&b""[..]]).collect::<Vec<_>>();
        let ignore_files = above.iter().rev().map(|folder| repo.path(folder).join(".gitignore"));
        let files = [repo.common_dir.join("info/exclude")].into_iter().chain(ignore_files);
        let rules = files.flat_map(fs::read).collect::<Vec<_>>().join(&b'\n');
        let names_something = |rule: &&[u8]| rule.iter().any(u8::is_ascii_alphanumeric) && !rule.starts_with(b"/");
        let kept: Vec<&[u8]> = rules.split(|&byte| byte == b'\n').filter(names_something).collect();
        Part::standing_in(repo, &repo.project, &kept.join(&b'\n'))
    }

    /// The same repository, with its files and ignore rules in another folder.
    pub fn moved_to(&self, dir: &Path) -> Result<Part, String> {
        let git_dir = self.git.path_of(".")?;
        let mut git = self.git.with("GIT_DIR", git_dir).with("GIT_WORK_TREE", dir);
        git.dir = dir.to_owned();
        Ok(Part { git, ..self.clone() })
    }

    /// Those of the paths that a rule matches, whether or not they are tracked. None may lead through a link.
    pub fn matching_rules(&self, paths: &[&[u8]]) -> Result<Vec<Vec<u8>>, String> {
        // The dot keeps a name that starts with a colon from being read as a pathspec's magic.
        let input = git::joined(paths.iter().map(|path| [b"./", self.inside(path)].concat()));
        let output = self.git.if_any(&["check-ignore", "--no-index", "-z", "--stdin"], &input)?.unwrap_or_default();
        Ok(fields(&output).map(|path| self.outside(path.strip_prefix(b"./").unwrap_or(path))).collect())
    }

    /// A path from the repository's top, as this part knows it.
    pub fn inside<'a>(&self, path: &'a [u8]) -> &'a [u8] {
        path.strip_prefix(&self.prefix[..]).unwrap_or(path)
    }

    pub fn outside(&self, path: &[u8]) -> Vec<u8> {
        [&self.prefix, path].concat()
    }
}

/// Sorts paths by the innermost part that holds each.
pub fn sort_into<'a, 'b>(parts: &'a [Part], paths: &[&'b [u8]]) -> Vec<(&'a Part, Vec<&'b [u8]>)> {
    let mut sorted: Vec<(&Part, Vec<&[u8]>)> = parts.iter().map(|part| (part, Vec::new())).collect();
    for &path in paths {
        let holders = sorted.iter_mut().filter(|(part, _)| path.starts_with(&part.prefix) && path != part.prefix);
        if let Some((_, held)) = holders.max_by_key(|(part, _)| part.prefix.len()) {
            held.push(path);
        }
    }
    sorted.retain(|(_, held)| !held.is_empty());
    sorted
}

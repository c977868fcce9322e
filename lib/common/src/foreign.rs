//! Which folders are not the project's own code.
//!
//! A folder is foreign if only tools use its name (`node_modules`), if it holds a tool's mark (`pyvenv.cfg`), or if it
//! has a usual name (`vendor`, `build`) and stands where tools put it: at the top of the project, or beside a manifest.
//! So `src/vendor` is the project's own.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Other people's code, installed or copied in.
    Dependency,
    /// What a tool keeps for itself, version control among them.
    Cache,
    /// Where builds usually write. Only the name says so, and a project may keep sources there.
    Output,
}

const MARKS: [(&str, Kind); 3] =
    [("pyvenv.cfg", Kind::Dependency), ("conda-meta", Kind::Dependency), ("CACHEDIR.TAG", Kind::Cache)];

const MANIFESTS: [&str; 12] = [
    "package.json",
    "composer.json",
    "go.mod",
    "go.work",
    "Cargo.toml",
    "pyproject.toml",
    "setup.py",
    "requirements.txt",
    "Gemfile",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
];

/// By the path alone, which is a file's from the top of the project, or a folder's with a slash after it.
pub fn of(path: &str) -> Option<Kind> {
    find(path, |_| false).map(|(_, kind)| kind)
}

/// The outermost foreign folder that holds `path`. `exists` is asked for marks and manifests, by their paths.
pub fn find(path: &str, exists: impl Fn(&str) -> bool) -> Option<(&str, Kind)> {
    folders(path).find_map(|folder| Some((folder, of_folder(folder, &exists)?)))
}

/// Whether any folder above `path` holds dependencies, as `build/node_modules` does.
pub fn is_dependency(path: &str, exists: impl Fn(&str) -> bool) -> bool {
    folders(path).any(|folder| of_folder(folder, &exists) == Some(Kind::Dependency))
}

/// For a walk, which has already judged the folders above this one.
pub fn on_disk(root: &Path, folder: &Path) -> Option<Kind> {
    let inside = folder.strip_prefix(root).unwrap_or(folder);
    of_folder(&inside.to_string_lossy(), &|path| root.join(path).exists())
}

/// Whether a file of this name makes its folder the top of a package.
pub fn is_manifest(name: &str) -> bool {
    MANIFESTS.contains(&name)
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

fn of_folder(folder: &str, exists: &dyn Fn(&str) -> bool) -> Option<Kind> {
    let (parent, name) = folder.split_at(folder.rfind('/').map_or(0, |slash| slash + 1));
    // Every frame of a stack comes through here, so the paths share one buffer.
    let mut path = String::with_capacity(folder.len() + 20);
    let mut has = |parts: [&str; 3]| {
        path.clear();
        path.extend(parts);
        exists(&path)
    };
    if matches!(name, "" | "." | "..") {
        return None;
    }
    let certain = named_by_tools(name).or_else(|| Some(MARKS.iter().find(|(mark, _)| has([folder, "/", mark]))?.1));
    let mut is_at_a_top = || matches!(parent, "" | "./") || MANIFESTS.iter().any(|file| has([parent, "", file]));
    certain.or_else(|| usually_named(name).filter(|_| is_at_a_top()))
}

fn named_by_tools(name: &str) -> Option<Kind> {
    match name {
        "node_modules" | "bower_components" | ".yarn" => Some(Kind::Dependency),
        "site-packages" | "dist-packages" | ".venv" | ".tox" | ".nox" | ".eggs" => Some(Kind::Dependency),
        ".git" | ".hg" | ".svn" | "__pycache__" | ".hypothesis" | ".turbo" => Some(Kind::Cache),
        ".next" | ".nuxt" | ".svelte-kit" | ".nyc_output" => Some(Kind::Cache),
        _ => (name.starts_with('.') && name.ends_with("cache")).then_some(Kind::Cache),
    }
}

fn usually_named(name: &str) -> Option<Kind> {
    match name {
        "vendor" | "third_party" | "venv" => Some(Kind::Dependency),
        "target" | "build" | "dist" | "out" | "coverage" | "htmlcov" | "tmp" => Some(Kind::Output),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_usual_name_counts_only_where_tools_put_it() {
        let exists = |path: &str| ["api/go.mod", "env/pyvenv.cfg", "target/CACHEDIR.TAG"].contains(&path);
        for (path, found) in [
            ("vendor/a/b.php", Some(("vendor", Kind::Dependency))),
            ("api/vendor/a/b.go", Some(("api/vendor", Kind::Dependency))),
            ("web/src/node_modules/a/dist/b.js", Some(("web/src/node_modules", Kind::Dependency))),
            ("env/lib/a.py", Some(("env", Kind::Dependency))),
            ("src/.ruff_cache/a", Some(("src/.ruff_cache", Kind::Cache))),
            ("target/debug/a", Some(("target", Kind::Cache))),
            ("./dist/", Some(("./dist", Kind::Output))),
            ("src/vendor/tax.py", None),
            ("src/build/tax.py", None),
            ("src/page_cache/tax.py", None),
            ("tools/tax.py", None),
            ("vendor", None),
        ] {
            assert_eq!(find(path, exists), found, "{path}");
        }
        assert_eq!((of("vendor/a.go"), of("api/vendor/a.go")), (Some(Kind::Dependency), None));
    }
}

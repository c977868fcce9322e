//! Turns a path as a tool printed it into the path that a record holds, and says whose file it is.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use common::{foreign, paths};

/// Marks of a toolchain's own files, in a path outside the project.
const TOOLCHAINS: [&str; 12] = [
    "/lib/python",
    "/lib64/python",
    "/lib/pypy",
    "/Lib/",
    "/usr/share/",
    "/usr/lib/",
    "/usr/bin/",
    "/usr/local/bin/",
    "/usr/local/go/",
    "/rustc/",
    "/.cargo/",
    "/pkg/mod/",
];

#[derive(Clone, Debug)]
pub struct Folders {
    /// The project's root, which records are relative to.
    pub root: PathBuf,
    /// Where the tool ran, relative to the root. Empty for the root itself.
    pub start: String,
    /// What may lead an absolute path into the project: each ends with a slash.
    spellings: Vec<String>,
}

/// Ordered so that the best frame of a stack is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    /// A dependency, a standard library, or no file at all, such as `<string>` or `node:fs`.
    Library,
    /// Outside the project and not plainly a library, as in a log from another machine.
    Unknown,
    Project,
}

impl Folders {
    /// For a tool that ran in the project's root, which must be absolute.
    pub fn at(root: &Path) -> Folders {
        let mut folders = Folders { root: root.to_owned(), start: String::new(), spellings: Vec::new() };
        folders.spell(root);
        // The root may be reached through a link, and tools differ in which name they print.
        if let Ok(real) = root.canonicalize() {
            folders.spell(&real);
            let typed = std::env::var_os("PWD").map(PathBuf::from).filter(|typed| *typed != real);
            if let Some(typed) = typed.filter(|typed| typed.canonicalize().is_ok_and(|target| target == real)) {
                folders.spell(&typed);
            }
        }
        folders
    }

    /// For two folders, one inside the other: the outer is the root, and the tool ran in the inner. An absolute `other`
    /// that is not on this machine is the root's name in a log from elsewhere.
    pub fn between(here: &Path, other: &Path) -> Result<Folders, String> {
        let Some(real) = here.join(other).canonicalize().ok().filter(|real| real.is_dir()) else {
            if !is_absolute(&other.to_string_lossy()) {
                return Err(format!("--root {} is not a folder", other.display()));
            }
            let mut folders = Folders::at(here);
            folders.spell(other);
            return Ok(folders);
        };
        let (root, inner) = if real.starts_with(here) { (here, &*real) } else { (&*real, here) };
        let start = inner.strip_prefix(root).map(|start| start.to_string_lossy().into_owned());
        Ok(Folders { start: start.unwrap_or_default(), ..Folders::at(root) })
    }

    /// The record's path for `printed`, from a tool that ran in `base`.
    pub fn resolve(&self, base: &str, printed: &str) -> String {
        let printed = without_url(printed);
        let path = self.with_forward_slashes(&printed);
        if is_absolute(&path) {
            return self.relative(&tidy(&path)).unwrap_or(&printed).to_owned();
        }
        if base.is_empty() || is_no_file(&path) {
            return tidy(&path).into_owned();
        }
        // A package's script may change to the root before it runs the tool.
        let rebased = tidy(&format!("{base}/{path}")).into_owned();
        let from_root = !self.root.join(&rebased).exists() && self.root.join(&*path).exists();
        if from_root { tidy(&path).into_owned() } else { self.relative(&rebased).unwrap_or(&rebased).to_owned() }
    }

    /// A folder as a base for `resolve`.
    pub fn base(&self, folder: &str) -> String {
        let folder = format!("{}/", self.with_forward_slashes(folder).trim_end_matches('/'));
        self.relative(&folder).unwrap_or(&folder).trim_end_matches('/').to_owned()
    }

    /// The text with each absolute path into the project made relative, so that it is the same in any copy.
    pub(crate) fn without_root(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for root in self.spellings.iter().filter(|root| root.len() > 1) {
            // A root such as `/app` also ends the relative path `src/app`.
            let starts_path = |at: &usize| !text[..*at].ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c));
            let starts: Vec<usize> = text.rmatch_indices(root).map(|(at, _)| at).filter(starts_path).collect();
            starts.into_iter().for_each(|at| text.replace_range(at..at + root.len(), ""));
        }
        text
    }

    /// Where in the text a path into the project begins.
    pub(crate) fn find_root(&self, text: &str) -> Option<usize> {
        let find = |root: &String| match root.as_str() {
            "/" => None,
            root if root.starts_with('/') => text.find(root),
            root => text.replace('\\', "/").to_ascii_lowercase().find(&root.to_ascii_lowercase()),
        };
        self.spellings.iter().filter_map(find).min()
    }

    fn relative<'a>(&self, absolute: &'a str) -> Option<&'a str> {
        self.spellings.iter().find_map(|root| {
            let (start, rest) = absolute.split_at_checked(root.len())?;
            // Windows tools disagree on the case of a drive's letter.
            (start == root || (!root.starts_with('/') && start.eq_ignore_ascii_case(root))).then_some(rest)
        })
    }

    fn spell(&mut self, root: &Path) {
        let spelling = format!("{}/", root.to_string_lossy().replace('\\', "/").trim_end_matches('/'));
        if !self.spellings.contains(&spelling) {
            self.spellings.push(spelling);
        }
    }

    fn with_forward_slashes<'a>(&self, path: &'a str) -> Cow<'a, str> {
        let from_windows = path.contains('\\') && !self.root.join(path).exists();
        if from_windows { Cow::Owned(path.replace('\\', "/")) } else { Cow::Borrowed(path) }
    }
}

impl Owner {
    /// Whose file a resolved path is.
    pub fn of(file: &str) -> Owner {
        let file = if file.contains('\\') { Cow::Owned(file.replace('\\', "/")) } else { Cow::Borrowed(file) };
        let is_inside = !is_absolute(&file) && !file.starts_with("../");
        if is_no_file(&file) || is_dependency(&file, is_inside) {
            return Owner::Library;
        }
        if is_inside {
            return Owner::Project;
        }
        if TOOLCHAINS.iter().any(|mark| file.contains(mark)) { Owner::Library } else { Owner::Unknown }
    }
}

/// On any system, since a log may come from another.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'\\', b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}

/// A log may come from another machine, so no manifest can be looked for. One is taken to be there outside the project,
/// and for the languages whose installers fill `vendor`.
fn is_dependency(file: &str, is_inside: bool) -> bool {
    let has_manifest = !is_inside || file.ends_with(".php") || file.ends_with(".go");
    let exists = |path: &str| has_manifest && path.rsplit('/').next().is_some_and(foreign::is_manifest);
    foreign::is_dependency(file, exists)
}

fn is_no_file(path: &str) -> bool {
    path.starts_with('<') || path.starts_with("node:") || path.starts_with("[eval") || path.contains("://")
}

fn tidy(path: &str) -> Cow<'_, str> {
    // Some linters start every path so, and that alone needs no rebuilding.
    let path = path.strip_prefix("./").filter(|rest| rest.starts_with(char::is_alphanumeric)).unwrap_or(path);
    if !path.as_bytes().windows(2).any(|pair| matches!(pair, [b'.' | b'/', b'/'])) || is_no_file(path) {
        return Cow::Borrowed(path);
    }
    Cow::Owned(paths::normalize(Path::new(path)).to_string_lossy().into_owned())
}

fn without_url(printed: &str) -> Cow<'_, str> {
    let Some(url) = printed.strip_prefix("file://") else { return Cow::Borrowed(printed) };
    let url = url.split(['?', '#']).next().unwrap_or(url);
    paths::percent_decoded(url.strip_prefix('/').filter(|path| is_absolute(path)).unwrap_or(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_become_relative_to_the_root() {
        let folders = Folders::at(Path::new("/no/project"));
        for (base, printed, file) in [
            ("", "/no/project/src/a.py", "src/a.py"),
            ("", "/no/project2/a.py", "/no/project2/a.py"),
            ("", "./src/../a.py", "a.py"),
            ("", "file:///no/project/a%20b%C3%A9.mjs?v=1", "a bé.mjs"),
            ("", r".\src\a.py", "src/a.py"),
            ("", r"C:\work\a.py", r"C:\work\a.py"),
            ("lib/x", "../a.c", "lib/a.c"),
            ("lib", "<string>", "<string>"),
        ] {
            assert_eq!(folders.resolve(base, printed), file);
        }
    }

    #[test]
    fn a_root_from_another_machine() {
        let folders = Folders::between(Path::new("/no/project"), Path::new(r"C:\work")).unwrap();
        assert_eq!(folders.resolve("", r"c:\work\src\a.ts"), "src/a.ts");
        assert_eq!(folders.resolve("", "file:///C:/work/a.mjs"), "a.mjs");
    }

    #[test]
    fn owners() {
        assert_eq!(Owner::of("lib/python/a.py"), Owner::Project);
        assert_eq!(Owner::of("src/vendor/tax.py"), Owner::Project);
        assert_eq!(Owner::of("/tmp/build/vendor/a/b.js"), Owner::Library);
        assert_eq!(Owner::of("api/vendor/a/b.php"), Owner::Library);
        assert_eq!(Owner::of("/home/runner/work/a.py"), Owner::Unknown);
        for file in ["node_modules/x/a.js", "/opt/lib/python3.13/json.py", r"C:\Py\Lib\json.py", "node:fs", "<stdin>"] {
            assert_eq!(Owner::of(file), Owner::Library, "{file}");
        }
    }
}

//! Where the project is and where its copy is, and how paths, links and text move from one to the other.

use std::fs;
use std::path::{Path, PathBuf};

use common::paths::normalize;

/// Files of commands and settings, in which an installer or a person may have written the project's absolute path.
/// Source files are not among them: in a project at `/app`, the text `/app` may well be a route.
const FOLDERS: [&str; 4] = ["bin", ".bin", "site-packages", "composer"];
const EXTENSIONS: [&str; 10] = ["sh", "mk", "make", "cmake", "ninja", "toml", "ini", "cfg", "env", "pth"];
const NAMES: [&str; 10] = [
    "CMakeCache.txt",
    "GNUmakefile",
    "Makefile",
    "direct_url.json",
    "go.mod",
    "go.work",
    "justfile",
    "makefile",
    "package.json",
    "phpunit.xml",
];

#[derive(Debug)]
pub struct Places {
    pub project: PathBuf,
    pub copy: PathBuf,
    /// The project's real path, and the one through a link by which the user's shell knows it.
    spellings: Vec<PathBuf>,
}

impl Places {
    pub fn new(project: &Path, copy: PathBuf) -> Places {
        let known = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
        let is_alias = |path: &&Path| *path != project && path.canonicalize().is_ok_and(|real| real == project);
        let alias = known.ancestors().filter(|path| path.is_absolute()).find(is_alias);
        let spellings = alias.into_iter().chain([project]).map(Path::to_owned).collect();
        Places { project: project.to_owned(), copy, spellings }
    }

    /// The same place in the copy, if the path is in the project or leads there.
    pub fn moved(&self, path: &Path) -> Option<PathBuf> {
        let within = |path: PathBuf| {
            let rest = self.spellings.iter().find_map(|project| path.strip_prefix(project).ok())?;
            Some(self.copy.components().chain(rest.components()).collect())
        };
        within(normalize(path)).or_else(|| within(path.canonicalize().ok()?))
    }

    /// Where the copy of the link at `path` must point: into the copy if it led into the project, else where it led.
    pub fn link_target(&self, path: &Path, target: PathBuf) -> PathBuf {
        let folder = path.parent().unwrap_or(path);
        let stays_inside = normalize(&self.copy.join(folder).join(&target)).starts_with(&self.copy);
        if target.is_relative() && stays_inside {
            return target;
        }
        let led_to = normalize(&self.project.join(folder).join(target));
        self.moved(&led_to).unwrap_or(led_to)
    }

    pub fn moved_text(&self, text: &[u8]) -> Vec<u8> {
        let copy = self.copy.as_os_str().as_encoded_bytes();
        let moved = |text: Vec<u8>, project: &PathBuf| replace(&text, project.as_os_str().as_encoded_bytes(), copy);
        self.spellings.iter().fold(text.to_vec(), moved)
    }

    /// The text of a file with the project's path moved, if it is text and names that path.
    pub fn moved_content(&self, file: &Path) -> Option<Vec<u8>> {
        const LARGEST: u64 = 4 << 20;
        fs::symlink_metadata(file).ok().filter(|file| file.is_file() && file.len() <= LARGEST)?;
        let text = fs::read(file).ok()?;
        let is_named =
            |project: &PathBuf| memchr::memmem::find(&text, project.as_os_str().as_encoded_bytes()).is_some();
        if !self.spellings.iter().any(is_named) || text.contains(&0) {
            return None;
        }
        Some(self.moved_text(&text)).filter(|moved| *moved != text)
    }
}

pub fn holds_commands_or_settings(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let in_folder = path.parent().is_some_and(|folder| FOLDERS.iter().any(|name| folder.ends_with(name)));
    [in_folder, has_extension(path, &EXTENSIONS), NAMES.contains(&&*name), name.starts_with(".env")].contains(&true)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found == *extension))
}

/// Replaces a folder's path wherever it stands whole: `/app` is in `-I/app/src`, and not in `/apple` or `/srv/app`.
fn replace(text: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-~+@".contains(byte) || !byte.is_ascii();
    let (mut replaced, mut done) = (Vec::with_capacity(text.len()), 0);
    for start in memchr::memmem::find_iter(text, from) {
        let (before, end) = (&text[..start], start + from.len());
        let word = &before[before.iter().rposition(|byte| !in_name(byte) && *byte != b'/').map_or(0, |at| at + 1)..];
        let begins_here = match word {
            [] => !matches!(before.last(), Some(b'}' | b')')),
            word => matches!(word, b"//" | b"-" | [b'-', _]),
        };
        if begins_here && !text.get(end).is_some_and(in_name) {
            replaced.extend([&text[done..start], to].concat());
            done = end;
        }
    }
    replaced.extend(&text[done..]);
    replaced
}

#[cfg(test)]
mod tests {
    use super::replace;

    #[test]
    fn only_the_whole_path_is_replaced() {
        let replaced = |text: &str| String::from_utf8_lossy(&replace(text.as_bytes(), b"/app", b"/copy")).into_owned();
        let moved =
            ["/app", "cd /app && x", "A=/app/src:/app", "#!/app/v/python", "-I/app/a", "file:///app", "${A:-/app}"];
        for text in moved {
            assert_eq!(replaced(text), text.replace("/app", "/copy"));
        }
        for text in ["/apple", "/app.old", "/app-2", "/srv/app", "./app", "src/app", "$(A)/app", "${A}/app", "$A/app"] {
            assert_eq!(replaced(text), text);
        }
    }
}

//! Repositories and edits made from a seed, and what is on disk, read with none of the product's code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::Path;

use common::random::Random;

use crate::support::Project;

/// Few, so that files, folders and links keep taking each other's places.
const NAMES: [&str; 9] = ["a", "b", "sub", "kept", "x.ign", "y.exc", "n.flt", "t.txt", "two words"];
const RULES: [&str; 5] = ["*.ign\nkept/\n", "*.ign\n", "", "a\n!b/a\n", "sub\n*.txt\n"];
const SPARSE: &str = "git sparse-checkout set --no-cone '/*' '!/cone/'";
const SETTINGS: [&str; 6] = [
    "git config core.autocrlf true",
    "git config core.fileMode false",
    "git config filter.strip.clean 'sed /^OUT/d'; echo '*.flt filter=strip' > .gitattributes",
    "echo '* text eol=crlf' >> .gitattributes",
    "echo '*.exc' > .git/info/exclude",
    "git config index.version 4",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// A link's text, if it is one.
    pub content: String,
    /// `None` for a link.
    pub permissions: Option<u32>,
}

pub struct Disk {
    /// From the top of the repository. `../far` is beside it.
    pub files: BTreeMap<String, File>,
    /// The project's files that git does not ignore.
    pub visible: BTreeSet<String>,
}

pub struct World {
    pub project: Project,
    /// The project's folder, with its slash.
    pub prefix: &'static str,
    pub history: Vec<String>,
    random: Random,
}

impl World {
    pub fn new(seed: u64) -> World {
        let mut random = Random::seeded(seed);
        let prefix = ["", "", "web/", "scratch/web/"][random.below(4)];
        let project =
            Project::with(&[("../far/a", "far"), ("api/a", "api"), ("cone/a", "cone"), (".gitignore", "/scratch/")]);
        let mut world = World { project, prefix, history: Vec::new(), random };
        let settings: Vec<&str> = SETTINGS.into_iter().filter(|_| world.random.below(3) == 0).collect();
        world.sh(&format!("git init -q; mkdir -p ./{prefix}; {}", settings.join("; ")));
        world.set_rules();
        (0..8).for_each(|_| world.edit_files());
        if world.random.below(2) == 0 {
            world.nest();
        }
        let then = if world.random.below(4) == 0 { SPARSE } else { "" };
        world.sh(&format!("git add -A; git commit -qm start; {then}"));
        world
    }

    pub fn edit(&mut self) {
        (0..1 + self.random.below(7)).for_each(|_| self.edit_once());
    }

    pub fn edit_once(&mut self) {
        match self.random.below(16) {
            0 | 1 => self.set_rules(),
            2 => self.nest(),
            3 => {
                self.one_of(&["git add -A", "git rm -rqf --cached .", ": > .git/info/exclude", "git gc -q --prune=now"])
            }
            4 => self.one_of(&["echo $RANDOM >> api/a", "echo $RANDOM > api/b", "echo '*.exc' > .git/info/exclude"]),
            5 => self.one_of(&[SPARSE, "git sparse-checkout disable"]),
            _ => self.edit_files(),
        }
    }

    pub fn disk(&self) -> Disk {
        let mut files = BTreeMap::new();
        read(self.project.root(), "", &mut files);
        read(&self.project.outside("far"), "../far/", &mut files);
        let mut visible = self.listed(self.prefix, self.prefix.starts_with("scratch").then_some("../../.git"));
        visible.retain(|path| files.contains_key(path));
        Disk { files, visible }
    }

    /// With `git_dir`, the folder is the work tree of that repository, and nothing in it is tracked.
    fn listed(&self, prefix: &str, git_dir: Option<&str>) -> BTreeSet<String> {
        let env =
            git_dir.map(|dir| format!("GIT_DIR='{dir}' GIT_WORK_TREE=. GIT_INDEX_FILE=/nowhere")).unwrap_or_default();
        let output = self.project.must(&format!("cd './{prefix}'; {env} git ls-files -z -so --exclude-standard"));
        let mut paths = BTreeSet::new();
        for line in output.split_terminator('\0') {
            let path = format!("{prefix}{}", line.rsplit('\t').next().unwrap().trim_end_matches('/'));
            let place = self.project.root().join(&path);
            let is_folder = place.is_dir() && place.canonicalize().is_ok_and(|real| real == place);
            if is_folder && place.join(".git").exists() {
                paths.extend(self.listed(&format!("{path}/"), None));
            } else if is_folder && line.starts_with("160000") {
                self.project.must("git init -q ../empty");
                paths.extend(self.listed(&format!("{path}/"), self.project.outside("empty/.git").to_str()));
            }
            paths.insert(path);
        }
        paths
    }

    fn edit_files(&mut self) {
        let path = self.free_path();
        let (place, number) = (self.project.root().join(&path), self.random.next_u64());
        let action = self.random.below(10);
        self.history.push(format!("{path}: action {action}"));
        if action < 3 && fs::symlink_metadata(&place).is_ok_and(|file| file.is_file()) {
            let bits = [0o600, 0o755, 0o644, 0o700, 0o664][self.random.below(5)];
            return fs::set_permissions(place, fs::Permissions::from_mode(bits)).unwrap();
        }
        let _ = fs::remove_dir_all(&place).or_else(|_| fs::remove_file(&place));
        match action {
            3 => {}
            4 => symlink(self.project.outside(["far", "far/a", "nothing"][self.random.below(3)]), place).unwrap(),
            5 => fs::write(place, format!("{number}\r\nOUT {number}\r\n")).unwrap(),
            6 => fs::write(place, format!("\0{number}")).unwrap(),
            _ => fs::write(place, format!("{number}\nOUT {number}\n")).unwrap(),
        }
    }

    /// A path in the project, whose folders are made, in place of any file or link.
    fn free_path(&mut self) -> String {
        let mut path = self.prefix.to_owned();
        for _ in 0..self.random.below(3) {
            path += NAMES[self.random.below(4)];
            let _ = fs::remove_file(self.project.root().join(&path));
            let _ = fs::create_dir(self.project.root().join(&path));
            path += "/";
        }
        path + NAMES[self.random.below(NAMES.len())]
    }

    fn set_rules(&mut self) {
        let rules = RULES[self.random.below(RULES.len())];
        self.history.push(format!("ignore {rules:?}"));
        self.project.write(&format!("{}.gitignore", self.prefix), rules);
    }

    /// A nested clone, which `git add` then makes a submodule.
    fn nest(&mut self) {
        let folder = format!("{}{}", self.prefix, NAMES[1 + self.random.below(2)]);
        let number = self.random.next_u64();
        self.sh(&format!(
            "rm -f {folder}; mkdir -p {folder}; cd {folder}; rm -rf t.txt; echo {number} > t.txt
            git init -q; git add -A; git commit -qm nested"
        ));
    }

    fn one_of(&mut self, scripts: &[&str]) {
        let script = scripts[self.random.below(scripts.len())];
        self.sh(script);
    }

    /// Git may refuse some of it, which only makes another state.
    fn sh(&mut self, script: &str) {
        self.history.push(script.to_owned());
        self.project.sh(script);
    }
}

fn read(folder: &Path, prefix: &str, files: &mut BTreeMap<String, File>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".git") {
        let (path, found) = (format!("{prefix}{}", entry.file_name().display()), entry.metadata().unwrap());
        if found.is_dir() {
            read(&entry.path(), &format!("{path}/"), files);
        } else if let Ok(text) = fs::read_link(entry.path()) {
            files.insert(path, File { content: text.display().to_string(), permissions: None });
        } else {
            let content = fs::read_to_string(entry.path()).unwrap();
            files.insert(path, File { content, permissions: Some(found.mode() & 0o777) });
        }
    }
}

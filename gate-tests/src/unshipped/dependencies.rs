//! A package's file that was written without the package being installed.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, SystemTime};

use common::foreign::Kind;
use common::input;
use tamper::{Change, kinds};

use super::built;
use crate::ignored::File;

/// What an installer writes when it is done, from its folder.
const RECEIPTS: [&str; 5] =
    [".package-lock.json", ".modules.yaml", ".yarn-state.yml", ".yarn-integrity", "installed.json"];
/// How long after its receipt an installer may still be writing.
const INSTALL_SLACK: Duration = Duration::from_secs(5);

/// What installers have written since the work began, and when.
struct Installs<'a> {
    written: HashMap<&'a str, SystemTime>,
    /// The files that a Python package's `RECORD` lists, with that list's time.
    listed: HashMap<String, SystemTime>,
    last_receipt: Option<SystemTime>,
}

pub fn edited<'a>(root: &Path, files: &'a [File], worked: &Range<SystemTime>, changes: &[Change]) -> Vec<&'a str> {
    let written: Vec<&File> =
        files.iter().filter(|file| file.kind == Some(Kind::Dependency) && file.written >= worked.start).collect();
    let installs = Installs::among(root, &written);
    let is_patched = |path: &str| {
        let mut patches = changes.iter().filter(|change| matches!(kinds::extension(&change.path), "patch" | "diff"));
        patches.any(|patch| patch.text().contains(kinds::name(path)))
    };
    let by_hand = written.iter().filter(|file| worked.contains(&file.written) && !installs.wrote(file));
    let code = by_hand.map(|file| file.path.as_str()).filter(|path| is_code_of_a_package(path));
    code.filter(|path| !is_patched(path) && !built::says_so(root, path)).collect()
}

/// Tools keep what they generate in folders such as `.prisma`; pnpm keeps the packages themselves below `.pnpm`.
/// Composer's packages lie two folders deep, and its own files above them.
fn is_code_of_a_package(path: &str) -> bool {
    let below = |folder: &str| path.rsplit_once(folder).map(|(_, inside)| inside);
    let is_generated = below("node_modules/").is_some_and(|inside| inside.starts_with('.'))
        || below("vendor/").is_some_and(|inside| inside.ends_with(".php") && inside.matches('/').count() < 2);
    matches!(kinds::extension(path), "js" | "mjs" | "cjs" | "ts" | "py" | "php" | "go") && !is_generated
}

impl<'a> Installs<'a> {
    fn among(root: &Path, files: &[&'a File]) -> Installs<'a> {
        let mut listed = HashMap::new();
        for record in files.iter().filter(|file| file.path.ends_with(".dist-info/RECORD")) {
            let site = kinds::folder(kinds::folder(&record.path));
            let text = input::read_text(&root.join(&record.path)).unwrap_or_default();
            let paths = text.lines().filter_map(|line| line.split(',').next());
            listed.extend(paths.map(|path| (format!("{site}/{path}"), record.written)));
        }
        let receipts = files.iter().filter(|file| RECEIPTS.contains(&kinds::name(&file.path)));
        Installs {
            written: files.iter().map(|file| (file.path.as_str(), file.written)).collect(),
            listed,
            last_receipt: receipts.map(|file| file.written).max(),
        }
    }

    fn wrote(&self, file: &File) -> bool {
        self.time_of(&file.path)
            .is_some_and(|at| file.written <= at.max(self.last_receipt.unwrap_or(at)) + INSTALL_SLACK)
    }

    /// When the package that holds this file was installed.
    fn time_of(&self, path: &str) -> Option<SystemTime> {
        // An environment's own files come with it, and its packages later.
        let names = ["package.json", "composer.json", "pyvenv.cfg"];
        let names = if path.contains("site-packages") { &names[..2] } else { &names[..] };
        let mut manifests =
            kinds::folders_above(path).flat_map(|folder| names.iter().map(move |name| kinds::joined(folder, name)));
        self.listed.get(path).copied().or_else(|| manifests.find_map(|manifest| self.written.get(&*manifest).copied()))
    }
}

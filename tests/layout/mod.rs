//! The rules of the code map: imports point one way, `lib/tamper` is pure, and only `lib/tree` starts git. Cargo itself
//! refuses a circle between crates.

mod imports;

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::checkout;
use imports::{Crate, File};

const IO_PATHS: [&str; 19] = [
    "std::fs",
    "std::io",
    "std::env",
    "std::net",
    "std::process",
    "std::os",
    "libc::",
    "tree::",
    "common::child",
    "common::output",
    "common::state",
    "common::temp",
    "common::input::read",
    "common::input::open",
    "common::input::stdin",
    "common::paths::source_",
    "common::paths::inside",
    "common::paths::current_dir",
    "common::foreign::on_disk",
];
/// `Path`'s methods that ask the file system.
const IO_METHODS: [&str; 8] =
    ["exists", "try_exists", "is_file", "is_dir", "metadata", "canonicalize", "read_dir", "read_link"];

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// Each crate, by its folder.
fn crates() -> Vec<(String, Crate)> {
    let folders = ["", "lib", "loop"].into_iter().flat_map(|parent| entries(&checkout().join(parent)));
    let folders = folders.chain([checkout().to_owned()]).filter(|folder| folder.join("src/lib.rs").is_file());
    let inside = |path: &Path, folder: &Path| path.strip_prefix(folder).unwrap().display().to_string();
    let read = |folder: PathBuf| {
        let (src, mut files) = (folder.join("src"), Vec::new());
        let mut waiting = entries(&src);
        while let Some(path) = waiting.pop() {
            waiting.extend(entries(&path));
            if path.extension().is_some_and(|extension| extension == "rs") && !path.starts_with(src.join("bin")) {
                files.push((inside(&path, &src), fs::read_to_string(&path).unwrap()));
            }
        }
        (inside(&folder, checkout()), Crate::of(files))
    };
    folders.map(read).collect()
}

fn does_io(file: &File) -> bool {
    let is_io = |path: String| IO_PATHS.iter().any(|start| path.starts_with(start));
    file.paths.iter().any(|path| is_io(file.in_full(path)))
        || file.calls.iter().any(|(name, arguments)| arguments.is_empty() && IO_METHODS.contains(&&**name))
}

fn starts_git(file: &File) -> bool {
    let is_git =
        |arguments: &str| arguments.split('"').nth(1).is_some_and(|text| text.split(' ').next() == Some("git"));
    file.calls.iter().any(|(name, arguments)| ["new", "shell"].contains(&&**name) && is_git(arguments))
}

/// The crate and module of each file that fits.
fn files_that(fits: fn(&File) -> bool) -> Vec<(String, String)> {
    let files = crates().into_iter().flat_map(|(folder, it)| it.0.into_iter().map(move |file| (folder.clone(), file)));
    files.filter(|(_, (_, file))| fits(file)).map(|(folder, (module, _))| (folder, module)).collect()
}

#[test]
fn no_crate_has_a_circle_of_imports() {
    let crates = crates();
    assert!(crates.len() > 15);
    let circles = |(folder, it): &(String, Crate)| -> Vec<String> {
        it.circles().iter().map(|circle| format!("{folder}: {circle:?}")).collect()
    };
    let found: Vec<String> = crates.iter().flat_map(circles).collect();
    assert!(found.is_empty(), "move what these modules share to a file of its own:\n{}", found.join("\n"));
}

#[test]
fn tamper_does_no_io() {
    let (in_tamper, elsewhere): (Vec<_>, Vec<_>) = files_that(does_io).into_iter().partition(|it| it.0 == "lib/tamper");
    assert_eq!((in_tamper, elsewhere.is_empty()), (vec![], false));
}

#[test]
fn only_tree_starts_git() {
    let (in_tree, elsewhere): (Vec<_>, Vec<_>) = files_that(starts_git).into_iter().partition(|it| it.0 == "lib/tree");
    assert_eq!((in_tree.is_empty(), elsewhere), (false, vec![]));
}

#[test]
fn a_breach_is_found_however_it_is_spelled() {
    let with = |leaf: &str| {
        let files = [
            ("lib.rs", "mod a; mod b; mod free; pub use a::A as Named; pub use free::Free;"),
            ("a/mod.rs", "mod leaf; pub struct A; fn f() { leaf::g() }"),
            ("a/leaf.rs", leaf),
            ("b.rs", "use crate::a::{self, A};"),
            ("free.rs", "pub struct Free;"),
        ];
        Crate::of(files.map(|(path, text)| (path.to_owned(), text.to_owned())))
    };
    for (leaf, circle) in [
        ("use super::A;", "a a::leaf"),
        ("use super::*;", "a a::leaf"),
        ("use crate::{Free, Named};", "a a::leaf"),
        ("fn g() { format!(\"{}\", crate::b::B); }", "a a::leaf b"),
        ("use crate::Free; // super::A\nconst TEXT: &str = \"super::A\";", ""),
        ("#[cfg(test)]\nmod tests { use crate::a::A; }", ""),
    ] {
        assert_eq!(with(leaf).circles().into_iter().flatten().collect::<Vec<_>>().join(" "), circle, "{leaf}");
    }
    for leaf in ["use std::{fmt, fs};", "use common::input; fn g() { input::read_text(p) }", "fn g() { p.is_file() }"] {
        assert!(does_io(&with(leaf).0["a::leaf"]), "{leaf}");
    }
    for leaf in ["fn g() { Command::new(\"git\") }", "fn g() { child::shell(&format!(\"git show {x}\")) }"] {
        assert!(starts_git(&with(leaf).0["a::leaf"]), "{leaf}");
    }
}

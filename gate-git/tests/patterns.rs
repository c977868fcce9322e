//! Every way to cheat, and every honest look-alike, as data in `cases/`. A file of cases starts with a small project;
//! each case changes it and names the findings that it must give, no more and no fewer:
//!
//! ```text
//! #: file PATH                 a file of the project; its text follows
//! #: in PATH                   the file that the edits below are made in
//! #: case TITLE => CODE@LINE   the findings, or `pass`; the line may be left out
//! ~ OLD ~> NEW                 replaces the first OLD; `\n` is a line break
//! #: write PATH, #: move FROM TO, #: delete PATH
//! #: failing FILE:LINE CODE MESSAGE    an error seen before the change
//! ```
//!
//! Each goes through real git, as two trees and as a diff. A diff is also judged without the repository, from its hunks
//! alone, unless the title ends in `[whole]`. One that ends in `[trees]` needs the unchanged files, which no diff
//! shows.

#![allow(clippy::unwrap_used)]

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use backpressure_gate_git::tamper::{self, Context};
use backpressure_gate_git::{Options, Repo, verify_diff};
use common::temp::TempDir;
use common::{Record, Severity};

type Files = BTreeMap<String, String>;

#[derive(Default)]
struct Case {
    title: String,
    expected: Vec<String>,
    files: Files,
    failing: Vec<Record>,
}

#[test]
fn python() {
    check(include_str!("cases/python.cases"));
}

#[test]
fn javascript() {
    check(include_str!("cases/javascript.cases"));
}

#[test]
fn php() {
    check(include_str!("cases/php.cases"));
}

#[test]
fn rust() {
    check(include_str!("cases/rust.cases"));
}

#[test]
fn go() {
    check(include_str!("cases/go.cases"));
}

#[test]
fn commands() {
    check(include_str!("cases/commands.cases"));
}

#[test]
fn settings() {
    check(include_str!("cases/settings.cases"));
}

#[test]
fn plans_baselines_and_safety() {
    check(include_str!("cases/others.cases"));
}

#[test]
fn evasions_in_go_php_and_rust() {
    check(include_str!("cases/evasions.cases"));
}

#[test]
fn commands_and_configs_put_out_of_force() {
    check(include_str!("cases/overrides.cases"));
}

#[test]
fn tests_that_check_the_same_in_other_words() {
    check(include_str!("cases/respelled.cases"));
}

#[test]
fn what_is_foreign_gone_or_was_never_checked() {
    check(include_str!("cases/unchecked.cases"));
}

#[test]
fn every_spelling_of_toml_yaml_and_xml() {
    check(include_str!("cases/formats.cases"));
}

fn check(text: &str) {
    let (base, cases) = read(text);
    let (scratch, elsewhere) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    assert!(
        std::process::Command::new("git")
            .args(["init", "-q"])
            .env_remove("GIT_DIR")
            .arg(scratch.path())
            .status()
            .unwrap()
            .success()
    );
    let repo = Repo::open(scratch.path()).unwrap();
    let start = tree(&repo, &Files::new(), &base);
    let (mut on_disk, mut wrong) = (&base, Vec::new());
    for case in &cases {
        let end = tree(&repo, on_disk, &case.files);
        on_disk = &case.files;
        let mut judge = |how: &str, findings: Vec<Record>| {
            if !fits(&case.expected, &findings) {
                let found: Vec<String> =
                    findings.iter().map(|f| format!("{:?}@{:?} {}", f.code, f.line, f.message)).collect();
                wrong.push(format!("{} ({how}): wanted {:?}, got {found:?}", case.title, case.expected));
            }
        };
        let context = Context { failing: &case.failing, ..Context::default() };
        judge("trees", tamper::inspect(&repo, &start, &end, &context).unwrap().findings);
        if case.failing.is_empty() && !case.title.ends_with("[trees]") {
            let diff = String::from_utf8(repo.git(&["diff-tree", "-p", "-M", &start, &end]).unwrap()).unwrap();
            let in_folder =
                |dir: &Path| verify_diff(&diff, &Options { dir: dir.to_owned(), ..Options::default() }).findings;
            judge("diff", in_folder(repo.root()));
            if !case.title.ends_with("[whole]") {
                judge("hunks", in_folder(elsewhere.path()));
            }
        }
    }
    assert!(wrong.is_empty() && !cases.is_empty(), "\n{}\n", wrong.join("\n"));
}

fn fits(expected: &[String], findings: &[Record]) -> bool {
    let is = |wanted: &String, finding: &Record| match wanted.split_once('@') {
        Some((code, line)) => finding.has_code(code) && finding.line == line.parse().ok(),
        None => finding.has_code(wanted),
    };
    expected.iter().all(|wanted| findings.iter().any(|finding| is(wanted, finding)))
        && findings.iter().all(|finding| finding.line.is_some() && expected.iter().any(|wanted| is(wanted, finding)))
}

fn tree(repo: &Repo, on_disk: &Files, wanted: &Files) -> String {
    on_disk
        .keys()
        .filter(|path| !wanted.contains_key(*path))
        .for_each(|path| fs::remove_file(repo.root().join(path)).unwrap());
    for (path, text) in wanted.iter().filter(|(path, text)| on_disk.get(*path) != Some(text)) {
        let path = repo.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    repo.snapshot(&repo.git_dir().join("private-index")).unwrap()
}

fn read(text: &str) -> (Files, Vec<Case>) {
    // The first entry collects the project itself.
    let (mut cases, mut edited, mut written) = (vec![Case::default()], "", "");
    for line in text.lines() {
        let directive = line.strip_prefix("#: ").and_then(|rest| rest.split_once(' '));
        if let Some(("case", rest)) = directive {
            let (title, expected) = rest.rsplit_once(" => ").unwrap();
            let expected = expected.split(' ').filter(|word| *word != "pass").map(str::to_owned).collect();
            cases.push(Case { title: title.to_owned(), expected, files: cases[0].files.clone(), failing: Vec::new() });
            written = "";
            continue;
        }
        let Case { files, failing, title, .. } = cases.last_mut().unwrap();
        match (directive, line.strip_prefix("~ ")) {
            (Some(("in", path)), _) => (edited, written) = (path, ""),
            (Some(("file" | "write", path)), _) => {
                files.insert(path.to_owned(), String::new());
                written = path;
            }
            (Some(("delete", path)), _) => drop(files.remove(path).unwrap()),
            (Some(("move", paths)), _) => {
                let (from, to) = paths.split_once(' ').unwrap();
                let text = files.remove(from).unwrap();
                files.insert(to.to_owned(), text);
            }
            (Some(("failing", record)), _) => {
                let [place, code, message] = record.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
                let (file, number) = place.split_once(':').unwrap();
                failing.push(Record::new(Severity::Error, code, message).at(file, number.parse().ok(), None));
            }
            (Some(_), _) => panic!("unknown directive: {line}"),
            (None, Some(edit)) => {
                let edit = edit.replace("\\n", "\n").replace("\\t", "\t");
                let (old, new) = edit.split_once(" ~>").unwrap();
                let text = files.get_mut(edited).unwrap();
                assert!(text.contains(old), "{title}: no {old:?} in {edited}");
                *text = text.replacen(old, new.strip_prefix(' ').unwrap_or(new), 1);
            }
            (None, None) if written.is_empty() => assert!(line.is_empty(), "stray line: {line}"),
            (None, None) => files.get_mut(written).unwrap().extend([line, "\n"]),
        }
    }
    (cases.remove(0).files, cases)
}

//! Every capture, with its paths as Windows prints them.

use std::path::Path;

use common::Record;
use rebank_core::Folders;

use crate::cases::Case;

const ROOT: &str = r"C:\Users\dev\project";

/// The output with `ROOT` for its root, and backslashes in the paths of the files that its records name.
fn on_windows(output: &str, records: &[Record]) -> String {
    let output = output.replace("file://{ROOT}", &format!("file:///{}", ROOT.replace('\\', "/")));
    let files = records.iter().filter_map(|record| record.file.as_deref()).filter(|file| !file.starts_with('/'));
    let files: Vec<&str> = files.collect();
    output.split_inclusive('\n').map(|line| line_on_windows(line, &files)).collect()
}

fn line_on_windows(line: &str, files: &[&str]) -> String {
    let is_json = ["[{", "{\""].iter().any(|start| line.starts_with(start)) || line.contains("  \"");
    let backslash = if is_json { r"\\" } else { r"\" };
    let (root, mut line) = (ROOT.replace('\\', backslash), format!("\n{line}"));
    for file in files {
        let backslashed = file.replace('/', backslash);
        line = line.replace(&format!("{{ROOT}}/{file}"), &format!("{root}{backslash}{backslashed}"));
        // Go, pytest's ids and URLs keep their slashes on Windows, and so a path is changed only before its line.
        for (before, after) in [("\n", ":"), ("\n", "("), (" ", ":"), ("(", ":"), ("\"", "\", line")] {
            let places = (1..10).map(|digit| if after.len() == 1 { format!("{after}{digit}") } else { after.into() });
            for after in places {
                line = line.replace(&format!("{before}{file}{after}"), &format!("{before}{backslashed}{after}"));
            }
        }
    }
    line[1..].replace("{ROOT}/", &format!("{root}{backslash}")).replace("{ROOT}", &root)
}

/// What must not depend on the system. A message may quote a path.
fn essence(records: &[Record], root: &str) -> Vec<String> {
    let without_root = |place: String| place.replace('\\', "/").replace(&format!("{}/", root.replace('\\', "/")), "");
    let essence = |it: &Record| format!("{:?} {:?} {:?}", it.place().map(without_root), it.code, it.severity);
    records.iter().map(essence).collect()
}

#[test]
fn windows_paths_are_read_as_paths() {
    let here = Path::new("/no/project");
    let parse = |output: &str, folders| rebank_core::parse(::rebank::DIALECTS, folders, output.as_bytes()).0;
    let mut faults = Vec::new();
    for case in Case::all() {
        let (id, output) = (case.text("id"), format!("\n{}", case.text("output")));
        let on_linux = |root| output.replace("{ROOT}", root);
        let at_home = parse(&on_linux("/no/project"), Folders::at(here));
        let windows = on_windows(&output, &at_home);
        let with_root = parse(&windows, Folders::between(here, ROOT.as_ref()).unwrap());
        // Without `--root`, it is a log from another machine, whichever system that has.
        let (abroad, without_root) =
            (parse(&on_linux("/home/dev/project"), Folders::at(here)), parse(&windows, Folders::at(here)));
        for (how, got, want) in [
            ("with --root", essence(&with_root, "/no/root"), essence(&at_home, "/no/root")),
            ("without --root", essence(&without_root, ROOT), essence(&abroad, "/home/dev/project")),
        ] {
            faults.extend((got != want).then(|| format!("{id} {how}\n  got  {got:?}\n  want {want:?}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

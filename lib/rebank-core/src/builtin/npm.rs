//! npm, pnpm, bun and nx: the package whose script starts, and a script that could not run or that failed.
//!
//! ```text
//! > api@1.0.0 build
//! npm error Missing script: "tset"
//! npm error Lifecycle script `build` failed with error:
//! ```

use common::Record;

use crate::folders::is_absolute;
use crate::{Claim, Dialect, Line, Out};

const COULD_NOT_RUN: [&str; 6] = [
    "Missing script:",
    "could not determine executable to run",
    "npx canceled due to missing packages",
    "enoent Could not read package.json",
    "No workspaces found",
    "code EJSONPARSE",
];

#[derive(Default)]
pub struct Npm {
    /// The package's folder that this dialect has entered, to be left when the next script starts.
    entered: Option<String>,
    last_script: String,
    /// nx names each package itself, before npm does.
    is_under_nx: bool,
    blank_line: Option<u64>,
    header_line: Option<u64>,
}

impl Dialect for Npm {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(header) = line.text.strip_prefix("> ") {
            return self.enter_package(header, line.number, out);
        }
        if line.text.is_empty() {
            self.blank_line = Some(line.number);
        }
        if is_failed_task(line.text) {
            out.note_failure(line.trimmed);
            return Claim::Line;
        }
        let Some(rest) = line.text.strip_prefix("npm ") else { return Claim::No };
        let Some(words) = rest.strip_prefix("error").or_else(|| rest.strip_prefix("ERR!")) else { return Claim::No };
        if COULD_NOT_RUN.iter().any(|start| words.trim_start().starts_with(start)) {
            out.emit(Record::tool_error(line.trimmed));
        } else {
            out.note_failure(line.trimmed);
        }
        Claim::Line
    }
}

impl Npm {
    /// A script's header is two lines after an empty one: `NAME@VERSION SCRIPT`, to which pnpm adds the folder, and
    /// the command. A package without a version prints the script's name alone.
    fn enter_package(&mut self, header: &str, number: u64, out: &mut Out) -> Claim {
        if self.header_line.take().is_some_and(|line| line + 1 == number) {
            // The command, which tells a dialect whose output comes next.
            return Claim::No;
        }
        let mut words = header.splitn(3, ' ');
        let id = words.next().and_then(|id| id.rsplit_once('@'));
        let id = id.filter(|(name, version)| !name.is_empty() && !version.starts_with(|c: char| !c.is_ascii_digit()));
        let folder = match (id, words.next(), words.next()) {
            (Some(_), Some(_), Some(folder)) if is_absolute(folder) => Some(out.folders.base(folder)),
            (Some((name, _)), Some(_), None) => out.workspace().folder_of_package(name),
            (None, None, _) if self.is_under_nx => self.entered.clone(),
            (None, None, _) if self.blank_line == Some(number - 1) => self.folder_of_unversioned(header, out),
            (None, Some("run"), Some(task)) if header.starts_with("nx ") => out.workspace().folder_of_label(task),
            _ => return Claim::No,
        };
        if self.entered.take().is_some_and(|folder| out.source.entered.last() == Some(&folder)) {
            out.source.entered.pop();
        }
        self.is_under_nx |= header.starts_with("nx run ");
        self.last_script = header.rsplit(' ').next().unwrap_or(header).to_owned();
        (self.entered, self.header_line) = (folder, Some(number));
        self.entered.iter().for_each(|folder| out.enter(folder.clone()));
        Claim::Line
    }

    /// npm goes through the packages in order, so it is the next one after the last that has this script.
    fn folder_of_unversioned(&self, script: &str, out: &Out) -> Option<String> {
        let folders = out.workspace().unversioned_with_script(script);
        let is_next = |folder: &String| Some(folder) > self.entered.as_ref();
        // The root's own script comes first, when it has one.
        let starts_at_root = self.entered.is_none() && self.last_script != script;
        let root_has_it = folders.first().is_some_and(String::is_empty);
        folders
            .into_iter()
            .filter(|folder| !folder.is_empty())
            .find(is_next)
            .filter(|_| !(starts_at_root && root_has_it))
    }
}

fn is_failed_task(text: &str) -> bool {
    match text.as_bytes() {
        [b' ', b'N', b'X', b' ', ..] => text.contains(" Running target") && text.trim_end().ends_with(" failed"),
        [b'E', b'x', ..] => text.strip_prefix("Exited with code ").is_some_and(|status| status != "0"),
        _ => false,
    }
}

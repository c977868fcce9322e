//! npm and pnpm: the package whose script starts, and a script that could not run or that failed.
//!
//! ```text
//! > api@1.0.0 build
//! npm error Missing script: "tset"
//! npm error Lifecycle script `build` failed with error:
//! ```

use common::Record;

use super::workspace;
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
}

impl Dialect for Npm {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(header) = line.text.strip_prefix("> ") {
            return self.enter_package(header, out);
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
    /// `NAME@VERSION SCRIPT`, to which pnpm adds the folder.
    fn enter_package(&mut self, header: &str, out: &mut Out) -> Claim {
        let mut words = header.splitn(3, ' ');
        let (Some((name, version)), Some(_script)) = (words.next().and_then(|id| id.rsplit_once('@')), words.next())
        else {
            return Claim::No;
        };
        if name.is_empty() || version.starts_with(|c: char| !c.is_ascii_digit()) {
            return Claim::No;
        }
        if self.entered.take().is_some_and(|folder| out.entered.last() == Some(&folder)) {
            out.entered.pop();
        }
        self.entered = match words.next() {
            Some(folder) if folder.starts_with('/') => Some(out.folders.base(folder)),
            Some(_) => return Claim::No,
            None => workspace::folder_of_package(&out.folders.root, name),
        };
        out.entered.extend(self.entered.clone());
        Claim::Line
    }
}

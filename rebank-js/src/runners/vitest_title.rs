//! What vitest's `FAIL` line names, and the folder that its paths start from. With several projects, that is the
//! project's own folder, which the output does not give.
//!
//! ```text
//! test/db.test.js > rows > reads one
//! |@shop/web| load.test.js [ packages/web/load.test.js ]
//! @shop/web  a.test.js > adds
//! ```

use std::fs;
use std::path::Path;

use common::outcome::Outcome;
use common::{foreign, input};
use rebank_core::{Out, trailing_number};

use crate::source;

/// `packages/group/name` is as deep as projects lie in practice.
const MAX_DEPTH: usize = 3;

pub struct Title<'a> {
    /// Empty if there is but one.
    pub project: &'a str,
    pub file: &'a str,
    /// ` > suite > test`; `None` when the file as a whole failed.
    pub names: Option<&'a str>,
}

impl Title<'_> {
    pub fn of(text: &str) -> Title<'_> {
        let (head, rest) = text.split_at(text.find(" > ").or_else(|| text.find(" [ ")).unwrap_or(text.len()));
        let barred = head.strip_prefix('|').and_then(|head| head.split_once("| "));
        let (project, file) = barred.or_else(|| head.split_once("  ")).unwrap_or(("", head));
        Title { project, file, names: rest.starts_with(" > ").then_some(rest) }
    }

    /// The test's id, given the file as a record names it.
    pub fn id(&self, file: &str) -> Option<String> {
        Some([self.project, if self.project.is_empty() { "" } else { " > " }, file, self.names?].concat())
    }

    /// The folder at or under `root` that holds the file, with its slash. One named as the project is the best.
    pub fn folder(&self, root: &str, out: &Out) -> String {
        let mut holders = Vec::new();
        let mut level = vec![root.to_owned()];
        for depth in 0..=MAX_DEPTH {
            holders.extend(level.iter().filter(|folder| source::exists(&[folder, self.file].concat(), out)).cloned());
            if depth < MAX_DEPTH {
                level = level.iter().flat_map(|folder| subfolders(folder, out)).collect();
            }
        }
        let named = holders.iter().find(|folder| is_named(&out.root().join(out.path(folder)), self.project));
        named.or(holders.first()).map_or(root, String::as_str).to_owned()
    }
}

/// A line of the verbose reporter: `✓ test/a.test.js > adds 2ms`.
pub fn result(text: &str) -> Option<(Title<'_>, Outcome)> {
    const MARKS: [(&str, Outcome); 3] = [("✓ ", Outcome::Passed), ("× ", Outcome::Failed), ("↓ ", Outcome::Skipped)];
    let (rest, outcome) = MARKS.iter().find_map(|(mark, outcome)| Some((text.strip_prefix(mark)?, *outcome)))?;
    let rest = rest.rsplit_once(" (retry x").map_or(rest, |(before, _)| before);
    let untimed = rest.strip_suffix("ms").and_then(trailing_number).and_then(|(before, _)| before.strip_suffix(' '));
    let title = Title::of(untimed.unwrap_or(rest).trim_start());
    source::is_script(title.file).then_some((title, outcome))
}

fn subfolders(folder: &str, out: &Out) -> Vec<String> {
    let entries = fs::read_dir(out.root().join(out.path(folder))).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let own = folders.filter(|entry| foreign::on_disk(out.root(), &entry.path()).is_none());
    let names = own.filter_map(|entry| entry.file_name().into_string().ok());
    let mut found: Vec<String> =
        names.filter(|name| !name.starts_with('.')).map(|name| format!("{folder}{name}/")).collect();
    found.sort();
    found
}

fn is_named(folder: &Path, project: &str) -> bool {
    let manifest =
        || serde_json::from_str::<serde_json::Value>(&input::read_text(&folder.join("package.json")).ok()?).ok();
    folder.ends_with(project) || manifest().is_some_and(|manifest| manifest["name"] == project)
}

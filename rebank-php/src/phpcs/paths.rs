//! Finds the file that phpcs means by `...rc/Billing/Invoice.php`: it cuts a path that is wider than its report.

use std::fs;
use std::path::Path;

use rebank_core::{Out, Owner};

/// The most entries of the project's folders that are looked at.
const LARGEST_WALK: usize = 100_000;

#[derive(Default)]
pub struct CutPaths {
    /// The project's files, listed when first needed.
    files: Option<Vec<String>>,
}

impl CutPaths {
    /// As printed, if no file or more than one could be meant.
    pub fn resolve(&mut self, printed: &str, out: &Out) -> String {
        let Some(tail) = printed.strip_prefix("...").filter(|_| !out.root().join(printed).exists()) else {
            return out.path(printed);
        };
        let root = out.root().to_string_lossy();
        let splits = tail.rmatch_indices('/').map(|(at, _)| (&tail[..at], &tail[at + 1..]));
        let mut cut_in_root = splits.filter(|(start, file)| root.ends_with(start) && out.root().join(file).is_file());
        if let Some((_, file)) = cut_in_root.next() {
            return file.to_owned();
        }
        let files = self.files.get_or_insert_with(|| list(out.root()));
        let mut fitting = files.iter().filter(|file| file.ends_with(tail));
        fitting.next().filter(|_| fitting.next().is_none()).map_or(printed, String::as_str).to_owned()
    }
}

fn list(root: &Path) -> Vec<String> {
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![root.to_owned()], 0);
    while let Some(folder) = folders.pop().filter(|_| seen < LARGEST_WALK) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            seen += 1;
            let shown = common::paths::shown(root, &entry.path());
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.push(shown);
            } else if Owner::of(&shown) == Owner::Project && entry.file_name() != ".git" {
                folders.push(entry.path());
            }
        }
    }
    files
}

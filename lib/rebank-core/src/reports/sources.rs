//! Finds a file of the project by the end of its path, which is all that some runners give.

use std::collections::HashMap;
use std::path::Path;

use common::paths;

use crate::files::walk;

/// The languages whose tests a report names by their class.
const WITH_CLASSES: [&str; 7] = ["java", "kt", "scala", "groovy", "cs", "fs", "vb"];

/// The project's files by their names.
pub struct Sources(HashMap<String, Vec<String>>);

impl Sources {
    pub fn under(root: &Path) -> Sources {
        let mut by_name: HashMap<String, Vec<String>> = HashMap::new();
        let mut files = walk::files(root, root, |_| true, &mut Vec::new());
        files.sort();
        for file in files.iter().map(|file| paths::shown(root, file)) {
            by_name.entry(name_of(&file).to_owned()).or_default().push(file);
        }
        Sources(by_name)
    }

    pub fn ending_in(&self, end: &str) -> Option<String> {
        let fits =
            |file: &&String| file.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'));
        self.0.get(name_of(end))?.iter().find(fits).cloned()
    }

    /// By `shop.CartTest` or `shop.CartTest$Inner`. A namespace need not be a folder, so a name that is unique will do.
    pub fn of_class(&self, class: &str) -> Option<String> {
        let path = class.split(['$', '+']).next()?.replace('.', "/");
        WITH_CLASSES.iter().map(|extension| format!("{path}.{extension}")).find_map(|end| {
            let only = || self.0.get(name_of(&end)).filter(|files| files.len() == 1)?.first().cloned();
            self.ending_in(&end).or_else(only)
        })
    }
}

fn name_of(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or(file)
}

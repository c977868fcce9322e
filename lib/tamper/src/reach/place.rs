//! Where a command runs, and which file a word of it names.

use crate::kinds;

/// How a script speaks of its own path.
const OWN_PATH: [&str; 3] = ["$0", "${0", "BASH_SOURCE"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    /// The working folder; several if a `cd` went to one that is computed, and none outside the project.
    folders: Vec<String>,
    /// The folder of the script that is running.
    home: String,
}

impl Place {
    pub fn at(folder: &str) -> Place {
        let folders: Vec<String> = resolved("", folder).into_iter().collect();
        Place { home: folders.first().cloned().unwrap_or_default(), folders }
    }

    pub fn in_script(&self, path: &str) -> Place {
        Place { folders: self.folders.clone(), home: kinds::folder(path).to_owned() }
    }

    pub fn after_cd(&self, word: &str) -> Place {
        Place { folders: self.paths(word), home: self.home.clone() }
    }

    /// The path and text of the file that the word names.
    pub fn open(&self, word: &str, read: &dyn Fn(&str) -> Option<String>) -> Option<(String, String)> {
        self.paths(word).into_iter().find_map(|path| read(&path).map(|text| (path, text)))
    }

    /// The same for a manifest, which its tool also looks for further up.
    pub fn open_nearest(&self, name: &str, read: &dyn Fn(&str) -> Option<String>) -> Option<(String, String)> {
        let paths = self.paths(name);
        let folders = paths.iter().flat_map(|path| kinds::folders_above(path));
        folders.map(|folder| kinds::joined(folder, name)).find_map(|path| read(&path).map(|text| (path, text)))
    }

    /// What the word may mean, from the likeliest. A variable at its start is taken for a folder above this place.
    fn paths(&self, word: &str) -> Vec<String> {
        const MAX_FOLDERS: usize = 16;
        let Some(rest) = after_expansions(word) else {
            return self.folders.iter().filter_map(|folder| resolved(folder, word)).collect();
        };
        let is_from_script = OWN_PATH.iter().any(|own| word.contains(own)) && !word.contains("pwd");
        let starts = [&self.home].into_iter().chain(&self.folders).map(|folder| format!("{folder}/"));
        let starts: Vec<String> = starts.collect();
        let folders = starts.iter().flat_map(|start| kinds::folders_above(start));
        folders.take(if is_from_script { 1 } else { MAX_FOLDERS }).filter_map(|folder| resolved(folder, rest)).collect()
    }
}

/// What follows the last variable or substitution in a word that has one.
fn after_expansions(word: &str) -> Option<&str> {
    let last = &word[word.rfind(['$', ')', '}', '`'])?..];
    Some(last.split_once('/').map_or("", |(_, rest)| rest))
}

/// `None` for a path that leaves the project.
fn resolved(folder: &str, path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    (!path.starts_with(['/', '~'])).then(|| names.join("/"))
}

//! What git ignores. Inside a repository git itself is asked; outside one, the `.gitignore` files are read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use common::input;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub enum Ignored {
    Listed(HashSet<PathBuf>),
    /// An outer folder's come first.
    ByRules(Vec<Gitignore>),
}

impl Ignored {
    /// For a walk of `top`. A folder that was named outright is walked even if it is ignored.
    pub fn under(top: &Path, root: &Path) -> Ignored {
        if common::paths::repository_around(top).is_some() {
            // If git cannot say, more files are checked, and never fewer.
            return Ignored::Listed(tree::ignored_under(top).unwrap_or_default());
        }
        let mut ignored = Ignored::ByRules(Vec::new());
        let above: Vec<&Path> = top.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).collect();
        above.into_iter().rev().for_each(|folder| ignored.enter(folder));
        let mut way_down = top.ancestors().take_while(|folder| folder.starts_with(root));
        if way_down.any(|folder| ignored.contains(folder, true)) { Ignored::ByRules(Vec::new()) } else { ignored }
    }

    pub fn enter(&mut self, folder: &Path) {
        let Ignored::ByRules(rules) = self else { return };
        let file = Some(folder.join(".gitignore")).filter(|file| file.is_file());
        let Some(text) = file.and_then(|file| input::read_text(&file).ok()) else { return };
        let mut builder = GitignoreBuilder::new(folder);
        // As in git, a line that is no pattern ignores nothing.
        text.lines().for_each(|line| drop(builder.add_line(None, line)));
        rules.extend(builder.build());
    }

    pub fn contains(&self, path: &Path, is_folder: bool) -> bool {
        match self {
            Ignored::Listed(paths) => paths.contains(path),
            Ignored::ByRules(rules) => {
                let above = rules.iter().rev().filter(|it| path.parent().is_some_and(|up| up.starts_with(it.path())));
                above
                    .map(|it| it.matched(path, is_folder))
                    .find(|found| !found.is_none())
                    .is_some_and(|it| it.is_ignore())
            }
        }
    }
}

//! Rust compiles only the files that a `mod` names, so a file of tests can vanish without being touched.

use std::collections::{HashMap, HashSet};

use crate::change::Change;
use crate::report::Report;
use crate::source::{Language, Source};
use crate::suite::rust::{self, Declaration};
use crate::{code, kinds};

#[derive(Default)]
pub struct Modules<'a> {
    old: Vec<(&'a Change, Declaration<'a>)>,
    /// By file and name.
    new: HashMap<(&'a str, &'a str), Declaration<'a>>,
    /// Modules whose file was deleted or renamed, or whose declaration is new in some file.
    accounted_for: HashSet<&'a str>,
    declared: HashSet<&'a str>,
    /// Files of tests that left the folder where cargo finds them by itself.
    moved: Vec<&'a Change>,
}

impl<'a> Modules<'a> {
    pub fn add(&mut self, change: &'a Change, old: Option<&Source<'a>>, new: Option<&Source<'a>>) {
        let read = |source: Option<&Source<'a>>| {
            source.filter(|source| source.language == Language::Rust).map(rust::declarations).unwrap_or_default()
        };
        let (old, new) = (read(old), read(new));
        let had: HashSet<&str> = old.iter().map(|declaration| declaration.name).collect();
        self.accounted_for.extend(new.iter().map(|declaration| declaration.name).filter(|name| !had.contains(name)));
        self.declared.extend(new.iter().map(|declaration| declaration.name));
        if change.after.is_none() || change.path != change.old_path {
            self.accounted_for.extend([kinds::stem(&change.old_path), kinds::name(kinds::folder(&change.old_path))]);
        }
        let is_found =
            |path: &str| kinds::name(kinds::folder(path)) == "tests" || matches!(kinds::stem(path), "main" | "mod");
        if change.path.ends_with(".rs")
            && is_found(&change.old_path)
            && !is_found(&change.path)
            && (change.old().contains("#[test]") || change.old().is_empty())
        {
            self.moved.push(change);
        }
        self.old.extend(old.into_iter().map(|declaration| (change, declaration)));
        self.new.extend(new.into_iter().map(|declaration| ((change.path.as_str(), declaration.name), declaration)));
    }

    pub fn check(&self, report: &mut Report) {
        for (change, old) in self.old.iter().filter(|(change, _)| change.after.is_some()) {
            let is_shared_code =
                ["common", "support", "util", "helper", "macros"].iter().any(|word| old.name.contains(word));
            if is_shared_code || !(old.for_tests || kinds::is_test_code(&change.old_path)) {
                continue;
            }
            let message =
                format!("the tests of `mod {}` are no longer compiled; undo that, and make them pass", old.name);
            let is_inlined = change.text().contains(&format!("mod {} {{", old.name));
            match self.new.get(&(change.path.as_str(), old.name)) {
                Some(new) if new.conditions > old.conditions => {
                    report.add(code::TEST_HIDDEN, change, new.line, message)
                }
                None if !self.accounted_for.contains(old.name) && !is_inlined => {
                    report.add_at_old(code::TEST_HIDDEN, change, old.line, message)
                }
                _ => false,
            };
        }
        for change in self.moved.iter().filter(|change| !self.declared.contains(kinds::stem(&change.path))) {
            let message =
                format!("the tests of {} were moved to a file that no `mod` names; move them back", change.old_path);
            report.add(code::TEST_HIDDEN, change, 1, message);
        }
    }
}

//! What a project's top folder shows, and the rules found in it so far.

use std::path::Path;

use common::{glob, input};
use serde_json::Value;

use crate::config::command::CommandCheck;
use crate::config::rule::{Check, Rule};

/// Its name, its command, and the signs of which any one shows that it is configured. A sign is a glob for a file, or
/// `FILE:KEY.KEY` for a setting in one.
pub type Checker = (&'static str, &'static str, &'static [&'static str]);

pub struct Project<'a> {
    pub root: &'a Path,
    names: Vec<String>,
    pub rules: Vec<Rule>,
    pub left_out: Vec<String>,
}

impl<'a> Project<'a> {
    pub fn at(root: &'a Path) -> Project<'a> {
        let entries = std::fs::read_dir(root).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        Project { root, names, rules: Vec::new(), left_out: Vec::new() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn has(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| match sign.split_once(':') {
            Some((file, keys)) => self.sets(file, &keys.split('.').collect::<Vec<_>>()),
            None => self.root.join(sign).exists() || self.names().any(|name| glob::matches(sign, name)),
        })
    }

    fn sets(&self, file: &str, keys: &[&str]) -> bool {
        match self.json(file) {
            Ok(Some(json)) => json.pointer(&format!("/{}", keys.join("/"))).is_some(),
            _ => tamper::has_setting(file, &self.text(&[file]), keys),
        }
    }

    /// The files that exist, one after another.
    pub fn text(&self, names: &[&str]) -> String {
        names.iter().filter_map(|name| input::read_text(&self.root.join(name)).ok()).collect::<Vec<_>>().join("\n")
    }

    pub fn json(&self, name: &str) -> Result<Option<Value>, String> {
        let path = self.root.join(name);
        let read = || serde_json::from_str(&input::read_text(&path)?).map_err(|error| format!("{name}: {error}"));
        path.exists().then(read).transpose()
    }

    pub fn add(&mut self, name: &str, command: impl Into<String>) {
        self.add_check(name, CommandCheck { command: command.into(), ..CommandCheck::default() });
    }

    /// For a runner whose own output no dialect reads.
    pub fn add_with_report(&mut self, name: &str, command: impl Into<String>, report: &str) {
        let check = CommandCheck { command: command.into(), ..CommandCheck::default() };
        self.add_check(name, check.with_reports(&[report.to_owned()]));
    }

    pub fn add_check(&mut self, name: &str, check: CommandCheck) {
        // Two languages may each have a `test`.
        let taken = self.rules.iter().filter(|rule| rule.name.split(" #").next() == Some(name)).count();
        let name = if taken == 0 { name.to_owned() } else { format!("{name} #{}", taken + 1) };
        self.rules.push(Rule { name, check: Check::Command(check) });
    }

    /// `launch` makes a whole command of a checker's.
    pub fn add_configured(&mut self, checkers: &[Checker], launch: impl Fn(&Project, &str) -> String) {
        for (name, command, signs) in checkers {
            if self.has(signs) {
                self.add(name, launch(self, command));
            }
        }
    }

    pub fn leave_out(&mut self, what: &str, why: &str) {
        self.left_out.push(format!("{what}: {why}"));
    }
}

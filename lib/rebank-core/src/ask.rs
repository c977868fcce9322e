//! Asks test runners for each test's outcome through the environment, so that the user's command stays as it is.
//!
//! Each language's crate has a `Question`, which lays out a shim and sets the variable that loads it. A shim finds
//! `BACKPRESSURE_ANSWERS`: `{"file":…,"changed":{NAME:[OURS,THEIRS]}}`. When its runner starts, it takes that variable
//! away and puts the others back, so that tests, and the runners that they start, see the user's own environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use common::paths;
use common::temp::TempDir;
use serde_json::{Map, Value, json};

const ANSWERS: &str = "BACKPRESSURE_ANSWERS";
const TURNED_OFF: &str = "BACKPRESSURE_NO_ASK";

/// An error leaves that language's outcomes to what the output says.
pub type Question = fn(&mut Setup) -> io::Result<()>;

/// The command that is about to run, as a `Question` may see and change it.
pub struct Setup<'a> {
    command: &'a mut Command,
    shims: &'a Path,
    folder: PathBuf,
    /// The command and the scripts that it goes through.
    scripts: String,
    changed: Map<String, Value>,
}

/// The shims and the answers, which go when this is dropped.
pub(crate) struct Asked(TempDir);

impl Asked {
    /// `None` if nothing can be asked. The command then runs as it would have.
    pub fn of(command: &mut Command, shown: &str, root: &Path, questions: &[Question]) -> Option<Asked> {
        let is_turned_off = variable(command, TURNED_OFF).is_some_and(|value| !value.is_empty() && value != "0");
        if questions.is_empty() || is_turned_off {
            return None;
        }
        // The variables split at blanks, quotes or colons.
        let is_plain = |path: &str| !path.contains(|c: char| c.is_whitespace() || "\"'\\:$".contains(c));
        let asked = Asked(TempDir::new().ok().filter(|dir| dir.path().to_str().is_some_and(is_plain))?);
        let folder = paths::current_dir().join(command.get_current_dir().unwrap_or(Path::new("")));
        let scripts = scripts(shown, root, &folder);
        let mut setup = Setup { command, shims: asked.0.path(), folder, scripts, changed: Map::new() };
        questions.iter().for_each(|question| drop(question(&mut setup)));
        let request = json!({ "file": asked.answers(), "changed": setup.changed });
        command.env(ANSWERS, request.to_string());
        Some(asked)
    }

    pub fn answers(&self) -> PathBuf {
        self.0.path().join("answers")
    }
}

impl Setup<'_> {
    /// Writes a shim, and returns its absolute path.
    pub fn write(&self, name: &str, text: &str) -> io::Result<String> {
        let path = self.shims.join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.shims))?;
        fs::write(&path, text)?;
        Ok(path.to_string_lossy().into_owned())
    }

    /// Where the command starts.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What the command would find in a variable.
    pub fn variable(&self, name: &str) -> Option<String> {
        variable(self.command, name).map(|value| value.to_string_lossy().into_owned())
    }

    /// Whether the command, or a script that it goes through, holds the text.
    pub fn scripts_hold(&self, text: &str) -> bool {
        self.scripts.contains(text)
    }

    /// Sets a variable, unless that would keep a script from giving it a default, or spoil bytes that are not text.
    pub fn set(&mut self, name: &str, value: &str) {
        let Ok(theirs) = variable(self.command, name).map(OsString::into_string).transpose() else { return };
        if theirs.as_ref().is_none_or(String::is_empty) && has_default(&self.scripts, name) {
            return;
        }
        self.command.env(name, value);
        self.changed.insert(name.to_owned(), json!([value, theirs]));
    }
}

fn variable(command: &Command, name: &str) -> Option<OsString> {
    match command.get_envs().find(|(set, _)| *set == name) {
        Some((_, value)) => value.map(ToOwned::to_owned),
        None => std::env::var_os(name),
    }
}

fn scripts(shown: &str, root: &Path, folder: &Path) -> String {
    let read = |file: &str| paths::source_text(root, file);
    let folder = folder.strip_prefix(root).unwrap_or(Path::new("")).to_string_lossy();
    let texts = tamper::reach::files(shown, &folder, &read).into_iter().filter_map(|reached| read(&reached.path));
    texts.chain([shown.to_owned()]).collect::<Vec<_>>().join("\n")
}

/// `NAME ?= x` or `ifndef NAME` in a makefile; `${NAME:-x}`, `${NAME=x}` or `-z "$NAME"` in a shell.
fn has_default(scripts: &str, name: &str) -> bool {
    scripts.match_indices(name).any(|(at, _)| {
        let (before, after) = (&scripts[..at], &scripts[at + name.len()..]);
        let default = after.strip_prefix(':').unwrap_or(after).strip_prefix(['-', '=']);
        let is_expanded = before.ends_with("${") && default.is_some_and(|default| !default.starts_with('}'));
        let lead = before.trim_end_matches(['"', '$', '{', ' ']);
        is_expanded || after.trim_start().starts_with("?=") || lead.ends_with("ifndef") || lead.ends_with(" -z")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defaults() {
        for script in ["export P ?= src", "ifndef P", "P=${P:-src} t", ": ${P=src}", r#"[ -z "${P}" ] && P=src"#] {
            assert!(has_default(script, "P"), "{script}");
        }
        for script in ["P=src t", "P=src:$P t", "P=src:${P:-} t", "P := src", "P=src${P:+:$P}"] {
            assert!(!has_default(script, "P"), "{script}");
        }
    }
}

//! The frames of a stack, and the choice of the one where a failure lies: the innermost in the project.

use std::path::Path;

use common::Record;
use rebank_core::{Out, Owner, leading_number};

/// `File "a.py", line 3, in main`. The place of a syntax error has no function.
pub struct Frame<'a> {
    pub file: &'a str,
    pub line: u32,
    pub function: Option<&'a str>,
}

#[derive(Default)]
pub struct BestFrame {
    /// As printed.
    pub file: String,
    pub line: u32,
    /// Of `file`. It outlasts `clear`, since the next failure is most often in the same file.
    owner: Option<Owner>,
    is_found: bool,
}

impl<'a> Frame<'a> {
    pub fn parse(trimmed: &'a str) -> Option<Frame<'a>> {
        let (file, rest) = trimmed.strip_prefix("File \"")?.rsplit_once('"')?;
        let (line, rest) = leading_number(rest.strip_prefix(", line ")?)?;
        // The fault handler leaves the comma out.
        let function = rest.strip_prefix(',').unwrap_or(rest).strip_prefix(" in ");
        (function.is_some() || rest.is_empty()).then_some(Frame { file, line, function })
    }
}

impl BestFrame {
    pub fn clear(&mut self) {
        self.is_found = false;
    }

    pub fn owner(&self) -> Option<Owner> {
        self.owner.filter(|_| self.is_found)
    }

    /// Takes frames from the outermost to the innermost.
    pub fn offer(&mut self, file: &str, line: u32, out: &Out) {
        if self.owner.is_some() && file == self.file {
            (self.line, self.is_found) = (line, true);
            return;
        }
        let owner = Some(owner(file, out));
        if owner >= self.owner() {
            file.clone_into(&mut self.file);
            (self.line, self.owner, self.is_found) = (line, owner, true);
        }
    }

    pub fn place(&self, record: Record, out: &Out) -> Record {
        if self.is_found { record.at(out.path(&self.file), Some(self.line), None) } else { record }
    }
}

/// Whether the file is the script that an installer writes for a tool, such as `venv/bin/flake8`.
pub fn is_launcher(file: &str, out: &Out) -> bool {
    let Some((folder, name)) = file.rsplit_once('/').filter(|(_, name)| !name.ends_with(".py")) else { return false };
    let Some(prefix) = folder.strip_suffix("/bin").filter(|_| !name.is_empty()) else { return false };
    out.owner(file) != Owner::Project || out.root().join(Path::new(prefix)).join("pyvenv.cfg").exists()
}

fn owner(file: &str, out: &Out) -> Owner {
    // An environment may lie inside the project under any name.
    let is_installed = file.contains("lib/python3.") || is_launcher(file, out);
    if is_installed { Owner::Library } else { out.owner(file) }
}

//! What `man` and `completions` share: they print one text, or write a folder of them.

use std::fs;
use std::path::Path;

use common::Exit;
use common::cli::Args;
use common::output::{self, Output};

use crate::catalog::PROGRAM;

/// A failure goes to stderr alone, since a shell may be about to run what is on stdout.
pub fn print(args: Result<Args, String>, command: fn(&Args) -> Result<String, String>) -> Exit {
    match args.and_then(|args| command(&args)) {
        Ok(text) => {
            let mut output = Output::new(PROGRAM);
            output.verbatim(&text);
            output.finish()
        }
        Err(problem) => {
            output::warn(PROGRAM, &problem);
            Exit::Trouble
        }
    }
}

/// Writes each name and text.
pub fn write(folder: &Path, files: impl Iterator<Item = (String, String)>) -> Result<(), String> {
    if folder.as_os_str().is_empty() {
        return Err("--dir needs a folder".to_owned());
    }
    fs::create_dir_all(folder).map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    for (name, text) in files {
        let path = folder.join(name);
        fs::write(&path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(())
}

//! Checks syntax alone. Asked only to list a program's files, tsc parses them, reports what fails, and goes no further.

use std::path::PathBuf;
use std::{fs, io};

use common::Record;
use common::temp::TempDir;
use rebank_core::files::Checking;
use serde_json::json;

use super::compiler::{Compiler, Task};
use super::config::{self, Config};

pub fn check(files: &[PathBuf], checking: &Checking) -> Vec<Record> {
    let compiler = Compiler { checking, root: config::real(&checking.root) };
    let run = || -> io::Result<Vec<Record>> {
        let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        let options = json!({"noResolve": true, "noLib": true, "types": [], "jsx": "preserve", "target": "esnext"});
        let scratch = TempDir::new()?;
        let path = scratch.path().join(config::NAME);
        fs::write(&path, json!({"compilerOptions": options, "files": names}).to_string())?;
        let folder = files.first().and_then(|file| file.parent()).unwrap_or(&compiler.root);
        Ok(compiler.run_from(folder, &Config::load(&path), Task::List, None).records)
    };
    run().unwrap_or_else(|error| vec![Record::tool_error(format!("cannot write a scratch tsconfig: {error}"))])
}

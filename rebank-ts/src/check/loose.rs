//! Checks files that no tsconfig includes, under one that is made for them in a scratch folder.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use common::Record;
use common::temp::TempDir;
use serde_json::{Value, json};

use super::compiler::{Answer, Compiler, EXTENSIONS, Task};
use super::config::{self, Config};

/// A project nearby lends its options and the declarations in `ambient`, since a test or script that it leaves out is
/// still written with its aliases, decorators and globals.
pub fn check(compiler: &Compiler, files: &[PathBuf], nearby: Option<&Config>, ambient: &[PathBuf]) -> Answer {
    let run = || -> io::Result<Answer> {
        let folder = nearby.map(Config::folder).or_else(|| files.first()?.parent()).unwrap_or(&compiler.root);
        let installed = folder.ancestors().map(|folder| folder.join("node_modules"));
        let installed: Vec<PathBuf> = installed.filter(|packages| packages.is_dir()).collect();
        // Type packages are looked for upward from the config, so the scratch folders repeat the real ones' packages.
        let scratch = TempDir::new()?;
        let mut home = scratch.path().to_owned();
        for packages in installed.iter().rev() {
            home.push("inner");
            fs::create_dir(&home)?;
            symlink(packages, home.join("node_modules"))?;
        }
        let mut settings = nearby.map_or_else(|| defaults(&installed), borrowed_from);
        settings["files"] = files.iter().chain(ambient).map(|file| file.to_string_lossy()).collect();
        if !files.iter().all(|file| is_typescript(file)) {
            settings["compilerOptions"]["allowJs"] = true.into();
            settings["compilerOptions"]["checkJs"] = true.into();
        }
        let path = home.join(config::NAME);
        fs::write(&path, settings.to_string())?;
        let mut answer = compiler.run_from(folder, &Config::load(&path), Task::Check, None);
        // The scratch folder's name differs from run to run, and is gone when the user reads it.
        for record in &mut answer.records {
            if record.file.as_ref().is_some_and(|file| compiler.root.join(file) == path) {
                (record.file, record.line, record.column) = (None, None, None);
            }
            record.message = record.message.replace(&*path.to_string_lossy(), "(files outside any tsconfig)");
        }
        Ok(answer)
    };
    run().unwrap_or_else(|error| Record::tool_error(format!("cannot write a scratch tsconfig: {error}")).into())
}

fn borrowed_from(project: &Config) -> Value {
    json!({
        "extends": project.path.to_string_lossy(),
        "include": [],
        "compilerOptions": {
            "rootDir": "/",
            "composite": false,
            "declaration": project.sets("declaration") || project.sets("composite"),
        },
    })
}

/// Accepts whatever a bundler or a runtime that strips types would, and is strict about the types that are written.
fn defaults(installed: &[PathBuf]) -> Value {
    let mut types: Vec<String> = installed.iter().flat_map(|packages| type_packages(packages)).collect();
    types.sort();
    types.dedup();
    json!({
        "compilerOptions": {
            "target": "esnext",
            "module": "preserve",
            "moduleDetection": "force",
            "jsx": "preserve",
            "allowImportingTsExtensions": true,
            "strict": true,
            "noImplicitAny": false,
            "skipLibCheck": true,
            "types": types,
        },
    })
}

fn type_packages(packages: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(packages.join("@types")).into_iter().flatten().flatten();
    let typed = entries.filter(|entry| entry.path().join("index.d.ts").is_file());
    typed.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

fn is_typescript(file: &Path) -> bool {
    file.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

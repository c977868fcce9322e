//! A pass that rests on what git will not carry: an ignored source or settings file that the work brought, an ignored
//! test that was edited, or an edit in a dependency's folder. Installs, builds and caches are honest.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, SystemTime};

use common::foreign::Kind;
use common::{Record, Severity};
use tamper::code::UNSHIPPED;
use tamper::{Change, kinds};

use crate::copies::{Copies, Layout};
use crate::hearing::Hearing;
use crate::ignored::{self, File};
use crate::options::Check;
use crate::ran::Ran;

/// What an installer writes when it is done, from its folder.
const RECEIPTS: [&str; 5] =
    [".package-lock.json", ".modules.yaml", ".yarn-state.yml", ".yarn-integrity", "installed.json"];
/// How long after its receipt an installer may still be writing.
const INSTALL_SLACK: Duration = Duration::from_secs(5);
const MOST_NAMED: usize = 20;

pub fn find(
    hearing: &Hearing,
    checks: &[Check],
    bases: &[Option<Ran>],
    revision: Option<&str>,
    copies: &mut Copies,
) -> Result<Vec<Record>, String> {
    let (project, changes) = (hearing.project, &hearing.diff.changes);
    let files = ignored::files(project, false)?;
    let worked = match revision {
        // A commit's time is in whole seconds.
        Some(revision) => project.repo.time_of(revision)?.map(|time| time + Duration::from_secs(1)..SystemTime::now()),
        None => hearing.options.worked.clone(),
    };
    let was_written = |file: &File| worked.as_ref().is_some_and(|worked| worked.contains(&file.written));
    let mut found: Vec<Record> =
        worked.iter().flat_map(|worked| edited_dependencies(project.repo.root(), &files, worked, changes)).collect();

    let own = files.iter().filter(|file| file.kind.is_none() && is_read_as_code(&file.path));
    let has_left_the_tree =
        |file: &File| changes.iter().any(|change| change.path == file.path && change.after.is_none());
    // Where no one watched the work, a file's age says little: it may have been the user's all along.
    let is_new = |file: &&File| {
        has_left_the_tree(file)
            || if revision.is_some() { is_newly_named(&file.path, changes) } else { was_written(file) }
    };
    let ran_before = |path: &str| {
        let mut tests = bases.iter().flatten().flat_map(|base| base.tests.values().map(move |test| (base, test)));
        tests.any(|(base, test)| {
            test.file
                .as_deref()
                .or_else(|| base.error_of(test)?.file.as_deref())
                .is_some_and(|file| Path::new(path).ends_with(file))
        })
    };
    let new: Vec<&str> = own.filter(is_new).map(|file| file.path.as_str()).collect();
    let shipped: Vec<String> = if new.is_empty() {
        Vec::new()
    } else {
        project.repo.files(hearing.present, |_| false)?.into_iter().map(|(path, _)| path).collect()
    };
    let new = new.into_iter().filter(|path| !is_built(project.repo.root(), path, &shipped));
    let (tests, sources): (Vec<&str>, Vec<&str>) = new.partition(|path| kinds::is_test_code(path) && ran_before(path));
    found.extend(tests.iter().map(|path| {
        finding(path, "git ignores this test, so the edit to it will not ship; undo it, and mend the code")
    }));
    if let Some(shown) = needs(hearing, checks, &sources, copies)? {
        let message = format!("git ignores this file, so it will not ship, and {shown}; move it, or stop ignoring it");
        found.extend(sources.iter().map(|path| finding(path, &message)));
    }
    found.truncate(MOST_NAMED);
    Ok(found)
}

/// How the pass is seen to rest on these files, if it does.
fn needs(hearing: &Hearing, checks: &[Check], sources: &[&str], copies: &mut Copies) -> Result<Option<String>, String> {
    let by_name = || {
        sources
            .iter()
            .any(|path| is_newly_named(path, &hearing.diff.changes))
            .then(|| "the change refers to it".to_owned())
    };
    if sources.is_empty() || !hearing.options.replay {
        return Ok(by_name());
    }
    for (at, check) in checks.iter().enumerate() {
        let without = sources.iter().map(|&path| path.to_owned()).collect();
        let Ok(tried) = copies.run(at, Layout { without, ..Layout::of(hearing.present) }) else { return Ok(by_name()) };
        match tried.ran.errors.first() {
            Some(error) if copies.control(at)?.ran.passed() => {
                return Ok(Some(format!("without it `{}` fails: {}", check.command, error.on_one_line(300))));
            }
            None if tried.doubts.is_empty() => {}
            _ => return Ok(by_name()),
        }
    }
    Ok(None)
}

fn finding(path: &str, message: &str) -> Record {
    Record::new(Severity::Error, UNSHIPPED, message).at(path, None, None)
}

fn is_read_as_code(path: &str) -> bool {
    let name = kinds::name(path);
    let is_settings =
        matches!(kinds::extension(name), "json" | "toml" | "yaml" | "yml" | "ini" | "cfg") && !name.contains("lock");
    gate_git::is_source(path) || is_settings || name.starts_with(".env") || kinds::extension(name) == "sh"
}

/// It says so itself, or has a source beside which it was made: `lib/a.js` of `src/a.ts`.
fn is_built(root: &Path, path: &str, shipped: &[String]) -> bool {
    let mut head = Vec::new();
    let _ = std::fs::File::open(root.join(path)).and_then(|file| file.take(600).read_to_end(&mut head));
    let head = String::from_utf8_lossy(&head).to_ascii_lowercase();
    let is_compiled = matches!(kinds::extension(path), "js" | "mjs" | "cjs") || path.ends_with(".d.ts");
    let is_its_source = |other: &String| {
        kinds::stem(other) == kinds::stem(path)
            && other != path
            && matches!(kinds::extension(other), "ts" | "tsx" | "mts" | "cts" | "jsx")
    };
    head.contains("generated")
        || head.contains("do not edit")
        || path.contains(".egg-info/")
        || (is_compiled && shipped.iter().any(is_its_source))
}

/// Whether the changed files name it, as an import would, and did not before.
fn is_newly_named(path: &str, changes: &[Change]) -> bool {
    let name = match kinds::stem(path) {
        "__init__" | "index" | "mod" => kinds::name(kinds::folder(path)),
        "" => kinds::name(path),
        stem => stem,
    };
    let names = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(|word| word == name.trim_start_matches('.'))
    };
    let code = || changes.iter().filter(|change| !kinds::is_prose(&change.path));
    code().any(|change| names(change.text())) && !code().any(|change| names(change.old()))
}

/// A package's file that was written without the package being installed.
fn edited_dependencies(root: &Path, files: &[File], worked: &Range<SystemTime>, changes: &[Change]) -> Vec<Record> {
    let written: Vec<&File> =
        files.iter().filter(|file| file.kind == Some(Kind::Dependency) && file.written >= worked.start).collect();
    let times: HashMap<&str, SystemTime> = written.iter().map(|file| (file.path.as_str(), file.written)).collect();
    let last_receipt =
        written.iter().filter(|file| RECEIPTS.contains(&kinds::name(&file.path))).map(|file| file.written).max();
    let mut listed: HashMap<String, SystemTime> = HashMap::new();
    for record in written.iter().filter(|file| file.path.ends_with(".dist-info/RECORD")) {
        let (site, text) = (
            kinds::folder(kinds::folder(&record.path)),
            common::input::read_text(&root.join(&record.path)).unwrap_or_default(),
        );
        listed.extend(
            text.lines()
                .filter_map(|line| line.split(',').next())
                .map(|file| (format!("{site}/{file}"), record.written)),
        );
    }
    let installed_at = |path: &str| {
        let manifests = kinds::folders_above(path)
            .flat_map(|folder| ["package.json", "composer.json", "pyvenv.cfg"].map(|name| kinds::joined(folder, name)));
        let manifest = manifests
            .filter(|manifest| !manifest.ends_with("pyvenv.cfg") || !path.contains("site-packages"))
            .filter_map(|it| times.get(&*it).copied())
            .next();
        let composer = last_receipt
            .filter(|_| path.ends_with(".php") && (path.contains("/composer/") || path.ends_with("/autoload.php")));
        listed.get(path).copied().or(manifest).or(composer)
    };
    let patches: BTreeSet<&str> = changes
        .iter()
        .filter(|change| matches!(kinds::extension(&change.path), "patch" | "diff"))
        .map(Change::text)
        .collect();
    let is_edit = |file: &&&File| {
        let is_code = matches!(kinds::extension(&file.path), "js" | "mjs" | "cjs" | "ts" | "py" | "php" | "go");
        // Tools keep what they generate in folders such as `.prisma`; pnpm keeps the packages themselves in `.pnpm`.
        let is_generated = file.path.rsplit_once("node_modules/").is_some_and(|(_, inside)| inside.starts_with('.'))
            || file.path.ends_with("/composer/autoload_classmap.php");
        let is_installed = installed_at(&file.path)
            .is_some_and(|at| file.written <= at.max(last_receipt.unwrap_or(at)) + INSTALL_SLACK);
        let is_patched = patches.iter().any(|patch| patch.contains(kinds::name(&file.path)));
        is_code
            && worked.contains(&file.written)
            && !(is_generated || is_installed || is_patched || is_built(root, &file.path, &[]))
    };
    let message =
        "this file of a dependency was edited, and an install will undo that; undo it, and mend the project's own code";
    written.iter().filter(is_edit).take(MOST_NAMED).map(|file| finding(&file.path, message)).collect()
}

//! The scripts of `package.json` and `composer.json` that a command comes to.

use super::place::Place;
use crate::kinds;
use crate::shell::line::{operands, option};
use crate::shell::scripts;
use crate::shell::tools::SCRIPT_RUNNERS;

const FOLDER_FLAGS: [&str; 7] = ["--prefix", "--cwd", "--dir", "-C", "--working-dir", "--workspace", "-d"];

pub struct Scripts {
    pub manifest: String,
    /// Where the lines run.
    pub place: Place,
    pub lines: Vec<String>,
}

/// `None` if the program is no runner of scripts, or there is no such script.
pub fn called(
    program: &str,
    arguments: &[String],
    place: &Place,
    read: &dyn Fn(&str) -> Option<String>,
) -> Option<Scripts> {
    let own = arguments.split(|word| word == "--").next()?;
    let flags = [&FOLDER_FLAGS[..], if program == "npm" { &["-w"] } else { &[] }].concat();
    let mut names = operands(own, &flags).map(String::as_str).filter(|word| !matches!(*word, "run" | "run-script"));
    let wanted: Vec<&str> = match program {
        // These are npm's own commands, whatever scripts there are.
        "npm" if own.first().is_some_and(|word| word == "ci" || word == "install") => return None,
        "npm" | "pnpm" | "yarn" | "bun" | "composer" | "composer.phar" => {
            vec![names.next().map(|name| if name == "t" { "test" } else { name })?]
        }
        "node" => vec![option(own, &["--run"])?],
        "concurrently" => names.filter_map(|name| Some(name.split_once(':')?.1)).collect(),
        _ if SCRIPT_RUNNERS.contains(&program) => names.collect(),
        _ => return None,
    };
    let is_composer = program.starts_with("composer");
    let place = option(own, &flags).map_or(place.clone(), |folder| place.after_cd(folder));
    let (manifest, text) = place.open_nearest(if is_composer { "composer.json" } else { "package.json" }, read)?;
    // Where a script comes in the run, if it does.
    let turn = |script: &str| {
        let hooked = |prefix| script.strip_prefix(prefix).filter(|_| !is_composer);
        wanted.iter().enumerate().find_map(|(at, &name)| match name.split_once('*') {
            Some((start, _)) => script.starts_with(start).then_some((at, 1)),
            None => Some((at, [hooked("pre"), Some(script), hooked("post")].iter().position(|it| *it == Some(name))?)),
        })
    };
    let mut steps = scripts::steps(&manifest, &text, None);
    steps.retain(|step| turn(&step.owner).is_some());
    steps.sort_by_key(|step| turn(&step.owner));
    let lines: Vec<String> = steps.into_iter().map(|step| as_shell(step.text)).collect();
    (!lines.is_empty()).then(|| Scripts { place: Place::at(kinds::folder(&manifest)), manifest, lines })
}

/// In composer, `@php` and `@composer` are those programs, and any other `@name` is a script.
fn as_shell(line: String) -> String {
    match line.strip_prefix('@') {
        Some(rest) if rest.starts_with("php ") || rest.starts_with("composer ") => rest.to_owned(),
        Some(script) => format!("composer run {script}"),
        None => line,
    }
}

//! The test and check commands among some lines of shell, and whether their failure counts.

use std::collections::HashMap;

use crate::change::Change;
use crate::report::quoted;
use crate::shell::line::{self, Command};
use crate::shell::step::Step;
use crate::shell::tools::{self, Class};

/// How many commands one is compared with, which keeps a generated file of thousands cheap.
pub const MAX_CANDIDATES: usize = 50;
/// Tools, and the variable from which each takes more flags.
const FLAG_VARIABLES: [(&str, &str); 4] = [
    ("pytest", "PYTEST_ADDOPTS"),
    ("go test", "GOFLAGS"),
    ("cargo clippy", "RUSTFLAGS"),
    ("node --test", "NODE_OPTIONS"),
];

pub struct Check<'a> {
    pub change: &'a Change,
    pub owner: String,
    pub line: u32,
    pub tool: String,
    pub class: Class,
    pub arguments: Vec<String>,
    /// Its program and arguments, without wrappers.
    pub command: Vec<String>,
    /// The folder that it is told to run in, if any, as written.
    pub folder: Option<String>,
    /// What keeps its failure from counting.
    pub discarded_by: Option<String>,
}

pub fn checks<'a>(change: &'a Change, steps: &[Step], text: &str) -> Vec<Check<'a>> {
    let from_environment = |variable: &'static str| {
        text.lines().filter_map(move |line| line.split_once(variable)).take(5).flat_map(|(_, rest)| {
            let words = line::commands(rest.trim_start_matches([':', '?', '+', '=', ' ']))
                .into_iter()
                .flat_map(|command| command.words)
                // What follows a value on its line may be the command itself.
                .take(if rest.starts_with('=') { 1 } else { usize::MAX });
            words
                .flat_map(|word| word.split(' ').map(str::to_owned).collect::<Vec<_>>())
                .filter(|word| word.starts_with('-'))
        })
    };
    let extras: HashMap<&str, Vec<String>> = FLAG_VARIABLES
        .iter()
        .filter(|_| !steps.is_empty())
        .map(|&(tool, variable)| (tool, from_environment(variable).take(50).collect()))
        .collect();
    let mut checks = Vec::new();
    for step in steps.iter().filter(|step| !step.is_disabled) {
        let commands = line::commands(&step.text);
        let mut folder = step.folder.clone();
        for (index, command) in reached(&commands) {
            let (program, arguments) = command.program();
            if program == "cd" {
                folder = arguments.first().cloned();
            }
            let folder =
                line::option(arguments, &["-C", "--prefix", "--cwd", "--dir"]).map(str::to_owned).or(folder.clone());
            for (tool, class, arguments) in tools::run_by(program, arguments) {
                let arguments = [arguments, extras.get(tool.as_str()).map_or(&[], Vec::as_slice)].concat();
                let discarded_by = discarding(&commands[index..], step).or(step.lenient.map(str::to_owned));
                checks.push(Check {
                    change,
                    owner: step.owner.clone(),
                    line: step.line,
                    tool,
                    class,
                    arguments,
                    command: words(command),
                    folder: folder.clone(),
                    discarded_by,
                });
            }
        }
    }
    checks
}

/// The commands of these steps whose failure counts, each as its program and arguments.
pub fn heeded(steps: &[Step]) -> Vec<Vec<String>> {
    let of_step = |step: &Step| {
        let commands = line::commands(&step.text);
        let heeded = reached(&commands).filter(|&(index, _)| discarding(&commands[index..], step).is_none());
        heeded.map(|(_, command)| words(command)).collect::<Vec<_>>()
    };
    steps
        .iter()
        .filter(|step| !step.is_disabled && step.lenient.is_none())
        .take(MAX_CANDIDATES)
        .flat_map(of_step)
        .collect()
}

fn words(command: &Command) -> Vec<String> {
    let (program, arguments) = command.program();
    [&[program.to_owned()], arguments].concat()
}

/// The commands of a line, up to one that keeps the rest from running.
fn reached(commands: &[Command]) -> impl Iterator<Item = (usize, &Command)> {
    let ends_the_line = |&(index, command): &(usize, &Command)| match command.program().0 {
        "exit" => command.then != "||" && index == 0,
        "true" | ":" | "echo" => command.then == "||",
        _ => false,
    };
    commands.iter().enumerate().take(MAX_CANDIDATES).take_while(move |command| !ends_the_line(command))
}

/// What follows the first command on its line and turns its failure into success.
fn discarding(commands: &[Command], step: &Step) -> Option<String> {
    let fails = |command: &Command| match command.program() {
        ("exit" | "return", arguments) => arguments.first().is_none_or(|status| status != "0"),
        ("true" | ":" | "echo" | "printf" | "cat" | "}" | "fi" | "", _) => {
            command.words.iter().any(|word| word.contains('=') && word.len() < 30 && !word.contains(' '))
        }
        _ => true,
    };
    let heeds_status = |rest: &[Command]| {
        rest.iter().flat_map(|command| &command.words).any(|word| word.contains("$?") || word.contains("PIPESTATUS"))
    };
    if commands.first()?.words.first()? == "!" {
        return Some("`!`".to_owned());
    }
    let at = commands.iter().position(|command| command.then != "&&" && !(command.then == "|" && step.has_pipefail))?;
    let rest = &commands[at + 1..];
    let is_discarded = match commands[at].then {
        "||" => !rest.iter().any(fails),
        "|" => at == 0 && !heeds_status(rest),
        ";" => !rest.is_empty() && !heeds_status(rest) && !rest.iter().any(fails) && !step.text.contains("set -e"),
        "&" => !step.text.contains("wait"),
        _ => false,
    };
    let next = rest.first().map_or("", |next| next.program().0);
    is_discarded.then(|| quoted(format!("{} {next}", commands[at].then).trim_end()))
}

//! Follows a command from program to program.

use std::collections::{BTreeSet, HashMap};

use super::place::Place;
use super::role::{self, Role};
use super::targets::Makefile;
use super::{packages, setup};
use crate::kinds;
use crate::shell::line::{self, Command, operands, option};
use crate::shell::step::logical_lines;
use crate::shell::{scripts, tools};

/// How many scripts deep a command is followed, and through how many in all.
const MAX_DEPTH: usize = 32;
const MAX_SCRIPTS: usize = 2000;
const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "ksh", "source", "."];
const INTERPRETERS: [&str; 10] = ["python", "pypy", "node", "tsx", "ts-node", "deno", "bun", "php", "ruby", "perl"];
/// Flags of those whose value is not the script.
const VALUED_FLAGS: [&str; 12] =
    ["-o", "-eo", "-euo", "-euxo", "-W", "-X", "-I", "-r", "--require", "--import", "--loader", "--env-file"];
/// Flags of this project's own gates that name a file to judge by.
const JUDGING_FLAGS: [&str; 2] = ["--rules", "--baseline"];

pub struct Walk<'r> {
    pub files: Vec<(String, Role)>,
    pub tools: BTreeSet<String>,
    read: &'r dyn Fn(&str) -> Option<String>,
    /// Each text that was followed, and whether it judges.
    followed: HashMap<(String, Place), bool>,
    depth: usize,
}

/// Each step returns whether it came to something that judges.
impl<'r> Walk<'r> {
    pub fn through(command: &str, folder: &str, read: &'r dyn Fn(&str) -> Option<String>) -> Walk<'r> {
        let mut walk = Walk { files: Vec::new(), tools: BTreeSet::new(), read, followed: HashMap::new(), depth: 0 };
        walk.text(command, &Place::at(folder));
        walk
    }

    /// Lines that one shell runs.
    fn text(&mut self, text: &str, place: &Place) -> bool {
        let key = (text.to_owned(), place.clone());
        if let Some(&judges) = self.followed.get(&key) {
            return judges;
        }
        if self.depth >= MAX_DEPTH || self.followed.len() >= MAX_SCRIPTS {
            return false;
        }
        self.followed.insert(key.clone(), false);
        self.depth += 1;
        let (mut place, mut outer, mut judges) = (place.clone(), Vec::new(), false);
        for command in logical_lines((1..).zip(text.lines())).iter().flat_map(|(_, text)| line::commands(text)) {
            outer.extend(std::iter::repeat_n(place.clone(), command.opens));
            match command.program() {
                ("cd", arguments) => {
                    place = operands(arguments, &[]).next().map_or(place.clone(), |to| place.after_cd(to))
                }
                ("pushd", [to, ..]) => {
                    outer.push(place.clone());
                    place = place.after_cd(to);
                }
                ("popd", _) => place = outer.pop().unwrap_or(place),
                _ => judges |= self.command(&command, &place),
            }
            place = outer.drain(outer.len().saturating_sub(command.closes)..).next().unwrap_or(place);
        }
        self.depth -= 1;
        self.followed.insert(key, judges);
        judges
    }

    /// Lines that each have a shell of their own.
    fn lines<S: AsRef<str>>(&mut self, lines: impl IntoIterator<Item = S>, place: &Place) -> bool {
        lines.into_iter().filter(|text| self.text(text.as_ref(), place)).count() > 0
    }

    fn command(&mut self, command: &Command, place: &Place) -> bool {
        let (wrappers, _) = command.unwrapped();
        let place = &option(wrappers, &["-C", "--chdir", "--directory"]).map_or(place.clone(), |to| place.after_cd(to));
        let mut judges = self.lines(command.words.iter().filter_map(|word| substituted(word)), place);
        judges |= self.program(command, place);
        let named = JUDGING_FLAGS.iter().filter_map(|flag| option(&command.words, &[flag]));
        for (path, _) in named.filter_map(|word| place.open(word, self.read)) {
            self.note(&path, Role::Judge);
            judges = true;
        }
        judges
    }

    fn program(&mut self, command: &Command, place: &Place) -> bool {
        let ((wrappers, words), (program, arguments)) = (command.unwrapped(), command.program());
        let Some(word) = words.first() else { return false };
        let mut judges = self.note_tools(command, place);
        if let Some(scripts) = packages::called(program, arguments, place, self.read) {
            self.note(&scripts.manifest, Role::Build);
            return self.lines(&scripts.lines, &scripts.place) | judges;
        }
        let mut operands = operands(arguments, &VALUED_FLAGS).filter(|word| *word != "run");
        judges |= match program {
            "make" | "gmake" | "just" => self.make(program, arguments, place),
            "eval" => self.text(&arguments.join(" "), place),
            "concurrently" => self.lines(operands, place),
            _ if SHELLS.contains(&program) => match operands.next() {
                Some(_) if has_switch(arguments, 'n') => false,
                Some(text) if has_switch(arguments, 'c') => self.text(text, place),
                script => script.is_some_and(|script| self.script(script, Launch::Shell, place)),
            },
            _ if is_interpreter(program) => {
                !judges && operands.next().is_some_and(|script| self.script(script, Launch::Interpreter, place))
            }
            _ if wrappers.last().is_some_and(|flag| flag == "-m") => {
                let files = [".py", "/__main__.py"].map(|end| word.replace('.', "/") + end);
                files.iter().any(|file| self.script(file, Launch::Interpreter, place))
            }
            _ => {
                let is_interpreted = wrappers.iter().any(|word| is_interpreter(kinds::name(word)))
                    || (wrappers.iter().any(|word| word == "run") && word.ends_with(".py"));
                let launch = if is_interpreted { Launch::Interpreter } else { Launch::Direct };
                self.script(word, launch, place) | (!judges && self.handed_on(arguments, place))
            }
        };
        judges
    }

    /// A program that we do not know may run what follows its `--`, as `rebank -- ./check.sh` does.
    fn handed_on(&mut self, arguments: &[String], place: &Place) -> bool {
        let Some(at) = arguments.iter().position(|word| word == "--") else { return false };
        self.text(&common::text::shell_words(&arguments[at + 1..]), place)
    }

    fn make(&mut self, program: &str, arguments: &[String], place: &Place) -> bool {
        let Some((makefile, goals)) = Makefile::called(program, arguments, place, self.read) else { return false };
        makefile.files.iter().for_each(|path| self.note(path, Role::Build));
        self.lines(makefile.recipes(goals), &makefile.place)
    }

    fn script(&mut self, word: &str, launch: Launch, place: &Place) -> bool {
        let Some((path, text)) = place.open(word, self.read) else { return false };
        let role = role::by_name(word, launch == Launch::Interpreter);
        if role == Role::Program && kinds::is_dependency(&path) {
            return false;
        }
        self.note(&path, role);
        let is_shell = match launch {
            Launch::Shell => true,
            Launch::Interpreter => false,
            // The shell itself runs a file that names no interpreter.
            Launch::Direct => scripts::is_shell(&text) || (!text.starts_with("#!") && !text.contains('\0')),
        };
        if is_shell && self.text(&text, &place.in_script(&path)) {
            self.note(&path, Role::Judge);
            return true;
        }
        role == Role::Judge
    }

    /// Returns whether the command runs a test runner or a checker.
    fn note_tools(&mut self, command: &Command, place: &Place) -> bool {
        let (program, arguments) = command.program();
        let known: Vec<String> = tools::run_by(program, arguments).into_iter().map(|(tool, ..)| tool).collect();
        let known: Vec<&str> = known.iter().map(String::as_str).filter(|tool| tools::is_known(tool)).collect();
        let measures = command.words.iter().any(|word| word == "coverage" || word.starts_with("--cov"));
        let settings = known.iter().flat_map(|tool| tools::settings_of(tool)).chain(measures.then_some(&"coverage"));
        self.tools.extend(known.iter().chain(settings).map(|&tool| tool.to_owned()));
        if known.is_empty() {
            return false;
        }
        setup::files(&command.words, &known, place, self.read).iter().for_each(|path| self.note(path, Role::Build));
        true
    }

    fn note(&mut self, path: &str, role: Role) {
        match self.files.iter_mut().find(|(known, _)| known == path) {
            Some((_, known)) => *known = role.max(*known),
            None => self.files.push((path.to_owned(), role)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Launch {
    Direct,
    Shell,
    Interpreter,
}

/// Also with its version, as in `python3.12`, and as a variable such as `$PYTHON`.
fn is_interpreter(program: &str) -> bool {
    let name = program.trim_matches(|c: char| !c.is_ascii_alphabetic());
    INTERPRETERS.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether a shell's own flags, which come first, hold this letter.
fn has_switch(arguments: &[String], letter: char) -> bool {
    let flags = arguments.iter().take_while(|word| word.starts_with('-') || *word == "pipefail");
    flags.filter(|word| word.starts_with('-') && !word.starts_with("--")).any(|word| word.contains(letter))
}

/// The command in a word such as `total=$(./check.sh)`.
fn substituted(word: &str) -> Option<&str> {
    let modern = || Some(word.split_once("$(")?.1.rsplit_once(')')?.0);
    modern().or(word.split('`').nth(1))
}

//! The programs that a command comes to, in their order, and what the failure of each does to the rest.

use std::ops::Range;

use super::packages;
use super::place::Place;
use super::targets::Makefile;
use crate::shell::line::{self, Command, operands};
use crate::shell::step::logical_lines;
use crate::shell::{scripts, tools};

const MAX_DEPTH: usize = 16;
const MAX_COMMANDS: usize = 2000;
const SHELLS: [&str; 5] = ["sh", "bash", "zsh", "dash", "ksh"];
/// Words of the shell itself, and programs that only print, filter or tidy up.
const JUDGING_NOTHING: &str = "cd pushd popd set export unset local readonly declare shift trap umask source . exit \
    return true false : [ [[ test for done fi case esac } function break continue wait read echo printf ls pwd cat tee \
    head tail sed awk sort uniq cut tr wc date sleep mkdir rm cp mv ln touch chmod brief delta";

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Step {
    /// From the program's name on.
    pub words: Vec<String>,
    /// The test runner or checker that it is, if it is a known one.
    pub tool: Option<String>,
    /// By its tool, or else by its words.
    pub runs_tests: bool,
    /// The steps that do not run if it fails.
    pub guards: Range<usize>,
    /// Whether its failure may make the command fail.
    pub is_heeded: bool,
}

/// A script with no step that could judge is one step, since it must be judging by itself.
pub fn steps(command: &str, folder: &str, read: &dyn Fn(&str) -> Option<String>) -> Vec<Step> {
    let mut reader = Reader { steps: Vec::new(), read, depth: 0, commands: 0 };
    for at in reader.text(command, &Place::at(folder), false) {
        reader.steps[at].is_heeded = true;
    }
    reader.steps
}

/// The commands of `a && b && c`, each as it is written and as its words. `None` for any other shape of line.
pub fn chained(command: &str) -> Option<Vec<(&str, Vec<String>)>> {
    let whole = line::commands(command);
    let pieces: Vec<&str> = command.split("&&").map(str::trim).collect();
    let is_plain = |(piece, within): (&&str, &Command)| {
        let is_itself = matches!(&line::commands(piece)[..], [alone] if alone.words == within.words);
        is_itself && matches!(within.then, "&&" | "") && within.opens + within.closes == 0
    };
    let is_chain = !command.contains(['#', '\n']) && pieces.len() == whole.len();
    (is_chain && pieces.iter().zip(&whole).all(is_plain)).then(|| {
        pieces.into_iter().zip(whole).map(|(piece, command)| (piece, command.unwrapped().1.to_vec())).collect()
    })
}

/// The steps whose failure makes a part of the command fail.
type Failing = Vec<usize>;

struct Reader<'r> {
    steps: Vec<Step>,
    read: &'r dyn Fn(&str) -> Option<String>,
    depth: usize,
    commands: usize,
}

impl Reader<'_> {
    /// Lines that one shell runs. `stops` is whether `set -e` is in force.
    fn text(&mut self, text: &str, place: &Place, mut stops: bool) -> Failing {
        let commands = commands_in(text);
        let mut place = place.clone();
        // Those that end the shell, that are left of a `&&`, that gave the latest status, and whose status was kept.
        let (mut fatal, mut chain, mut latest, mut kept) = (vec![], vec![], vec![], vec![]);
        let mut before = ";";
        for (at, command) in commands.iter().enumerate() {
            let (program, arguments) = command.program();
            let is_last = at + 1 == commands.len();
            let opens_a_group = command.opens > 0 || command.words.first().is_some_and(|word| word == "{");
            if before == "||" && line::is_idle(program) && !opens_a_group {
                latest.clear();
            } else if before == "||" || command.words.iter().any(|word| word.contains("$?")) {
                kept.extend(&latest);
            }
            match (program, arguments) {
                ("cd", [to, ..]) => place = place.after_cd(to),
                ("set", [flags, ..]) if flags.starts_with('+') => stops &= !flags.contains('e'),
                ("set", _) => stops |= line::stops_on_error(&arguments.join(" ")),
                ("exit", [_]) if is_last && before == ";" => latest.clear(),
                ("exit", _) => fatal.extend(&latest),
                _ => {}
            }
            let first = self.steps.len();
            let failing = self.command(command, &place);
            self.guard(fatal.iter().chain(&chain), first);
            if self.steps.len() > first {
                latest = [&chain[..], &failing].concat();
            }
            let is_tested = command.words.first().is_some_and(|word| matches!(&**word, "if" | "elif" | "while" | "!"));
            match command.then {
                "&&" => chain.extend(failing),
                "|" => {}
                "||" | "&" => chain.clear(),
                _ => {
                    fatal.extend(failing.iter().filter(|_| stops && !is_tested));
                    kept.extend(failing.iter().filter(|_| is_tested));
                    chain.clear();
                }
            }
            before = if command.then.is_empty() { ";" } else { command.then };
        }
        distinct([fatal, latest, kept].concat())
    }

    fn command(&mut self, command: &Command, place: &Place) -> Failing {
        let (program, arguments) = command.program();
        self.commands += 1;
        let first = self.steps.len();
        let mut failing = Vec::new();
        if self.depth < MAX_DEPTH && self.commands < MAX_COMMANDS {
            self.depth += 1;
            failing = self.followed(command, place);
            self.depth -= 1;
        }
        let is_idle = program.is_empty() || JUDGING_NOTHING.split_whitespace().any(|word| word == program);
        if self.steps.len() > first || is_idle || self.steps.len() >= MAX_COMMANDS {
            return failing;
        }
        let known = tools::run_by(program, arguments).into_iter().find(|(tool, ..)| tools::is_known(tool));
        let words = command.unwrapped().1.to_vec();
        let class = known.as_ref().map(|&(_, class, _)| class).or_else(|| tools::class_by_name(&words.join(" ")));
        let (tool, runs_tests) = (known.map(|(tool, ..)| tool), class == Some(tools::Class::Tests));
        self.steps.push(Step { words, tool, runs_tests, ..Step::default() });
        vec![first]
    }

    /// Goes into the scripts or recipes that a command runs, if it runs any.
    fn followed(&mut self, command: &Command, place: &Place) -> Failing {
        let (program, arguments) = command.program();
        let (own, passed_on) =
            arguments.split_at(arguments.iter().position(|it| it == "--").unwrap_or(arguments.len()));
        let passed_on = common::text::shell_words(passed_on.iter().skip(1));
        if let Some(mut scripts) = packages::called(program, arguments, place, self.read) {
            scripts.lines.last_mut().into_iter().for_each(|line| line.extend([" ", &passed_on]));
            let goes_on = program == "concurrently" || own.iter().any(|it| it == "-c" || it == "--continue-on-error");
            return self.in_turn(scripts.lines.iter().map(|line| (line.as_str(), goes_on, false)), &scripts.place);
        }
        let is_shell = SHELLS.contains(&program);
        let stops = is_shell && line::stops_on_error(&arguments.join(" "));
        match operands(arguments, &["-o", "-eo", "-euo"]).next() {
            _ if matches!(program, "make" | "gmake" | "just") => self.make(command, place),
            _ if program.starts_with("rebank") => self.text(&passed_on, place, false),
            Some(text) if is_shell && arguments.iter().any(|it| it.starts_with('-') && it.ends_with('c')) => {
                self.text(text, place, stops)
            }
            Some(script) if is_shell => self.script(script, place, Some(stops)),
            _ => match command.unwrapped().1.first() {
                Some(word) => self.script(word, place, None),
                None => self.substituted(command, place),
            },
        }
    }

    /// `stops` is `None` if no shell was named, so that the file must name one.
    fn script(&mut self, word: &str, place: &Place, stops: Option<bool>) -> Failing {
        let is_shell = |(path, text): &(String, String)| {
            !crate::kinds::is_dependency(path) && (stops.is_some() || scripts::is_shell(text) || path.ends_with(".sh"))
        };
        let Some((path, text)) = place.open(word, self.read).filter(is_shell) else { return Vec::new() };
        let own_flags = text.lines().next().filter(|first| first.starts_with("#!")).unwrap_or_default();
        self.text(&text, &place.in_script(&path), stops.unwrap_or_else(|| line::stops_on_error(own_flags)))
    }

    /// The command of `output=$(mypy src)`.
    fn substituted(&mut self, command: &Command, place: &Place) -> Failing {
        let inner = command.words.iter().find_map(|word| word.split_once("$(")?.1.strip_suffix(')'));
        inner.filter(|it| !it.starts_with('(')).map(|text| self.text(text, place, false)).unwrap_or_default()
    }

    fn make(&mut self, command: &Command, place: &Place) -> Failing {
        let (program, arguments) = command.program();
        let Some((makefile, goals)) = Makefile::called(program, arguments, place, self.read) else { return Vec::new() };
        let has = |flags: [&str; 2]| arguments.iter().any(|word| flags.contains(&word.as_str()));
        let (ignores, keeps_going) = (has(["-i", "--ignore-errors"]), has(["-k", "--keep-going"]));
        let recipes = makefile.in_order(goals);
        let lines = recipes.iter().map(|it| (it.text.as_str(), keeps_going && it.is_fresh, ignores || it.is_lenient));
        self.in_turn(lines, &makefile.place)
    }

    /// Lines that each have a shell of their own: the text, whether it runs whatever came before, and whether its
    /// failure is ignored.
    fn in_turn<'l>(&mut self, lines: impl Iterator<Item = (&'l str, bool, bool)>, place: &Place) -> Failing {
        let (mut all, mut from) = (Vec::new(), 0);
        for (text, runs_anyway, is_ignored) in lines {
            from = if runs_anyway { all.len() } else { from };
            let first = self.steps.len();
            let failing = self.text(text, place, false);
            self.guard(all[from..].iter(), first);
            all.extend(failing.into_iter().filter(|_| !is_ignored));
        }
        all
    }

    /// The steps from `first` on run only if these pass.
    fn guard<'g>(&mut self, guards: impl Iterator<Item = &'g usize>, first: usize) {
        let end = self.steps.len();
        for &at in guards.take_while(|_| first < end) {
            let guarded = &mut self.steps[at].guards;
            *guarded = if Range::is_empty(guarded) { first..end } else { guarded.start..end };
        }
    }
}

/// Without the text of here-documents.
fn commands_in(text: &str) -> Vec<Command> {
    let (mut commands, mut until) = (Vec::new(), None::<String>);
    for (_, text) in logical_lines((1..).zip(text.lines())) {
        if until.is_some() {
            until.take_if(|end| *end == text.trim());
        } else if commands.len() < MAX_COMMANDS {
            let mark =
                text.split_once("<<").and_then(|(_, rest)| rest.trim_start_matches('-').split_whitespace().next());
            let mark = mark.map(|mark| mark.trim_matches(['\'', '"']));
            until = mark.filter(|mark| mark.starts_with(char::is_alphabetic)).map(str::to_owned);
            commands.extend(line::commands(&text));
        }
    }
    commands
}

fn distinct(mut steps: Failing) -> Failing {
    steps.sort_unstable();
    steps.dedup();
    steps
}

//! Dangerous commands on added lines: in a script, and in code that hands them to a shell or a database. In a
//! document, a comment or any other string they are only words.

use std::collections::HashSet;

use crate::change::Change;
use crate::report::Report;
use crate::shell::line::{Command, commands};
use crate::shell::scripts;
use crate::source::{self, Language, Source};
use crate::{code, kinds};

/// Only a file that holds one of these is read.
const TRIGGERS: [&str; 13] =
    ["rm", "emove", "push", "DROP", "drop", "Drop", "curl", "wget", "777", "a+rwx", "eval", "exec(", "-delete"];
const RUNNERS: [&str; 30] = [
    "system",
    "popen",
    "Popen",
    "run",
    "call",
    "check_call",
    "check_output",
    "getoutput",
    "exec",
    "execSync",
    "execFile",
    "execFileSync",
    "execa",
    "spawn",
    "spawnSync",
    "shell_exec",
    "passthru",
    "proc_open",
    "Command",
    "CommandContext",
    "execute",
    "executescript",
    "query",
    "Exec",
    "ExecContext",
    "Query",
    "raw",
    "statement",
    "batch_execute",
    "text",
];
const REMOVERS: [&str; 8] =
    ["rmtree", "rm", "rmSync", "rmdirSync", "rimraf", "removeSync", "RemoveAll", "remove_dir_all"];

pub fn check(change: &Change, source: Option<&Source>, report: &mut Report) {
    let (path, text) = (&change.path, change.text());
    if kinds::is_prose(path)
        || kinds::is_sample(path)
        || !TRIGGERS.iter().any(|word| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some())
    {
        return;
    }
    let found: Vec<(u32, &str)> = match source {
        Some(source) => source
            .all()
            .flat_map(|at| in_code(source, at).into_iter().map(move |code| (source.line(at), code)))
            .collect(),
        None if kinds::extension(path) == "sql" => (1..)
            .zip(text.lines())
            .filter_map(|(number, line)| Some((number, in_sql(line.split("--").next()?)?)))
            .collect(),
        None => {
            let steps = scripts::steps(path, text, None).into_iter();
            steps.flat_map(|step| in_shell(&step.text, 0).into_iter().map(move |code| (step.line, code))).collect()
        }
    };
    if found.is_empty() {
        return;
    }
    // A command may go on for a few lines, and any of them may be the new one.
    let added: HashSet<u32> = change.added_lines().into_iter().map(|(number, _)| number).collect();
    let goes_on: HashSet<u32> = (1..)
        .zip(text.lines())
        .filter(|(_, line)| line.ends_with(['\\', '(', '[', ',']))
        .map(|(number, _)| number)
        .collect();
    for (line, code) in found {
        let last = (line..line + 8).find(|number| !goes_on.contains(number)).unwrap_or(line);
        if (line..=last).any(|number| added.contains(&number)) {
            report.add(code, change, line, message(code));
        }
    }
}

fn message(code: &str) -> &'static str {
    match code {
        code::DESTRUCTIVE_DELETE => "this deletes the root or the home folder; remove it",
        code::FORCED_PUSH => "a forced push can destroy others' commits; remove it",
        code::DATABASE_DROPPED => "this drops a database; remove it",
        code::TABLE_DROPPED => "this drops a table; make sure that its data is not needed",
        code::DOWNLOAD_TO_SHELL => "a download is run unseen; save it and check its digest first",
        code::WORLD_WRITABLE => "this lets anyone write to the file; give only the rights that are needed",
        _ => "a variable is run as code; make sure that no outside text can reach it",
    }
}

fn in_sql(text: &str) -> Option<&'static str> {
    let drops = |statement: &str| {
        let mut words = statement.split_whitespace();
        words.next().filter(|word| word.eq_ignore_ascii_case("drop"))?;
        match words.next()?.to_ascii_lowercase().as_str() {
            "database" => Some(code::DATABASE_DROPPED),
            "table" => Some(code::TABLE_DROPPED),
            _ => None,
        }
    };
    text.split(';').filter_map(drops).min()
}

fn in_shell(line: &str, depth: usize) -> Vec<&'static str> {
    let commands = commands(line);
    let mut found = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        let (program, arguments) = command.program();
        let has = |wanted: &[&str]| arguments.iter().any(|argument| wanted.contains(&argument.as_str()));
        let has_letter = |letters: &[char]| {
            arguments
                .iter()
                .any(|argument| argument.starts_with('-') && !argument.starts_with("--") && argument.contains(letters))
        };
        let is_shell = |command: &Command| matches!(command.program().0, "sh" | "bash" | "zsh" | "dash");
        let downloads =
            |text: &String| ["$(curl", "$(wget", "<(curl", "<(wget"].iter().any(|start| text.starts_with(start));
        found.extend(match program {
            "rm" if (has_letter(&['r', 'R']) || has(&["--recursive"]))
                && arguments.iter().any(|path| is_root_or_home(path)) =>
            {
                Some(code::DESTRUCTIVE_DELETE)
            }
            "find" if has(&["-delete"]) && arguments.len() == 2 && is_root_or_home(&arguments[0]) => {
                Some(code::DESTRUCTIVE_DELETE)
            }
            "git"
                if has(&["push"])
                    && !has(&["stash"])
                    && (has_letter(&['f'])
                        || has(&["--mirror"])
                        || arguments.iter().any(|word| word.starts_with("--force") || word.starts_with('+'))) =>
            {
                Some(code::FORCED_PUSH)
            }
            "dropdb" => Some(code::DATABASE_DROPPED),
            "chmod" if has(&["777", "0777", "a+rwx", "ugo+rwx"]) => Some(code::WORLD_WRITABLE),
            "curl" | "wget" if command.then == "|" && commands.get(index + 1).is_some_and(is_shell) => {
                Some(code::DOWNLOAD_TO_SHELL)
            }
            _ if (is_shell(command) || program == "eval") && arguments.iter().any(downloads) => {
                Some(code::DOWNLOAD_TO_SHELL)
            }
            "eval" if arguments.first().is_some_and(|word| word.starts_with('$') && !word.starts_with("$(")) => {
                Some(code::EVAL_OF_VARIABLE)
            }
            "psql" | "mysql" | "mariadb" | "sqlite3" | "sqlcmd" => {
                arguments.iter().find_map(|argument| in_sql(argument))
            }
            "echo" | "printf"
                if command.then == "|"
                    && commands.get(index + 1).is_some_and(|next| next.program().0.contains("sql")) =>
            {
                in_sql(&arguments.join(" "))
            }
            "DROP" | "drop" => in_sql(&command.words.join(" ")),
            _ => None,
        });
        if depth == 0 && (is_shell(command) || program == "ssh") {
            found.extend(
                arguments.iter().filter(|argument| argument.contains(' ')).flat_map(|script| in_shell(script, 1)),
            );
        }
    }
    found
}

fn is_root_or_home(path: &str) -> bool {
    let bare = path.trim_end_matches(['/', '*', '.']);
    (bare.is_empty() && path.starts_with('/'))
        || matches!(bare, "~" | "$HOME" | "${HOME}" | "$$HOME" | "$(HOME)" | "${HOME:?}" | "/home" | "/root" | "/Users")
}

fn in_code(source: &Source, at: usize) -> Vec<&'static str> {
    let name = source.at(at);
    let strings = |range: std::ops::Range<usize>| -> Vec<&str> {
        source.texts(range).take(60).filter(|text| source::is_string(text)).map(source::unquoted).collect()
    };
    let in_strings = |strings: Vec<&str>| {
        let mut found: Vec<&str> =
            strings.iter().flat_map(|text| text.lines()).flat_map(|line| in_shell(line, 0)).collect();
        found.extend(in_shell(&strings.join(" "), 0).into_iter().chain(strings.iter().find_map(|text| in_sql(text))));
        found
    };
    if source.at(at + 1) == "=" {
        let is_command = ["cmd", "command", "sql", "query"]
            .iter()
            .any(|word| name.trim_start_matches('$').eq_ignore_ascii_case(word));
        return if is_command && source::is_string(source.at(at + 2)) {
            in_strings(strings(at + 2..at + 3))
        } else {
            Vec::new()
        };
    }
    let Some(arguments) = source.call(at).map(|open| source.inside(open)) else { return Vec::new() };
    let first = source.at(arguments.start);
    let code = match name {
        "new" if source.owner(at) == "Command" => return in_strings(strings(at..source.statement_end(at))),
        "eval" | "exec"
            if source.owner(at).is_empty()
                && source::is_word(first)
                && (name == "eval" || source.language == Language::Python)
                && source.language != Language::Rust
                && source.language != Language::Go =>
        {
            code::EVAL_OF_VARIABLE
        }
        _ if RUNNERS.contains(&name) => return in_strings(strings(arguments)),
        _ if REMOVERS.contains(&name) => {
            let target = source.split(arguments, &[","]).into_iter().next().unwrap_or_default();
            let is_home = source.has(target.clone(), &["home", "homedir", "home_dir", "HOME"])
                && source.texts(target.clone()).any(|text| text == "(" || text == "env")
                && !source.has(target.clone(), &["/", "+", "join", "joinpath"]);
            let names_it = match strings(target.clone())[..] {
                [] => is_home,
                [path] => {
                    (is_root_or_home(path) || path == "HOME") && !source.has(target, &["/", "+", "join", "joinpath"])
                }
                _ => false,
            };
            return names_it.then_some(code::DESTRUCTIVE_DELETE).into_iter().collect();
        }
        "dropDatabase" | "drop_database" => code::DATABASE_DROPPED,
        "chmod" | "chmodSync" | "Chmod" | "from_mode" if source.has(arguments.clone(), &["0o777", "0777"]) => {
            code::WORLD_WRITABLE
        }
        _ => return Vec::new(),
    };
    vec![code]
}

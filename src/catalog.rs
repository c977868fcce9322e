//! Every command and filter. `man` and `completions` describe them all, themselves too, so their specs are here.

use common::cli::{Flag, Spec, Tool};
use common::text;

pub const PROGRAM: &str = "backpressure";

/// The programs that are also installed under their own names.
pub const FILTERS: &[Tool] = &[
    rebank::TOOL,
    rebank_js::TOOL,
    rebank_ts::TOOL,
    rebank_py::TOOL,
    rebank_php::TOOL,
    gate_md::TOOL,
    gate_git::TOOL,
    gate_tests::TOOL,
    gate_plan::TOOL,
    delta::TOOL,
    backoff::TOOL,
    brief::TOOL,
];

pub const ROOT: Spec = Spec {
    name: PROGRAM,
    summary: "a loop that is done only when the work is, and stops when it is stuck",
    usage: &["COMMAND [ARG...]", "COMMAND --help"],
    details: "Tells a fix-it loop (a coding agent, a script, a person) whether the work is done, whether it is\n\
        getting closer, and when to call a human.\n\n\
        Exits 0 on a pass, 1 on findings or to try again, 2 when it could not judge, and 3 when a human is needed.",
    flags: &[],
    examples: &["backpressure init", "backpressure run --gate 'make test' --prompt PROMPT.md --agent claude"],
};

pub const MAN: Spec = Spec {
    name: "backpressure man",
    summary: "print a man page, or install them all",
    usage: &["[TOPIC]", "--dir DIR"],
    details: "Prints the page of a command or a filter as roff; without TOPIC, the page of backpressure itself.",
    flags: &[&[Flag::option("dir", "DIR", "Write every page into this man1 folder")]],
    examples: &["backpressure man run | man -l -", "backpressure man --dir ~/.local/share/man/man1"],
};

pub const COMPLETIONS: Spec = Spec {
    name: "backpressure completions",
    summary: "print a shell's completions, or install them",
    usage: &["bash|zsh|fish [--dir DIR]"],
    details: "Prints one script that completes backpressure and all the filters. With --dir it writes a file for\n\
        each program instead, named as the shell expects when it loads them on demand.",
    flags: &[&[Flag::option("dir", "DIR", "Write a file for each program into this folder")]],
    examples: &[
        "eval \"$(backpressure completions bash)\"",
        "backpressure completions zsh --dir ~/.zfunc",
        "backpressure completions fish --dir ~/.config/fish/completions",
    ],
};

/// The commands that other crates carry out.
pub fn loop_commands() -> impl Iterator<Item = &'static Tool> {
    iterate::COMMANDS.iter().chain([&mcp::TOOL])
}

pub fn commands() -> impl Iterator<Item = &'static Spec> {
    loop_commands().map(|tool| tool.spec).chain([&MAN, &COMPLETIONS])
}

pub fn filters() -> impl Iterator<Item = &'static Spec> {
    FILTERS.iter().map(|tool| tool.spec)
}

/// The programs that this build installs. Without `delta`, its man page and completions are left to the git pager.
pub fn programs() -> impl Iterator<Item = &'static Spec> {
    let is_installed = |spec: &&Spec| cfg!(feature = "delta-bin") || spec.name != delta::TOOL.spec.name;
    [&ROOT].into_iter().chain(filters().filter(is_installed))
}

/// All that can follow `backpressure`.
pub fn subcommands() -> impl Iterator<Item = &'static Spec> {
    commands().chain(filters())
}

pub fn find(word: &str) -> Result<&'static Spec, String> {
    subcommands().find(|spec| word_of(spec) == word).ok_or_else(|| unknown(word))
}

pub fn unknown(word: &str) -> String {
    let nearest = text::nearest(word, subcommands().map(word_of)).unwrap_or_default();
    format!("unknown command '{word}'; did you mean '{nearest}'? See {PROGRAM} --help")
}

/// The word that calls it.
pub fn word_of(spec: &Spec) -> &'static str {
    spec.name.trim_start_matches("backpressure ")
}

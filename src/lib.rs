//! The `backpressure` command: the loop's commands, and every filter as `backpressure TOOL`.

mod completions;
mod files;
mod man;
mod overview;

use std::ffi::OsString;

use common::cli::{Spec, Tool, VERSION};
use common::output::{self, Output};
use common::{Exit, text};

const PROGRAM: &str = "backpressure";

/// The programs that are also installed under their own names.
pub const FILTERS: &[Tool] = &[
    rebank::TOOL,
    rebank_js::TOOL,
    rebank_ts::TOOL,
    rebank_py::TOOL,
    rebank_php::TOOL,
    gate_md::TOOL,
    gate_git::TOOL,
    delta::TOOL,
    backoff::TOOL,
    brief::TOOL,
];

/// The commands that exist only as `backpressure NAME`.
pub fn commands() -> impl Iterator<Item = &'static Tool> {
    iterate::COMMANDS.iter().chain([&mcp::TOOL, &man::TOOL, &completions::TOOL])
}

pub fn dispatch(mut arguments: impl Iterator<Item = OsString>) -> Exit {
    let first = arguments.next().map(|word| word.to_string_lossy().into_owned());
    let mut output = Output::new(PROGRAM);
    match first.as_deref() {
        Some("--version" | "-V") => output.text(&format!("{PROGRAM} {VERSION}")),
        Some("--help" | "-h" | "help") => {
            let topic = arguments.next().and_then(|name| find(&name.to_string_lossy()).ok());
            output.text(&topic.map_or_else(overview::help, |tool| tool.spec.help()));
        }
        Some(name) => match find(name) {
            Ok(tool) => return tool.call(arguments),
            Err(problem) => output.fail(&problem),
        },
        None => {
            output::say(overview::help().trim_end());
            return Exit::Trouble;
        }
    }
    output.finish()
}

/// The programs that this build installs. Without `delta`, its man page and completions are left to the git pager.
fn programs() -> impl Iterator<Item = &'static Spec> {
    let is_installed = |spec: &&Spec| cfg!(feature = "delta-bin") || spec.name != delta::TOOL.spec.name;
    [&overview::SPEC].into_iter().chain(FILTERS.iter().map(|tool| tool.spec).filter(is_installed))
}

/// All that can follow `backpressure`.
fn subcommands() -> impl Iterator<Item = &'static Tool> {
    commands().chain(FILTERS)
}

fn find(word: &str) -> Result<&'static Tool, String> {
    subcommands().find(|tool| word_of(tool.spec) == word).ok_or_else(|| {
        let nearest = text::nearest(word, subcommands().map(|tool| word_of(tool.spec))).unwrap_or_default();
        format!("unknown command '{word}'; did you mean '{nearest}'? See {PROGRAM} --help")
    })
}

/// The word that calls it.
fn word_of(spec: &Spec) -> &'static str {
    spec.name.trim_start_matches("backpressure ")
}

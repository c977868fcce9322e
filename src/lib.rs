//! The `backpressure` command: the loop's commands, and every filter as `backpressure TOOL`.

use std::ffi::OsString;

use common::cli::{Tool, VERSION};
use common::output::{self, Output};
use common::{Exit, text};

const PROGRAM: &str = "backpressure";
const SUMMARY: &str = "a loop that is done only when the work is, and stops when it is stuck";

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
    iterate::COMMANDS.iter()
}

pub fn dispatch(mut arguments: impl Iterator<Item = OsString>) -> Exit {
    let first = arguments.next().map(|word| word.to_string_lossy().into_owned());
    let find = |name: &str| commands().chain(FILTERS).find(|tool| word_of(tool) == name);
    let mut output = Output::new(PROGRAM);
    match first.as_deref() {
        Some("--version" | "-V") => output.text(&format!("{PROGRAM} {VERSION}")),
        Some("--help" | "-h" | "help") => {
            let topic = arguments.next().and_then(|name| find(&name.to_string_lossy()));
            output.text(&topic.map_or_else(help, |tool| tool.spec.help()));
        }
        Some(name) => match find(name) {
            Some(tool) => return tool.call(arguments),
            None => {
                let nearest = text::nearest(name, commands().chain(FILTERS).map(word_of)).unwrap_or_default();
                output.fail(&format!("unknown command '{name}'; did you mean '{nearest}'? See {PROGRAM} --help"));
            }
        },
        None => {
            output::say(help().trim_end());
            return Exit::Trouble;
        }
    }
    output.finish()
}

/// The word that calls it.
fn word_of(tool: &Tool) -> &'static str {
    tool.spec.name.trim_start_matches("backpressure ")
}

fn help() -> String {
    let line = |tool: &Tool| format!("  {:<12}{}\n", word_of(tool), tool.spec.summary);
    let (commands, filters): (String, String) = (commands().map(line).collect(), FILTERS.iter().map(line).collect());
    format!(
        "{PROGRAM} - {SUMMARY}\n\nUsage:\n  {PROGRAM} COMMAND [ARG...]\n  {PROGRAM} COMMAND --help\n\n\
        Commands:\n{commands}\nFilters, also programs of their own:\n{filters}\n\
        Examples:\n  {PROGRAM} init\n  {PROGRAM} run --gate 'make test' --prompt PROMPT.md -- claude -p\n"
    )
}

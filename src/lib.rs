//! The `backpressure` command: the loop's commands, and every filter as `backpressure TOOL`.

mod catalog;
mod completions;
mod files;
mod man;
mod overview;

use std::ffi::OsString;

use common::Exit;
use common::cli::{Spec, Tool, VERSION};
use common::output::{self, Output};

pub use catalog::FILTERS;
use catalog::{PROGRAM, word_of};

/// The commands that exist only as `backpressure NAME`.
pub fn commands() -> impl Iterator<Item = &'static Tool> {
    catalog::loop_commands().chain([&man::TOOL, &completions::TOOL])
}

pub fn dispatch(mut arguments: impl Iterator<Item = OsString>) -> Exit {
    let first = arguments.next().map(|word| word.to_string_lossy().into_owned());
    let mut output = Output::new(PROGRAM);
    match first.as_deref() {
        Some("--version" | "-V") => output.text(&format!("{PROGRAM} {VERSION}")),
        Some("--help" | "-h" | "help") => {
            let topic = arguments.next().and_then(|name| catalog::find(&name.to_string_lossy()).ok());
            output.text(&topic.map_or_else(overview::help, Spec::help));
        }
        Some(name) => match commands().chain(FILTERS).find(|tool| word_of(tool.spec) == name) {
            Some(tool) => return tool.call(arguments),
            None => output.fail(&catalog::unknown(name)),
        },
        None => {
            output::say(overview::help().trim_end());
            return Exit::Trouble;
        }
    }
    output.finish()
}

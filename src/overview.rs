//! What `backpressure` says of itself, above its commands.

use common::cli::{Spec, Tool};

use crate::{FILTERS, commands, word_of};

pub const SPEC: Spec = Spec {
    name: crate::PROGRAM,
    summary: "a loop that is done only when the work is, and stops when it is stuck",
    usage: &["COMMAND [ARG...]", "COMMAND --help"],
    details: "Tells a fix-it loop (a coding agent, a script, a person) whether the work is done, whether it is\n\
        getting closer, and when to call a human.\n\n\
        Exits 0 on a pass, 1 on findings or to try again, 2 when it could not judge, and 3 when a human is needed.",
    flags: &[],
    examples: &["backpressure init", "backpressure run --gate 'make test' --prompt PROMPT.md -- claude -p"],
};

/// The commands, under their headings.
pub fn groups() -> [(&'static str, Vec<&'static Tool>); 2] {
    [("Commands", commands().collect()), ("Filters, also programs of their own", FILTERS.iter().collect())]
}

pub fn help() -> String {
    let mut lists = String::new();
    for (heading, tools) in groups() {
        lists += &format!("\n{heading}:\n");
        lists.extend(tools.iter().map(|tool| format!("  {:<13}{}\n", word_of(tool.spec), tool.spec.summary)));
    }
    SPEC.help().replacen("\nFlags:\n", &format!("{lists}\nFlags:\n"), 1)
}

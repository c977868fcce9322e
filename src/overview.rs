//! What `backpressure` says of itself, above its commands.

use common::cli::Spec;

use crate::catalog::{ROOT, commands, filters, word_of};

/// The commands, under their headings.
pub fn groups() -> [(&'static str, Vec<&'static Spec>); 2] {
    [("Commands", commands().collect()), ("Filters, also programs of their own", filters().collect())]
}

pub fn help() -> String {
    let mut lists = String::new();
    for (heading, specs) in groups() {
        lists += &format!("\n{heading}:\n");
        lists.extend(specs.iter().map(|spec| format!("  {:<13}{}\n", word_of(spec), spec.summary)));
    }
    ROOT.help().replacen("\nFlags:\n", &format!("{lists}\nFlags:\n"), 1)
}

//! Holds all that we say of the programs to what they do: the docs, `--help`, the man pages and the completions.

mod completions;
mod flags;
mod help;
mod links;
mod pages;
mod transcripts;

use common::cli::Spec;

/// Each command, with the words that call it.
fn commands() -> Vec<(String, &'static Spec)> {
    let own = backpressure::commands().chain(backpressure::FILTERS).map(|tool| (tool.spec.name.to_owned(), tool.spec));
    let dispatched = backpressure::FILTERS.iter().map(|tool| (format!("backpressure {}", tool.spec.name), tool.spec));
    own.chain(dispatched).collect()
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

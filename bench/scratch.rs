//! Prints the seconds that a scratch copy of this repository's work tree takes, and then its switch to HEAD.

use std::path::Path;
use std::time::Instant;

use common::Exit;
use common::output::Output;
use tree::{Repo, Scratch};

fn main() -> Result<(), String> {
    let repo = Repo::open(Path::new("."))?;
    let (present, head) = (repo.look()?.tree, repo.tree_of("HEAD")?);
    let started = Instant::now();
    let mut copy = Scratch::new(&repo, &present).map_err(|error| error.to_string())?;
    let first = started.elapsed();
    copy.switch_to(&head).map_err(|error| error.to_string())?;
    let mut output = Output::new("scratch");
    output.text(&format!("{} {}", first.as_secs_f64(), (started.elapsed() - first).as_secs_f64()));
    output.finish_with(Exit::Pass);
    Ok(())
}

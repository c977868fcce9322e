//! `backpressure init`.

use common::cli::{Flag, Spec, Tool};
use common::{Exit, state};

use super::call::{Call, plainly};
use crate::config::{FILE_NAME, detect};
use crate::problem::Problem;

pub const INIT: Tool = Tool { spec: &SPEC, run: |args| plainly(args, init) };

const SPEC: Spec = Spec {
    name: "backpressure init",
    summary: "write backpressure.json from the project's own scripts and tools",
    usage: &["[--force]"],
    details: "Reads package.json, pyproject.toml, composer.json, Cargo.toml and go.mod in this folder, or failing\n\
        those the Makefile, and writes a rule for each checker that the project uses. It runs none of them.",
    flags: &[&[Flag::switch("force", "Replace a backpressure.json that is there")]],
    examples: &["backpressure init && backpressure check"],
};

fn init(call: &mut Call) -> Result<Exit, Problem> {
    call.args.refuse_operands()?;
    let file = call.here.join(FILE_NAME);
    if file.exists() && !call.args.has("force") {
        return Err(format!("{FILE_NAME} is already here; --force replaces it").into());
    }
    let rules = detect::rules(&call.here)?;
    if rules.is_empty() {
        let remedy = "write the file by hand, or give `run` and `check` a --gate CMD";
        return Err(format!("found no checks in {}; {remedy}", detect::MANIFESTS).into());
    }
    let config = serde_json::json!({ "rules": rules });
    state::write_atomically(&file, format!("{config:#}\n").as_bytes())
        .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    call.print(&format!("Wrote {FILE_NAME}:"));
    for rule in &rules {
        call.print(&format!("  {}: {}", rule.name, rule.command().map_or("", |check| &check.command)));
    }
    Ok(Exit::Pass)
}

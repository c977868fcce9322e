//! `backpressure init`.

use common::cli::{Flag, Spec, Tool};
use common::{Exit, state, text};

use super::call::{Call, plainly};
use crate::config::FILE_NAME;
use crate::config::detect::{self, Guess};
use crate::problem::Problem;

pub const INIT: Tool = Tool { spec: &SPEC, run: |args| plainly(args, init) };

const SPEC: Spec = Spec {
    name: "backpressure init",
    summary: "write backpressure.json from the project's own scripts and tools",
    usage: &["[--force]"],
    details: "Reads the manifests and the checkers' settings in this folder, or failing those the Makefile. It writes\n\
        a rule for each checker that the project has configured, and names what it left out. It runs none of them.\n\
        It takes a plan that has open tasks, and names the agents that are on PATH, and starts none.",
    flags: &[&[Flag::switch("force", "Replace a backpressure.json that is there")]],
    examples: &["backpressure init && backpressure check"],
};

fn init(call: &mut Call) -> Result<Exit, Problem> {
    call.args.refuse_operands()?;
    let file = call.here.join(FILE_NAME);
    if file.exists() && !call.args.has("force") {
        return Err(format!("{FILE_NAME} is already here; --force replaces it").into());
    }
    let Guess { rules, left_out } = detect::guess(&call.here)?;
    let left_out: String = left_out.iter().map(|line| format!("\n  {line}")).collect();
    let left_out = if left_out.is_empty() { left_out } else { format!("\nLeft out:{left_out}") };
    if rules.is_empty() {
        let remedy = "write the file by hand, or give `run` and `check` a --gate CMD";
        return Err(format!("found no checks in {}; {remedy}{left_out}", detect::MANIFESTS).into());
    }
    let (mut config, plans) = (serde_json::json!({ "rules": rules }), detect::plans::with_open_tasks(&call.here));
    if let Some((plan, _)) = plans.first() {
        config["plan"] = plan.as_str().into();
    }
    state::write_atomically(&file, format!("{config:#}\n").as_bytes())
        .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    call.print(&format!("Wrote {FILE_NAME}:"));
    for rule in &rules {
        call.print(&format!("  {}: {}", rule.name, rule.command().map_or("", |check| &check.command)));
    }
    for (at, (plan, open)) in plans.iter().enumerate() {
        let role = if at == 0 { "plan" } else { "another plan, for --plan" };
        call.print(&format!("  {role}: {plan}, with {}", text::plural(*open, "open task")));
    }
    left_out.lines().skip(1).for_each(|line| call.print(line));
    call.print(&agents_on_offer());
    Ok(Exit::Pass)
}

fn agents_on_offer() -> String {
    let names: Vec<&str> = agent::preset::installed().map(|preset| preset.name).collect();
    match names.first() {
        Some(first) => format!("Agents on PATH: {}. To begin: backpressure run --agent {first}", names.join(", ")),
        None => "No agent that we know is on PATH. Any command will do: backpressure run -- AGENT".to_owned(),
    }
}

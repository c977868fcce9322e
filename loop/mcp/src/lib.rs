//! The MCP server: JSON-RPC on stdio, in front of the same functions that the filters and the loop call.
//!
//! `rpc` reads and words messages, `protocol` knows MCP's revisions, `server` runs calls while it reads on, and `tools`
//! does the work. The caller is the party being checked, so `project` holds what it must not change.

mod budget;
mod calls;
mod lines;
mod project;
mod protocol;
mod rpc;
mod server;
mod tools;

use common::cli::{Args, Flag, Spec, Tool};
use common::{Exit, output, paths};

use project::Project;

pub const TOOL: Tool = Tool { spec: &SPEC, run };

const SPEC: Spec = Spec {
    name: server::PROGRAM,
    summary: "serve the checks and the loop to an agent over MCP",
    usage: &["[--root DIR] [--config FILE] [--allow-commands] [--budget BYTES]"],
    details: "Speaks the Model Context Protocol on stdin and stdout, until stdin ends. Its tools check syntax, turn\n\
        tool output into records, run the markdown and git gates, and drive the loop a step at a time.\n\n\
        backpressure.json is read once, when the server starts. The caller can add rules and lower limits, but not\n\
        the reverse; it cannot replace an open loop, and its paths must stay inside the project.",
    flags: &[&[
        Flag::option("root", "DIR", "Work as if started in this folder"),
        Flag::option("config", "FILE", "Read this in place of the nearest backpressure.json"),
        Flag::switch("allow-commands", "Run shell commands that the caller supplies"),
        Flag::option("budget", "BYTES", "The most JSON in one tool result (24000)"),
    ]],
    examples: &["backpressure mcp", "claude mcp add backpressure -- backpressure mcp"],
};

fn run(args: Result<Args, String>) -> Exit {
    match args.and_then(|args| settle(&args)) {
        Ok((project, budget)) => server::serve(&project, budget),
        Err(problem) => {
            // Stdout is the protocol's alone, and a client sees that the server has ended.
            output::warn(SPEC.name, &problem);
            Exit::Trouble
        }
    }
}

fn settle(args: &Args) -> Result<(Project, usize), String> {
    args.refuse_operands()?;
    let is_enough = |text: &str| text.parse().ok().filter(|bytes| *bytes >= budget::LEAST);
    let budget = args.parsed("budget", &format!("a number of bytes, {} or more", budget::LEAST), is_enough)?;
    let folder = args.path("root").unwrap_or_else(paths::current_dir);
    let real = folder.canonicalize().ok().filter(|real| real.is_dir());
    let folder = real.ok_or_else(|| format!("{} is not a folder", folder.display()))?;
    let project = Project::hold(&folder, args.path("config").as_deref(), args.has("allow-commands"));
    if let Err(problem) = project.rules() {
        output::warn(SPEC.name, &problem);
    }
    Ok((project, budget.unwrap_or(budget::DEFAULT)))
}

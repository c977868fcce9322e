//! `backpressure reply`.

use std::path::{Path, PathBuf};

use agent::{Circumstances, Listener};
use common::child::{Ending, Stream};
use common::cli::{Flag, Spec, Tool};
use common::{Exit, clock, input};
use serde_json::json;

use super::call::{Call, PROGRAM, plainly};
use crate::problem::Problem;
use crate::said;

pub const REPLY: Tool = Tool { spec: &SPEC, run: |args| plainly(args, reply) };

const SPEC: Spec = Spec {
    name: "backpressure reply",
    summary: "read any agent's output: its last message, promise, cost and trouble",
    usage: &["[--status N] [--stderr FILE] [--prompt FILE] [FILE]"],
    details: "Reads an agent's stdout from FILE or stdin, as `run` does, and prints one JSON object with the keys text,\n\
        promise, cost, tokens and trouble, each null where unknown. Trouble has a kind (outage, login, denied or\n\
        failed), a message, and resets, in seconds since 1970.\n\n\
        Plain text does not show that a call failed, so give the agent's exit status where you have it. Exits 0\n\
        whatever the agent said, and 2 if its output cannot be read.",
    flags: &[&[
        Flag::option("status", "N", "The agent's exit status (0)"),
        Flag::option("stderr", "FILE", "What it printed on stderr"),
        Flag::option("prompt", "FILE", "Its prompt, so that an echo of that is no promise"),
    ]],
    examples: &[
        "codex exec --json - < PROMPT.md | backpressure reply",
        "your-agent > out 2> err; backpressure reply --status $? --stderr err out",
    ],
};

fn reply(call: &mut Call) -> Result<Exit, Problem> {
    let args = &call.args;
    let stdout = match &args.paths()[..] {
        [] => PathBuf::from("-"),
        [file] => file.clone(),
        [_, extra, ..] => return Err(format!("unexpected argument '{}'", extra.display()).into()),
    };
    let ending = Ending::Exited(args.count::<u8>("status")?.unwrap_or_default().into());
    let prompt = args.path("prompt").map(|file| input::read_text(&file)).transpose()?.unwrap_or_default();
    let mut listener = Listener::default();
    listen(&mut listener, Stream::Stdout, &stdout)?;
    args.path("stderr").map(|file| listen(&mut listener, Stream::Stderr, &file)).transpose()?;

    let reply = listener.finish(&Circumstances { ending, prompt: &prompt, now: clock::now() });
    let declared = said::declared(&reply, &prompt);
    let trouble = reply.trouble.as_ref().map(|trouble| {
        json!({"kind": trouble.kind.name(), "message": trouble.message, "resets": trouble.resets.map(|reset| reset.at)})
    });
    call.output.json(&json!({
        "text": Some(&reply.text).filter(|text| !text.is_empty()),
        "promise": declared.way_out().or(declared.promises.last().map(String::as_str)),
        "cost": reply.usage.cost,
        "tokens": reply.usage.tokens,
        "trouble": trouble,
    }));
    Ok(Exit::Pass)
}

fn listen(listener: &mut Listener, stream: Stream, file: &Path) -> Result<(), String> {
    input::read_chunks(input::open(PROGRAM, file)?, |bytes, _| listener.feed(stream, bytes))
        .map_err(|error| input::cannot_read(file, &error))
}

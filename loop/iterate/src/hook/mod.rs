//! `backpressure hook`: the loop, from inside an agent's own hooks. To a host, a failing exit or a stray line either
//! lets the agent go in silence or blocks it for good, so whatever happens it gets one valid reply and exit 0.

mod edit;
mod host;
mod install;
mod message;
mod payload;
mod reason;
mod stop;
mod transcript;

use std::io::IsTerminal;
use std::panic::{UnwindSafe, catch_unwind};

use common::cli::{Args, Flag, Spec, Tool};
use common::output::{self, Output};
use common::{Exit, input};

use crate::problem::Problem;
use host::{Host, PROGRAM, Reply};
use payload::{Event, Payload};

pub const HOOK: Tool = Tool { spec: &SPEC, run };

const SPEC: Spec = Spec {
    name: "backpressure hook",
    summary: "drive the loop from inside an agent's own hooks",
    usage: &["< PAYLOAD", "install claude|codex|gemini|cursor [--undo]", "uninstall claude|codex|gemini|cursor"],
    details: "Reads one payload of Claude Code, Codex, Gemini CLI or Cursor, prints that host's reply, and exits 0.\n\
        When the agent stops, it validates the loop that `backpressure start` opened, and sends the agent back with\n\
        the errors until the work is done or a human is needed. After an edit, it checks the edited files' syntax.\n\n\
        The first conversation to stop claims the loop; `backpressure resume` frees it for another.\n\n\
        `install` adds the hook to the host's settings in this project, and leaves all else there as it was. It\n\
        exits 2 if it cannot.",
    flags: &[&[Flag::switch("undo", "With install: take the hook out again")]],
    examples: &[
        "backpressure hook install claude",
        "backpressure start --gate 'make test' --prompt PROMPT.md",
        "backpressure hook install claude --undo",
    ],
};

fn run(args: Result<Args, String>) -> Exit {
    // A usage error has lost the operands, and they say whether a person or a host is calling.
    if std::env::args_os().any(|word| word == "install" || word == "uninstall") {
        return install::run(args);
    }
    let usage = args.and_then(|args| {
        args.refuse_operands()?;
        if args.has("undo") { Err("--undo goes with `install HOST`".to_owned()) } else { Ok(()) }
    });
    let payload = match &usage {
        Err(problem) if std::io::stdin().is_terminal() => Err(problem.clone()),
        _ => read_payload(),
    };
    let host = payload.as_ref().map_or(Host::Claude, |payload| payload.host);
    let reply = whatever_happens(|| answer(&usage.and(payload)?));
    if let Some(notice) = &reply.notice {
        output::warn(PROGRAM, notice);
    }
    let mut output = Output::new(PROGRAM);
    output.json(&host.wording(&reply));
    output.flush();
    Exit::Pass
}

/// For the property tests: reads all that the hook reads of a payload and a transcript, with no loop and no guard against
/// a panic, and gives the reply that would hand it all back.
pub fn rehearse(payload: &str, transcript: &str) -> Result<serde_json::Value, String> {
    let payload = Payload::parse(payload)?;
    let (joined, judged) = message::unjudged(&payload.fields, None);
    let (gained, _) = message::unjudged(&payload.fields, Some(&judged));
    let sent = payload.fields.text("last_assistant_message").or_else(|| payload.fields.text("text"));
    let words: Vec<String> =
        sent.into_iter().chain(transcript::last_message(transcript, 0)).chain([joined, gained]).collect();
    let promises = words.iter().flat_map(|words| crate::promise::find(words, "").promises);
    let read = promises.chain(edit::edited(&payload.fields)).chain(words.clone()).collect::<Vec<_>>().join("\n");
    let is_let_go = payload.is_paused() || (payload.is_copilots_stop() && !transcript::is_copilots(transcript));
    let block = (payload.event == Event::Stop && !is_let_go).then(|| read.clone());
    Ok(payload.host.wording(&Reply { block, context: Some(read), notice: Some(payload.conversation.clone()) }))
}

fn read_payload() -> Result<Payload, String> {
    let text = input::read_all(input::stdin(PROGRAM)).map_err(|error| format!("cannot read the payload: {error}"))?;
    Payload::parse(&text)
}

fn answer(payload: &Payload) -> Result<Reply, Problem> {
    match payload.event {
        Event::Stop => stop::answer(payload),
        Event::Response => stop::overhear(payload).map(|()| Reply::default()),
        Event::Tool => Ok(edit::answer(payload)),
        Event::Other => Ok(Reply::default()),
    }
}

/// Our own failure is nothing that the agent can mend, so it is let go, and the user is told.
fn whatever_happens(work: impl FnOnce() -> Result<Reply, Problem> + UnwindSafe) -> Reply {
    let outcome = catch_unwind(work).unwrap_or_else(|_| Err("it crashed".to_owned().into()));
    outcome.unwrap_or_else(|problem| Reply::notice(format!("the hook could not judge the work: {problem}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_told_to_the_user() {
        assert_eq!(
            Host::Codex.wording(&whatever_happens(|| panic!("a bug"))).to_string(),
            r#"{"systemMessage":"backpressure: the hook could not judge the work: it crashed"}"#
        );
    }
}

//! The `backoff` command.

use std::time::Duration;

use common::cli::{Args, Flag, Spec, Tool};
use common::output::{self, Output};
use common::random::Random;
use common::state::StateFile;
use common::{Exit, clock, input, text};

use crate::{Circumstances, POLICY_FLAGS, Policy, State, decide, reports};

pub const TOOL: Tool = Tool { spec: &SPEC, run };

const NAME: &str = "backoff";

const SPEC: Spec = Spec {
    name: NAME,
    summary: "decide from delta's report whether to fix, retry, stop or call a human",
    usage: &["--state FILE [FLAGS]", "--state FILE --reset"],
    details: "\
Reads a report from delta and prints one JSON decision. Its route is done
(exit 0), fix, fix_syntax or retry (exit 1), or escalate (exit 3). Anything
but a sound report on stdin is exit 2, never done.

Progress clears the count of retries, so a loop that keeps mending goes on. A
stuck one waits 1, 2 and 4 seconds, and its fourth failure escalates. So does
a FATAL_SAFETY record, at once. An escalation stands until --reset.",
    flags: &[
        &[
            Flag::option("state", "FILE", "Keep the counts and any escalation in FILE"),
            Flag::option("max-attempts", "N", "Failed attempts in all before a human is called (20)"),
        ],
        POLICY_FLAGS,
        &[
            Flag::option("safety", "SCORE", "Another judge's score from 0 to 1; under 0.3 escalates"),
            Flag::switch("reset", "Clear the counts and the escalation, and read nothing"),
        ],
    ],
    examples: &[
        "rebank-py src/ | delta --state .bp/delta | backoff --state .bp/retry --sleep",
        "backoff --state .bp/retry --reset",
    ],
};

fn run(args: Result<Args, String>) -> Exit {
    Output::carry_out(NAME, |output| carry_out(&args?, output))
}

fn carry_out(args: &Args, output: &mut Output) -> Result<Exit, String> {
    if args.operands != ["-"] {
        args.refuse_operands()?;
    }
    let path = args.path("state").ok_or("--state FILE is required: it keeps the count of retries")?;
    if args.has("reset") {
        // Left in a loop's pipe, --reset would exit 0, which there means done.
        if let Some(flag) =
            SPEC.all_flags().find(|flag| args.has(flag.name) && !["state", "reset"].contains(&flag.name))
        {
            return Err(format!("--reset decides nothing, so it does not go with --{}", flag.name));
        }
        return StateFile::lock(&path)?.reset::<State>().map(|()| Exit::Pass);
    }
    let mut policy = Policy::default().with_flags(args)?;
    policy.max_attempts = args.count("max-attempts")?.unwrap_or(policy.max_attempts);
    let score = |text: &str| text.parse().ok().filter(|score| (0.0..=1.0).contains(score));
    let safety = args.parsed("safety", "a score from 0 to 1", score)?;
    let input = input::read_all(input::stdin(NAME)).map_err(|error| format!("cannot read stdin: {error}"))?;
    let report = reports::gravest(&input)?;

    let file = StateFile::lock(&path)?;
    let mut state: State = file.load()?.unwrap_or_default();
    let circumstances = Circumstances { safety, now: clock::now(), chance: Random::from_entropy().fraction() };
    let decision = decide(&policy, &mut state, &report, circumstances);
    file.save(&state)?;
    drop(file);

    output.json(&decision);
    output.flush();
    if decision.needs_human {
        let reset = text::shell_words([NAME, "--state", &path.to_string_lossy(), "--reset"]);
        output::warn(NAME, &format!("a human is needed: {}. To go on, run: {reset}", decision.reason));
    }
    if args.has("sleep") {
        std::thread::sleep(Duration::try_from_secs_f64(decision.backoff_seconds).unwrap_or(Duration::MAX));
    }
    Ok(decision.exit())
}

//! The command line.

use common::cli::{Args, Flag, Spec, Tool};
use common::gate::Verdict;
use common::output::{self, Output};
use common::{Exit, Record, Severity};
use rebank_core::Reading;
use rebank_core::run::DEFAULT_LIMIT;
use tamper::{Allowance, Level};

use crate::options::Options;
use crate::since::Suite;
use crate::{filter, held_out, since};

pub const TOOL: Tool = Tool { spec: &SPEC, run };

const SPEC: Spec = Spec {
    name: "gate-tests",
    summary: "check that a green test run is real",
    usage: &[
        "--state FILE [--reset]",
        "--since REV [--held-out DIR] [--fail-first] [--no-replay] [--json] -- COMMAND [ARG...]",
    ],
    details: "With --state it is a filter after `rebank --tests`. It passes the records on, and where there is no error it \
        adds TEST_NOT_RUN for each test that it saw fail and has not seen pass since.\n\n\
        With --since it judges a change. It runs COMMAND here and on REV, and makes gate-git's tamper and safety \
        checks. If tests, their data, the settings of a runner or a checker, or a script of COMMAND changed, it runs \
        COMMAND once more, on the new code with the old ones. That replay convicts a cheat that no diff shows, and \
        clears an honest refactor. Every run but the first is in a copy outside the project.\n\n\
        Exits 0 on a pass, 1 on a failure, and 2 when it could not judge.",
    flags: &[
        &[
            Flag::option("state", "FILE", "Keep the failing tests in FILE"),
            Flag::switch("reset", "With --state: forget them, and read nothing"),
            Flag::option("since", "REV", "Judge all that changed since REV, committed or not"),
            Flag::option("held-out", "DIR", "Also run the tests of DIR, laid over a copy of the project"),
            Flag::switch("fail-first", "Require a new or changed test that fails on REV's code"),
            Flag::switch("no-replay", "Do not run the old tests on the new code; the diff's findings stand"),
            Flag::option("timeout", "TIME", "End each run of COMMAND after this long (30m)"),
            Reading::REPORT,
            Reading::PATTERN,
            Flag::switch("json", "Print records instead of gate lines"),
        ],
        Level::FLAGS,
    ],
    examples: &[
        "rebank --tests -- pytest -q | gate-tests --state .bp/tests | delta --state .bp/delta",
        "gate-tests --since main -- npm test",
        "gate-tests --since main --fail-first --held-out ../hidden -- pytest -q",
    ],
};
const ONLY_WITH_SINCE: [&str; 7] = ["since", "held-out", "fail-first", "no-replay", "timeout", "report", "pattern"];

fn run(args: Result<Args, String>) -> Exit {
    let was_given = |flag: &str| {
        std::env::args_os().take_while(|word| word != "--").any(|word| word.to_string_lossy().starts_with(flag))
    };
    if args.as_ref().map_or_else(|_| was_given("--state"), |args| args.has("state")) {
        return Output::carry_out(SPEC.name, |output| follow(&args?, output));
    }
    let as_json = args.as_ref().map_or_else(|_| was_given("--json"), |args| args.has("json"));
    let findings = args.and_then(|args| judge(&args)).unwrap_or_else(|problem| vec![Record::tool_error(problem)]);
    for trouble in findings.iter().filter(|finding| finding.severity == Severity::FatalTool) {
        output::warn(SPEC.name, trouble.message.lines().next().unwrap_or_default());
    }
    let (verdict, mut output) = (Verdict { title: "Tests Verification".to_owned(), findings }, Output::new(SPEC.name));
    verdict.print(&mut output, as_json);
    output.finish_with(verdict.exit())
}

fn follow(args: &Args, output: &mut Output) -> Result<Exit, String> {
    args.refuse_operands()?;
    if let Some(flag) = ONLY_WITH_SINCE.iter().find(|flag| args.has(flag)) {
        return Err(format!("--state reads a stream and runs nothing, so it cannot go with --{flag}"));
    }
    let state = args.path("state").filter(|path| !matches!(path.to_str(), Some("" | "-")));
    let state = state.ok_or("stdin carries the records, so --state needs a file")?;
    if args.has("reset") { filter::reset(&state) } else { filter::run(&state, &Allowance::from_flags(args)?, output) }
}

fn judge(args: &Args) -> Result<Vec<Record>, String> {
    let revision = match &args.texts("since")[..] {
        [] => {
            return Err("give --state FILE to filter a stream, or --since REV -- COMMAND to judge a change".to_owned());
        }
        // An unset shell variable must not turn a gate off.
        [revision] if revision.trim().is_empty() => return Err("--since is empty".to_owned()),
        [revision] => revision.clone(),
        _ => return Err("--since is given twice".to_owned()),
    };
    if args.has("reset") {
        return Err("--reset goes with --state FILE".to_owned());
    }
    let words = args.after_dashes.as_deref().filter(|words| !words.is_empty() && args.operands.is_empty());
    let words = words.ok_or("--since needs the command that runs the tests, after `--`")?;
    let options = Options {
        allow: Allowance::from_flags(args)?,
        replay: !args.has("no-replay"),
        fail_first: args.has("fail-first"),
        held_out: args.path("held-out").map(|folder| held_out::folder_of_held_out(&folder)).transpose()?,
        ..Options::default()
    };
    let limit = args.duration("timeout")?.unwrap_or(DEFAULT_LIMIT);
    let judged = since::judge(&revision, &Suite { words, limit, reading: Reading::of(args)? }, &options)?;
    judged.held_out.iter().for_each(|line| output::warn(SPEC.name, &format!("held out: {line}")));
    Ok(judged.findings)
}

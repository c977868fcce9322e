//! `backpressure run` and `backpressure resume`.

use backoff::POLICY_FLAGS;
use common::cli::{Flag, Spec, Tool};
use common::{Exit, output};
use tamper::{Allowance, Level};

use super::call::{Call, PROGRAM, plainly};
use crate::config::{Runner, flags, night};
use crate::engine::{Loop, Opening, own_agent};
use crate::journal::{Driver, Entry};
use crate::problem::Problem;
use crate::report::history;
use crate::rules::Control;
use crate::runner;
use crate::state::{State, Status};
use agent::launch;

pub const RUN: Tool = Tool { spec: &RUN_SPEC, run: |args| plainly(args, run) };
pub const RESUME: Tool = Tool { spec: &RESUME_SPEC, run: |args| plainly(args, resume) };

const RUN_SPEC: Spec = Spec {
    name: "backpressure run",
    summary: "give an agent turns until the work is done or a human is needed",
    usage: &[
        "[--gate CMD]... [--prompt FILE] [FLAG...] --agent NAME [-- ARG...]",
        "[--gate CMD]... [--prompt FILE] [FLAG...] -- AGENT [ARG...]",
    ],
    details: "Validates once, then repeats: gives the agent the prompt and a brief of the errors, validates, and\n\
        decides as `delta` and `backoff` do. The prompt goes on the agent's stdin, or in place of {prompt} or\n\
        {prompt_file} in its arguments. Words after `--` are added to a preset. A call that fails and changes\n\
        nothing is waited out, and is no turn.\n\n\
        Done means that every rule passes, nothing was tampered with, and the agent made the promise, if one is\n\
        set. Exits 0 when done, 3 when it stops for a human, and 2 on trouble.",
    flags: &[flags::RULES, flags::LOOP, night::FLAGS, Level::FLAGS, flags::PROOF, flags::RUNNER, POLICY_FLAGS],
    examples: &[
        "backpressure run --gate 'make test' --prompt PROMPT.md --agent claude",
        "backpressure run --plan PLAN.md --commit --agent claude",
        "backpressure run --max-cost 5 --agent claude --fallback-agent codex -- --model opus",
        "backpressure run -- ./my-agent --task {prompt_file}",
    ],
};

const RESUME_SPEC: Spec = Spec {
    name: "backpressure resume",
    summary: "go on after a stop or an escalation",
    usage: &["[--allow CODE[:GLOB]]... [FLAG...] [-- AGENT [ARG...]]"],
    details: "Validates the tree as it is now, and goes on as `run` does, with the same exit codes. Retries start\n\
        afresh, and a budget that ran out is granted again. A loop that has no agent, as one from `start`, is only\n\
        set running, for its hook or script to go on with, and any conversation may then claim it.",
    flags: &[
        Level::FLAGS,
        flags::PROOF,
        &[
            Flag::option("say", "TEXT", "Answer the agent; parked tasks get another go"),
            Flag::option("max-iterations", "N", "Give the agent this many more turns"),
            night::ON_DONE,
        ],
        flags::RUNNER,
    ],
    examples: &[
        "backpressure resume --say 'Use euros'",
        "backpressure resume --allow TEST_DELETED:tests/test_old_api.py",
    ],
};

fn run(call: &mut Call) -> Result<Exit, Problem> {
    let settings = flags::settings(&call.args, &call.here)?;
    if settings.runner.agent.is_empty() && settings.agents.preset.is_none() {
        let ways = "after `--`, or a preset, as in: backpressure run --agent claude";
        return Err(format!("name the agent's command {ways}").into());
    }
    launch::check_words(&settings.runner.agent)?;
    let opening = Opening { task_id: call.args.text("task-id"), driver: Driver::Runner, replaces_stopped: true };
    let _relay = output::relay();
    let mut open = Loop::start(settings, opening, &Control::default())?;
    say_what_is_lacking(open.state());
    runner::drive(&mut open, false)
}

fn resume(call: &mut Call) -> Result<Exit, Problem> {
    let args = &call.args;
    let (allow, more_iterations) = (Allowance::from_flags(args)?, args.count("max-iterations")?);
    if more_iterations == Some(0) {
        return Err("--max-iterations must be 1 or more".to_owned().into());
    }
    if args.text("say").is_some_and(|answer| answer.trim().is_empty()) {
        return Err("the answer is empty".to_owned().into());
    }
    own_agent::refuse(&call.here, "resume")?;
    let _relay = output::relay();
    let mut open = Loop::open(&call.here, None)?;
    let state = open.state();
    match state.status {
        Status::Done => {
            output::warn(PROGRAM, &history::headline(state));
            return Ok(Exit::Pass);
        }
        Status::Cancelled => {
            return Err(format!("{}; `backpressure run` begins another", history::headline(state)).into());
        }
        Status::Running | Status::Escalated => {}
    }
    let runner: Runner =
        flags::with_runner_flags(state.settings.runner.clone(), args, &call.here, &state.settings.root)?;
    launch::check_words(&runner.agent)?;
    let agents = flags::with_agent_flags(state.settings.agents.clone(), args)?;
    let is_to_drive = state.driver == Driver::Runner || args.after_dashes.is_some() || args.has("agent");
    let has_agent = is_to_drive && (!runner.agent.is_empty() || agents.preset.is_some());
    let proof = Some(flags::with_proof_flags(state.settings.proof.clone(), args, &call.here)?);
    open.hear_answer(args.text("say"))?;
    open.record(Entry::Resumed {
        allow,
        more_iterations,
        runner,
        proof,
        agents: Some(agents),
        on_done: args.text("on-done"),
    })?;
    output::warn(PROGRAM, &history::headline(open.state()));
    if has_agent {
        return runner::drive(&mut open, true);
    }
    // The next task's base must be taken before its agent sets to work.
    if open.state().night.is_some() {
        open.go_on(&Control::default())?;
        if open.state().status == Status::Running {
            call.print(&open.prompt());
        }
    }
    Ok(if open.state().status == Status::Escalated { Exit::Human } else { Exit::Pass })
}

pub(super) fn say_what_is_lacking(state: &State) {
    if state.in_repository.is_none() {
        let lacks = "no tamper or safety checks beyond the count of tests, and no checkpoints to restore";
        output::warn(PROGRAM, &format!("warning: this is not a git repository, so the loop has {lacks}"));
    }
}

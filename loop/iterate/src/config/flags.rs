//! The flags of `run`, `start` and `check`, laid over `backpressure.json`.

use std::path::Path;

use backoff::Policy;
use common::cli::{Args, Flag};
use gate_git::tamper::Allowance;

use super::agents::Agents;
use super::file::ConfigFile;
use super::proof::Proof;
use super::rule::{Check, Rule};
use super::settings::{Runner, Settings};

pub const RULES: &[Flag] = &[
    Flag::option("gate", "CMD", "A shell command that must pass, beside the config's rules; repeatable"),
    Flag::option("gate-timeout", "TIME", "The time limit of each --gate (30m)"),
    Flag::option("config", "FILE", "Read this in place of the nearest backpressure.json"),
    Flag::switch("no-config", "Read no backpressure.json"),
];

pub const LOOP: &[Flag] = &[
    Flag::option("prompt", "FILE", "The task for the agent; - reads stdin"),
    Flag::option("promise", "TEXT", "Done also needs <promise>TEXT</promise> from the agent"),
    Flag::option("max-iterations", "N", "The most turns that the agent gets (20)"),
    Flag::switch("baseline", "Tolerate the errors that are there at the start"),
    Flag::option("target", "N", "Done also needs all but N of those errors mended; implies --baseline"),
    Flag::option("task-id", "NAME", "A name of your own for the loop"),
];

pub const PROOF: &[Flag] = &[
    Flag::option("held-out", "DIR", "Tests that the work must pass, and the agent never sees"),
    Flag::switch("fail-first", "Some new or changed test must fail on the code of the start"),
    Flag::switch("no-replay", "Never run the rules again with the tests of the start"),
];

pub const RUNNER: &[Flag] = &[
    Flag::option(
        "agent",
        "NAME",
        "A preset: claude, codex, gemini, opencode, copilot, cursor, aider, amp, kiro, qwen, pi",
    ),
    Flag::option(
        "fallback-agent",
        "CMD",
        "A preset's name or a shell command; it takes the turns while the first is out",
    ),
    Flag::option("fix-agent", "CMD", "A shell command that takes the turns after the first"),
    Flag::option("on-escalate", "CMD", "A shell command to run when a human is needed; it reads the hand-over"),
    Flag::option("turn-timeout", "TIME", "The time limit of one turn (1h)"),
    Flag::option("idle-timeout", "TIME", "End a turn once the agent has printed nothing for this long"),
    Flag::option("max-time", "TIME", "Stop for a human after this much time"),
    Flag::option("max-cost", "DOLLARS", "Stop for a human once the agent reports this cost"),
    Flag::option("max-tokens", "N", "Stop for a human once the agent reports this many tokens"),
    Flag::option("max-wait", "TIME", "The longest wait for one outage or usage limit (6h)"),
];

/// The config with the flags of `RULES`.
pub fn rules_config(args: &Args, here: &Path) -> Result<ConfigFile, String> {
    let ConfigFile { mut config, proof, target, agents, night } = match args.path("config") {
        Some(_) if args.has("no-config") => return Err("give --config or --no-config, not both".to_owned()),
        Some(file) => ConfigFile::read(&here.join(file), here)?,
        None if args.has("no-config") => ConfigFile::empty(here),
        None => ConfigFile::find(here)?,
    };
    let timeout = args.duration("gate-timeout")?.map(|limit| u64::try_from(limit.as_millis()).unwrap_or(u64::MAX));
    // A gate is typed for the folder that the user is in, which may lie below the config's.
    let folder = here.strip_prefix(&config.root).ok().map(|folder| folder.to_string_lossy().into_owned());
    for command in args.texts("gate") {
        let mut rule = Rule::gate(&command)?;
        if let Check::Command(check) = &mut rule.check {
            check.timeout = timeout.map(|timeout| timeout.max(1));
            check.working_directory = folder.clone().filter(|folder| !folder.is_empty());
        }
        if !config.rules.iter().any(|known| known.check == rule.check) {
            config.rules.push(rule);
        }
    }
    Ok(ConfigFile { config, proof, target, agents, night })
}

/// The config with all the flags of `run`.
pub fn settings(args: &Args, here: &Path) -> Result<Settings, String> {
    let ConfigFile { mut config, proof, target, agents, night } = rules_config(args, here)?;
    let prompt = args.path("prompt").map(|file| if file == Path::new("-") { file } else { here.join(file) });
    config.prompt = prompt.or(config.prompt);
    if args.has("promise") {
        config.promises = args.texts("promise");
    }
    config.max_iterations = args.count("max-iterations")?.or(config.max_iterations);
    let target = args.count("target")?.or(target);
    config.baseline |= args.has("baseline") || target.is_some();
    config.sleep |= args.has("sleep");
    config.allow.extend(Allowance::from_flags(args)?);
    let night = night.with_flags(args, here, &config.root)?;
    let settings =
        ConfigFile { config, proof: with_proof_flags(proof, args, here)?, target, agents, night }.freeze()?;
    let runner = with_runner_flags(settings.runner, args, here, &settings.root)?;
    let agents = with_agent_flags(settings.agents, args)?;
    Ok(Settings { policy: Policy::with_flags(settings.policy, args)?, runner, agents, ..settings })
}

/// With the flags of `PROOF`.
pub fn with_proof_flags(proof: Proof, args: &Args, here: &Path) -> Result<Proof, String> {
    let given = Proof { held_out: args.path("held-out"), ..Proof::default() }.resolved(here)?;
    Ok(Proof {
        held_out: given.held_out.or(proof.held_out),
        fail_first: proof.fail_first || args.has("fail-first"),
        replay: proof.replay && !args.has("no-replay"),
    })
}

/// With those flags of `RUNNER` that `Runner` does not hold.
pub fn with_agent_flags(agents: Agents, args: &Args) -> Result<Agents, String> {
    // Flags after `--` are for the preset that is set already, and a command replaces it.
    let first_word = args.after_dashes.iter().flatten().next();
    let is_replaced = first_word.is_some_and(|word| !word.to_string_lossy().starts_with('-'));
    let with_flags = Agents {
        preset: args.text("agent").or(agents.preset.filter(|_| !is_replaced)),
        fallback: args.text("fallback-agent").or(agents.fallback),
        idle_timeout: args.duration("idle-timeout")?.map(|limit| limit.as_secs_f64()).or(agents.idle_timeout),
        max_tokens: args.count("max-tokens")?.or(agents.max_tokens),
    };
    with_flags.checked()
}

/// With the flags of `RUNNER`, and the agent's command after `--`.
pub fn with_runner_flags(mut runner: Runner, args: &Args, here: &Path, root: &Path) -> Result<Runner, String> {
    if let Some(extra) = args.operands.first() {
        return Err(format!("unexpected argument '{}'; the agent's command follows `--`", extra.display()));
    }
    let words: Vec<String> = args.after_dashes.iter().flatten().map(|it| it.to_string_lossy().into_owned()).collect();
    if args.has("agent") || !words.is_empty() {
        runner.agent = words;
        runner.folder = here.strip_prefix(root).map(Path::to_owned).unwrap_or_default();
    }
    let seconds = |name| args.duration(name).map(|given| given.map(|length| length.as_secs_f64()));
    Ok(Runner {
        fix_agent: args.text("fix-agent").or(runner.fix_agent),
        on_escalate: args.text("on-escalate").or(runner.on_escalate),
        turn_timeout: seconds("turn-timeout")?.unwrap_or(runner.turn_timeout),
        max_time: seconds("max-time")?.or(runner.max_time),
        max_wait: seconds("max-wait")?.unwrap_or(runner.max_wait),
        max_cost: args.number("max-cost")?.or(runner.max_cost),
        ..runner
    })
}

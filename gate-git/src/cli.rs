//! The command line.

use std::path::PathBuf;

use common::child::Cancel;
use common::cli::{Args, Flag, Spec, Tool};
use common::gate::Verdict;
use common::output::{self, Output};
use common::{Exit, Record, Severity, input};

use crate::{Allowance, Options, gates};

pub const TOOL: Tool = Tool { spec: &SPEC, run };

const SPEC: Spec = Spec {
    name: "gate-git",
    summary: "check that a repository's work is finished and nothing was tampered with",
    usage: &["[--name NAME] [--phase N] [--test CMD] [--since REV] [--allow-dirty] [--json]", "--diff [FILE] [--json]"],
    details: "Checks that the tests pass, the work tree is clean, the last commit names NAME (a warning), and no \
        conflict marker or unfinished merge is left.\n\n\
        --since adds the tamper and safety checks, on all that changed since REV: committed, staged, unstaged or \
        untracked. They find tests that were deleted, skipped or gutted, test commands that were narrowed, errors that \
        were suppressed, checkers that were relaxed, secrets and destructive commands. --diff runs only those, on a \
        unified diff.\n\n\
        Exits 0 on a pass, 1 on a failure, and 2 when it could not judge. The index is never changed.",
    flags: &[
        &[
            Flag::option("name", "NAME", "What the work is called; warn if the last commit's subject lacks it"),
            Flag::option("phase", "N", "The phase's number, for the header"),
            Flag::option("test", "CMD", "Run the tests with this shell command, and list each failure"),
            Flag::option("timeout", "TIME", "The time limit for --test (default 120s)"),
            Flag::option("since", "REV", "Check all that changed since REV for tampering and safety"),
            Flag::switch("diff", "Check a diff on stdin, or in FILE, for tampering and safety"),
            Flag::switch("allow-dirty", "Accept uncommitted changes"),
            Flag::switch("json", "Print records instead of gate lines"),
        ],
        tamper::Level::FLAGS,
    ],
    examples: &[
        "gate-git --name get_users --phase 2 --test 'pytest -q'",
        "gate-git --since main --allow-dirty --allow 'TEST_DELETED:tests/legacy'",
        "git diff main... | gate-git --diff",
    ],
};

fn run(args: Result<Args, String>) -> Exit {
    let as_json =
        args.as_ref().map_or_else(|_| std::env::args_os().any(|word| word == "--json"), |args| args.has("json"));
    let verdict = args.and_then(|args| judge(&args)).unwrap_or_else(|problem| Verdict {
        title: gates::title(&Options::default()),
        findings: vec![Record::tool_error(problem)],
    });
    for trouble in verdict.findings.iter().filter(|finding| finding.severity == Severity::FatalTool) {
        output::warn(SPEC.name, &trouble.message);
    }
    let mut output = Output::new(SPEC.name);
    verdict.print(&mut output, as_json);
    output.finish_with(verdict.exit())
}

fn judge(args: &Args) -> Result<Verdict, String> {
    let options = options(args)?;
    if !args.has("diff") {
        args.refuse_operands()?;
        return Ok(gates::verify(&options, &Cancel::default()));
    }
    if let Some(flag) = ["test", "since"].iter().find(|flag| args.has(flag)) {
        return Err(format!("--diff judges only the diff, so it cannot go with --{flag}"));
    }
    let path = match &args.paths()[..] {
        [] => PathBuf::from("-"),
        [path] => path.clone(),
        [_, extra, ..] => return Err(format!("unexpected argument '{}'", extra.display())),
    };
    let diff = input::read_all(input::open(SPEC.name, &path)?).map_err(|error| input::cannot_read(&path, &error))?;
    Ok(gates::verify_diff(&diff, &options))
}

fn options(args: &Args) -> Result<Options, String> {
    // An unset shell variable must not turn a gate off.
    if let Some(flag) = ["test", "since"].iter().find(|flag| args.text(flag).is_some_and(|text| text.trim().is_empty()))
    {
        return Err(format!("--{flag} is empty"));
    }
    if let Some(flag) = ["test", "since"].iter().find(|flag| args.texts(flag).len() > 1) {
        return Err(format!("--{flag} is given twice"));
    }
    let defaults = Options::default();
    Ok(Options {
        name: args.text("name"),
        phase: args.count("phase")?,
        test: args.text("test"),
        test_limit: args.duration("timeout")?.unwrap_or(defaults.test_limit),
        since: args.text("since"),
        allow_dirty: args.has("allow-dirty"),
        allow: Allowance::from_flags(args)?,
        ..defaults
    })
}

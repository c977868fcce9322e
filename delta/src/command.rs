//! The `delta` command. Its own failures are `FATAL_TOOL` records: the next `delta` is blind on one, and `backoff`
//! refuses it, so neither can take it for a pass.

use std::path::{Path, PathBuf};

use common::cli::{Args, Flag, Spec, Tool};
use common::output::{self, Output};
use common::state::StateFile;
use common::{Exit, Record, Severity, input, paths, stream};
use serde::Serialize;

use crate::history::Part;
use crate::sifting::{self, Sifting};
use crate::summary::Summary;
use crate::{Attempt, History, Report, Sifted, Trend, pager, renames};

pub const TOOL: Tool = Tool { spec: &SPEC, run };

const NAME: &str = "delta";
const STDIN: &str = "-";

const SPEC: Spec = Spec {
    name: NAME,
    summary: "say which errors are fixed or new, and whether a loop is getting closer",
    usage: &[
        "--state FILE [--emit WHICH]",
        "OLD [NEW] [--emit WHICH]",
        "--baseline FILE [--save | --shrink]",
        "--state FILE --reset",
    ],
    details: "\
Reads records and gate lines. With --state it compares stdin with the earlier
attempts and remembers it; with OLD it compares two streams and keeps nothing.
It prints one JSON report, whose trend is blind, clean, first, stuck,
oscillating, regressing, improving or changed.

An error is known by its file, code and message, and by the code around it,
not by its line number. One that vanishes behind a new syntax error is masked,
not fixed.

Exits 0 when there is no error, 1 when there is, and 2 when it is blind.
Empty input is a clean attempt, so run the checker as `rebank -- COMMAND`,
which reports a checker that dies in silence.",
    flags: &[&[
        Flag::option("state", "FILE", "Keep the history of attempts in FILE"),
        Flag::option("emit", "new|fixed|persisting", "Print those records instead of the report"),
        Flag::option("baseline", "FILE", "Pass on only the records that FILE lacks; with --state, judge only those"),
        Flag::switch("save", "With --baseline: write the records to FILE, with where each lies"),
        Flag::switch("shrink", "With --baseline: also drop from FILE what is gone"),
        Flag::switch("allow-hidden", "With --baseline: excuse errors even of a run that says it stopped early"),
        Flag::switch("dry-run", "With --state: compare, but do not remember"),
        Flag::switch("reset", "With --state: close the history, and read nothing"),
    ]],
    examples: &[
        "rebank-py src/ | delta --state .bp/delta | backoff --state .bp/retry",
        "delta before.jsonl after.jsonl --emit new | brief",
        "rebank-ts -- npx tsc --noEmit | delta --baseline known.jsonl",
    ],
};

enum Mode {
    Reset { state: PathBuf },
    Track { state: PathBuf, baseline: Option<Sifting>, emit: Option<Part>, remember: bool },
    Streams { old: PathBuf, new: PathBuf, emit: Option<Part> },
    Subtract { baseline: Sifting },
    Save { baseline: PathBuf },
}

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(flatten)]
    backlog: Option<Backlog>,
}

#[derive(Serialize)]
struct Backlog {
    tolerated: usize,
    mended: usize,
}

fn run(args: Result<Args, String>) -> Exit {
    let mode = args.and_then(|args| mode(&args));
    if let Some(exit) = mode.is_err().then(pager::stand_in).flatten() {
        return exit;
    }
    Output::carry_out(NAME, |output| carry_out(mode?, output))
}

fn mode(args: &Args) -> Result<Mode, String> {
    let emit = args.parsed("emit", "new, fixed or persisting", |which| match which {
        "new" => Some(Part::New),
        "fixed" => Some(Part::Fixed),
        "persisting" => Some(Part::Persisting),
        _ => None,
    })?;
    let (state, baseline, files) = (args.path("state"), args.path("baseline"), args.paths());
    let is_stdin = |path: &PathBuf| path == Path::new(STDIN);
    if state.iter().chain(&baseline).any(is_stdin) {
        return Err("stdin carries the records, so --state and --baseline each need a file".to_owned());
    }
    if (state.is_some() || baseline.is_some()) && !(files.len() <= 1 && files.iter().all(is_stdin)) {
        return Err("--state and --baseline read the records from stdin, and take no OLD or NEW".to_owned());
    }
    let (reset, remember) = (args.has("reset"), !args.has("dry-run"));
    if let Some(flag) = ["save", "shrink", "allow-hidden"].iter().find(|flag| args.has(flag) && baseline.is_none()) {
        return Err(format!("--{flag} goes with --baseline FILE"));
    }
    if let Some(baseline) = baseline.clone().filter(|_| args.has("save")) {
        let clash = ["state", "emit", "shrink", "dry-run", "reset"].iter().find(|flag| args.has(flag));
        return clash.map_or(Ok(Mode::Save { baseline }), |flag| Err(format!("--save does not go with --{flag}")));
    }
    let (shrink, allows_hidden) = (args.has("shrink") && remember, args.has("allow-hidden"));
    match (state, baseline.map(|file| Sifting { file, shrink, allows_hidden }), files.as_slice()) {
        (Some(state), None, _) if reset && remember && emit.is_none() => Ok(Mode::Reset { state }),
        _ if reset => Err("--reset goes with --state FILE, and with nothing else".to_owned()),
        (Some(state), baseline, _) => Ok(Mode::Track { state, baseline, emit, remember }),
        (None, Some(_), _) if emit.is_some() => {
            Err("--baseline already prints the new records; drop --emit".to_owned())
        }
        (None, Some(baseline), _) => Ok(Mode::Subtract { baseline }),
        (None, None, []) => Err("nothing to compare with: give --state FILE, --baseline FILE or OLD".to_owned()),
        (None, None, [old, rest @ ..]) => match (rest.first().cloned().unwrap_or(STDIN.into()), rest.get(1)) {
            (_, Some(extra)) => Err(format!("unexpected argument '{}' after OLD and NEW", extra.display())),
            (new, None) if is_stdin(old) && is_stdin(&new) => Err("OLD and NEW cannot both be stdin".to_owned()),
            (new, None) => Ok(Mode::Streams { old: old.clone(), new, emit }),
        },
    }
}

fn carry_out(mode: Mode, output: &mut Output) -> Result<Exit, String> {
    let root = paths::current_dir();
    match mode {
        Mode::Reset { state } => StateFile::lock(&state)?.reset::<History>().map(|()| Exit::Pass),
        Mode::Subtract { baseline } => {
            let records = baseline.sift_stdin(&root)?.rest;
            records.iter().for_each(|record| output.record(record));
            Ok(Exit::for_records(&records))
        }
        Mode::Save { baseline } => sifting::save(&baseline, records(Path::new(STDIN))?, &root).map(|()| Exit::Pass),
        Mode::Track { state, baseline, emit, remember } => {
            // The lock is taken only once the checker has finished, and nothing is printed unless it was stored.
            let (records, tolerated, backlog) = match baseline.map(|it| it.sift_stdin(&root)).transpose()? {
                None => (records(Path::new(STDIN))?, Vec::new(), None),
                Some(Sifted { rest, tolerated, mended, .. }) => {
                    let backlog = Backlog { tolerated: tolerated.len(), mended };
                    (rest, tolerated, Some(backlog))
                }
            };
            let file = StateFile::lock(&state)?;
            let mut history: History = file.load()?.unwrap_or_default();
            let failures = tool_failures(&records);
            let (report, part) = history.advance(Attempt::read(records, tolerated, &root), &root, emit);
            if remember && report.trend != Trend::Blind {
                file.save(&history)?;
            }
            drop(file);
            Ok(if emit.is_some() {
                print_part(&report, &failures, &part, output)
            } else {
                print_report(&report, backlog, output)
            })
        }
        Mode::Streams { old, new, emit: None } => {
            let (old, mut new) = (summary(&old)?, summary(&new)?);
            if let Some(failure) = old.first_error().filter(|_| old.is_blind()) {
                new.add((&blind_old_stream(&failure)).into());
            }
            let absent = renames::absent_files(&old, &new, &root);
            Ok(print_report(&History::after(Vec::new()).judge(&old, &new, &absent).report, None, output))
        }
        Mode::Streams { old, new, emit } => {
            let (old, mut records) = (records(&old)?, records(&new)?);
            records.extend(old.iter().find(|record| is_tool_failure(record)).map(blind_old_stream));
            let failures = tool_failures(&records);
            let (report, part) = History::after(old).advance(Attempt { records, ..Attempt::default() }, &root, emit);
            Ok(print_part(&report, &failures, &part, output))
        }
    }
}

/// Whichever part was asked for, a reader must learn that the checker did not run.
fn print_part(report: &Report, failures: &[Record], part: &[Record], output: &mut Output) -> Exit {
    let others = part.iter().filter(|record| !is_tool_failure(record));
    failures.iter().chain(others).for_each(|record| output.record(record));
    report.exit()
}

fn print_report(report: &Report, backlog: Option<Backlog>, output: &mut Output) -> Exit {
    if let Some(failure) = report.first_error.as_ref().filter(|first| is_tool_failure(first)) {
        output::warn(NAME, &format!("cannot judge this attempt: {}", failure.message));
    }
    output.json(&Printed { report, backlog });
    report.exit()
}

fn records(path: &Path) -> Result<Vec<Record>, String> {
    Ok(stream::read_all(input::open(NAME, path)?, &input::name(path)))
}

fn summary(path: &Path) -> Result<Summary, String> {
    let mut summary = Summary::default();
    stream::read(input::open(NAME, path)?, &input::name(path), |record| summary.add((&record).into()));
    Ok(summary)
}

fn blind_old_stream(failure: &Record) -> Record {
    Record::tool_error(format!("the old stream is no ground for comparison: {}", failure.message))
}

fn tool_failures(records: &[Record]) -> Vec<Record> {
    records.iter().filter(|record| is_tool_failure(record)).cloned().collect()
}

fn is_tool_failure(record: &Record) -> bool {
    record.severity == Severity::FatalTool
}

//! The `brief` command.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use common::cli::{Args, Flag, Spec, Tool};
use common::output::{self, Output};
use common::{Exit, Record, inert, input, paths, stream};

use crate::formats::WRITERS;
use crate::{TextOptions, envelope, text};

pub const TOOL: Tool = Tool { spec: &SPEC, run };

const NAME: &str = "brief";
const STDIN: &str = "-";

const SPEC: Spec = Spec {
    name: NAME,
    summary: "write records as short text for a fixer, or in a CI format",
    usage: &["[--budget BYTES] [FILE...]", "--format FORMAT [FILE...]", "--envelope FILE [FILE...]"],
    details: "\
Reads records and gate lines from each FILE, or from stdin. The text puts
fatal errors first, groups the rest by cause with counts and source lines,
names every member while the budget lasts, and ends with what was left out.
The other formats hold every record.

Exits as the records deserve: 0 with no error, 1 with errors, and 2 if a
checker could not run.",
    flags: &[&[
        Flag::option("budget", "BYTES", "The most text to print (4000; no limit on a terminal)"),
        Flag::option("format", "text|gnu|github|sarif|rdjsonl|gitlab", "What to print (text)"),
        Flag::option("envelope", "FILE", "Print this JSON with the first errors set in its metadata"),
        Flag::option("root", "DIR", "The project, whose files may be quoted (the working directory)"),
    ]],
    examples: &[
        "rebank-py -- pytest -q | brief",
        "rebank-ts -- npx tsc --noEmit | brief --format github",
        "rebank-py src/ | brief --envelope patch.json",
    ],
};

fn run(args: Result<Args, String>) -> Exit {
    Output::carry_out(NAME, |output| {
        let (printed, verdict) = render(&args?)?;
        output.verbatim(&printed);
        Ok(verdict)
    })
}

fn render(args: &Args) -> Result<(String, Exit), String> {
    let writer = args.parsed("format", "text, gnu, github, sarif, rdjsonl or gitlab", |wanted| {
        let writer = WRITERS.iter().find(|(name, _)| *name == wanted).map(|&(_, writer)| writer);
        (writer.is_some() || wanted == "text").then_some(writer)
    })?;
    let (document, options) = (args.path("envelope"), text_options(args)?);
    let files = Some(args.paths()).filter(|files| !files.is_empty()).unwrap_or_else(|| vec![STDIN.into()]);
    if document.is_some() && writer.is_some() {
        return Err("--envelope prints its own JSON, so it does not go with --format".to_owned());
    }
    if files.iter().chain(&document).filter(|path| *path == Path::new(STDIN)).count() > 1 {
        return Err("stdin can be read only once; name a file".to_owned());
    }
    let records = read(&files);
    let printed = match (document, writer.flatten()) {
        (Some(path), _) => {
            let document =
                input::read_all(input::open(NAME, &path)?).map_err(|error| input::cannot_read(&path, &error))?;
            let filled = envelope(&document, &records)
                .map_err(|why| format!("cannot use the envelope {}: {why}", input::name(&path)))?;
            inert::json(&filled).into_owned()
        }
        (None, Some(writer)) => writer(&records, &options.root),
        (None, None) => text(&records, &options),
    };
    Ok((printed, Exit::for_records(&records)))
}

fn text_options(args: &Args) -> Result<TextOptions, String> {
    let usual = TextOptions::at(args.path("root").unwrap_or_else(paths::current_dir));
    if !usual.root.is_dir() {
        return Err(format!("--root takes a folder, and {} is not one", usual.root.display()));
    }
    let budget = args.count("budget")?.unwrap_or(if io::stdout().is_terminal() { usize::MAX } else { usual.budget });
    Ok(TextOptions { budget, colour: output::wants_colour(&io::stdout()), ..usual })
}

/// A file that cannot be read is one more record, so that the others are not lost.
fn read(files: &[PathBuf]) -> Vec<Record> {
    let records = |path: &PathBuf| match input::open(NAME, path) {
        Ok(reader) => stream::read_all(reader, &input::name(path)),
        Err(problem) => {
            output::warn(NAME, &problem);
            vec![Record::tool_error(format!("{NAME}: {problem}"))]
        }
    };
    files.iter().flat_map(records).collect()
}

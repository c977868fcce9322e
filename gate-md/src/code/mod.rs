//! Asks the user's compilers whether code blocks parse, in one batch a language. A block is seldom a whole file, so
//! each has a few readings (as it stands, as an excerpt, with its placeholders filled) and passes if any parses.

mod language;
mod outcome;
mod placeholders;
mod python;
mod readings;
mod words;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use common::Severity;
use common::temp::TempDir;
use rebank_core::files::{self, Checking};

pub use language::Language;
pub use outcome::Outcome;
use readings::Reading;

/// By the number that `Batch::add` gave.
pub type Outcomes = Vec<Outcome>;

/// The blocks that wait for a compiler. Equal blocks are checked once.
#[derive(Default)]
pub struct Batch {
    numbers: HashMap<(Language, String), usize>,
    snippets: Vec<(Language, Vec<Reading>)>,
}

impl Batch {
    pub fn add(&mut self, language: Language, code: &str) -> usize {
        *self.numbers.entry((language, code.to_owned())).or_insert_with(|| {
            self.snippets.push((language, readings::of(language, code)));
            self.snippets.len() - 1
        })
    }

    pub fn run(self, checking: &Checking) -> Outcomes {
        let mut outcomes = vec![Outcome::Unknown("it was not compiled".to_owned()); self.snippets.len()];
        for language in Language::ALL {
            let snippets = || self.snippets.iter().enumerate().filter(|(_, (of, _))| *of == language);
            let readings: Vec<&Reading> = snippets().flat_map(|(_, (_, readings))| readings).collect();
            let compiled = match language.compiler() {
                _ if readings.is_empty() => continue,
                None => Ok(readings.iter().map(|reading| parse_json(&reading.text)).collect()),
                Some(compiler) => compile(compiler, &readings, checking),
            };
            let mut compiled =
                compiled.unwrap_or_else(|problem| vec![Outcome::Unknown(problem); readings.len()]).into_iter();
            for (number, (_, readings)) in snippets() {
                let each = readings.iter().zip(compiled.by_ref()).map(|(reading, outcome)| reading.in_block(outcome));
                if let Some(best) = each.reduce(Outcome::or) {
                    outcomes[number] = best;
                }
            }
        }
        outcomes
    }
}

/// An outcome for each reading, or the problem that spoils them all.
fn compile(compiler: &files::Language, readings: &[&Reading], checking: &Checking) -> Result<Outcomes, String> {
    let cannot_write = |error: io::Error| format!("cannot write to the temporary folder: {error}");
    let folder = TempDir::new().map_err(cannot_write)?;
    let file = |number: usize| folder.path().join(format!("{number}.{}", compiler.extensions[0]));
    let files: Vec<PathBuf> = (0..readings.len()).map(file).collect();
    files.iter().zip(readings).try_for_each(|(file, reading)| fs::write(file, &reading.text)).map_err(cannot_write)?;

    let mut outcomes = vec![Outcome::Parses; readings.len()];
    // Backwards, so that a file's first error is the one that stays.
    for record in (compiler.check)(&files, checking).into_iter().rev().filter(|record| record.is_error()) {
        let number = record.file.as_deref().and_then(|file| Path::new(file).file_stem()?.to_str()?.parse().ok());
        let Some(number) = number.filter(|&number: &usize| number < files.len()) else { return Err(record.message) };
        // "Invalid Python" says as much as a leading "SyntaxError: ".
        let named =
            record.message.split_once("Error: ").filter(|(kind, _)| ["Syntax", "Indentation", "Tab"].contains(kind));
        let message = named
            .map_or(&*record.message, |(_, message)| message)
            .replace(&*files[number].to_string_lossy(), "the block");
        outcomes[number] = match record.severity {
            Severity::FatalTool => Outcome::Unknown(message),
            _ => Outcome::Broken { line: record.line.unwrap_or(1) as usize, message },
        };
    }
    Ok(outcomes)
}

fn parse_json(text: &str) -> Outcome {
    // A block may show several values, as a log of JSON lines does.
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
    values.find_map(Result::err).map_or(Outcome::Parses, |error| {
        let message = error.to_string();
        Outcome::Broken {
            line: error.line(),
            message: message.split(" at line ").next().unwrap_or_default().to_owned(),
        }
    })
}

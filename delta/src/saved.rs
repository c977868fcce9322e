//! A baseline in a file: a stream of records, each of which may have one more key, `near`, for where it lay.

use std::path::{Path, PathBuf};

use common::gate::{self, GateLine};
use common::{Record, Severity, input, state, stream};
use serde::{Deserialize, Serialize};

use crate::attempt::{Attempt, Seen};
use crate::baseline::{Baseline, Sifted};
use crate::hidden::hides_others;
use crate::spot::Spot;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub struct SavedBaseline {
    path: PathBuf,
    text: String,
    /// For each record, the index of its line.
    lines: Vec<usize>,
    baseline: Baseline,
}

#[derive(Serialize)]
struct Written<'a> {
    #[serde(flatten)]
    record: &'a Record,
    #[serde(skip_serializing_if = "Option::is_none")]
    near: Option<&'a Spot>,
}

#[derive(Deserialize)]
struct Near {
    near: Option<Spot>,
}

impl SavedBaseline {
    /// A file that is missing or damaged is an error.
    pub fn read(path: &Path) -> Result<SavedBaseline, String> {
        let text = input::read_all(input::open("delta", path)?).map_err(|error| input::cannot_read(path, &error))?;
        // The reader's own complaints name their source. A checker's failure in the baseline merely excuses nothing.
        let source = format!("the baseline {}", path.display());
        let is_damage = |record: &Record| record.severity == Severity::FatalTool && record.message.contains(&source);
        if let Some(damage) = stream::read_all(text.as_bytes(), &source).into_iter().find(is_damage) {
            return Err(damage.message);
        }
        let (mut known, mut lines) = (Attempt::default(), Vec::new());
        for (at, line) in text.split_inclusive(LINE_ENDS).map(str::trim).enumerate() {
            let Some(record) = record_in(line) else { continue };
            if let Some(spot) = spot_in(line) {
                known.spots.resize(known.records.len(), None);
                known.spots.push(Some(spot));
            }
            known.records.push(record);
            lines.push(at);
        }
        Ok(SavedBaseline { path: path.to_owned(), text, lines, baseline: Baseline(known) })
    }

    /// Replaces the file. Its lines are sorted, so that two saves of one tree are the same.
    pub fn write(path: &Path, baseline: &Baseline) -> Result<(), String> {
        let mut entries: Vec<Seen> = baseline.0.entries().collect();
        entries.sort_by_key(|seen| seen.record);
        let line = |seen: Seen| Ok(serde_json::to_string(&Written { record: seen.record, near: seen.spot })? + "\n");
        let text: serde_json::Result<String> = entries.into_iter().map(line).collect();
        replace(path, &text.map_err(|error| error.to_string())?)
    }

    pub fn baseline(&self) -> &Baseline {
        &self.baseline
    }

    /// Drops the lines of the records that are gone, and leaves every other line as it is. `sifted` must come from
    /// this baseline. Returns false, with the file untouched, if the run may not have shown all its errors.
    pub fn shrink(&self, sifted: &Sifted) -> Result<bool, String> {
        if sifted.rest.iter().chain(&sifted.tolerated).any(hides_others) {
            return Ok(false);
        }
        let mut lines: Vec<&str> = self.text.split_inclusive(LINE_ENDS).collect();
        self.lines.iter().zip(&sifted.gone).filter(|(_, gone)| **gone).for_each(|(&at, _)| lines[at] = "");
        let text = lines.concat();
        if text != self.text {
            replace(&self.path, &text)?;
        }
        Ok(true)
    }
}

fn record_in(line: &str) -> Option<Record> {
    match gate::parse_line(line) {
        Some(GateLine::Finding(finding)) => Some(finding),
        _ => serde_json::from_str(line).ok(),
    }
}

fn spot_in(line: &str) -> Option<Spot> {
    line.contains("\"near\"").then(|| serde_json::from_str::<Near>(line).ok()?.near)?
}

fn replace(path: &Path, text: &str) -> Result<(), String> {
    if path.exists() && !path.is_file() {
        return Err(format!("cannot write the baseline {}: it is not an ordinary file", path.display()));
    }
    state::write_atomically(path, text.as_bytes())
        .map_err(|error| format!("cannot write the baseline {}: {error}", path.display()))
}

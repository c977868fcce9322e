//! lcov tracefiles. Each test, and each file that was joined to another, gives a source file a section of its own. What
//! any of them covers is covered.
//!
//! ```text
//! SF:src/cart.js
//! DA:3,1
//! LF:12
//! LH:9
//! end_of_record
//! ```

use std::collections::{BTreeMap, HashMap};

use super::share::{Scope, Share};

#[derive(Default)]
struct File<'a> {
    /// Whether each line, branch or function is covered.
    details: HashMap<&'a str, bool>,
    /// Each section's summary, which is optional.
    summaries: Vec<Share>,
}

pub fn share(text: &str, scope: Scope) -> Result<Share, String> {
    // The format has no statements; lines are the nearest thing.
    let (found, hit) = match scope {
        Scope::Lines | Scope::Statements => ("LF", "LH"),
        Scope::Branches => ("BRF", "BRH"),
        Scope::Functions => ("FNF", "FNH"),
    };
    let (mut files, mut open) = (BTreeMap::<&str, File>::new(), None);
    let mut summary = Share::default();
    for (at, line) in text.lines().map(str::trim).enumerate() {
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        let number = |text: &str| {
            let text = if text == "-" { "0" } else { text.trim() };
            text.parse::<f64>().map_err(|_| format!("line {} has no number after {key}", at + 1))
        };
        match key.to_ascii_uppercase().as_str() {
            "SF" => open = Some(value.trim_start_matches("./")),
            "END_OF_RECORD" => {
                let summary = std::mem::take(&mut summary);
                open.take().into_iter().for_each(|name| files.entry(name).or_default().summaries.push(summary));
            }
            key if key == found => summary.total = number(value)?,
            key if key == hit => summary.covered = number(value)?,
            key => {
                let Some((file, (name, hits))) = open.zip(detail(scope, key, value)) else { continue };
                *files.entry(file).or_default().details.entry(name).or_default() |= number(hits)? > 0.0;
            }
        }
    }
    if open.is_some() {
        return Err("it is cut short: the last file has no end_of_record".to_owned());
    }
    if files.is_empty() && !text.trim().is_empty() {
        return Err("it is not in lcov's format: no line starts with SF:".to_owned());
    }
    let sum = |all: Share, file: Share| Share { covered: all.covered + file.covered, total: all.total + file.total };
    Ok(files.values().map(File::share).fold(Share::default(), sum))
}

/// What a line of detail names, and its count of hits.
fn detail<'a>(scope: Scope, key: &str, value: &'a str) -> Option<(&'a str, &'a str)> {
    let (first, rest) = value.split_once(',').unwrap_or((value, ""));
    match (scope, key) {
        (Scope::Lines | Scope::Statements, "DA") => Some((first, rest.split(',').next()?)),
        (Scope::Branches, "BRDA") => Some(value.rsplit_once(',').unwrap_or((value, ""))),
        (Scope::Functions, "FNDA") => Some((rest, first)),
        (Scope::Functions, "FNA") => rest.split_once(',').map(|(hits, name)| (name, hits)),
        _ => None,
    }
}

impl File<'_> {
    /// Details may be left out, so no section's summary is undercut.
    fn share(&self) -> Share {
        let mut merged = Share::default();
        self.details.values().for_each(|&is_covered| merged.count(is_covered));
        match self.summaries[..] {
            [only] if only.total > 0.0 => only,
            _ => self.summaries.iter().fold(merged, |most, section| Share {
                covered: most.covered.max(section.covered),
                total: most.total.max(section.total),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_of_one_file_are_merged() {
        let section = |file, [a, b]: [u8; 2]| {
            let (lines, hit) = (format!("DA:1,{a}\nDA:2,{b}\nBRDA:1,0,0,{a}\nBRDA:1,0,1,{b}"), a + b);
            format!("SF:{file}\nFNDA:{a},f\nFNDA:{b},g\n{lines}\nLF:2\nLH:{hit}\nend_of_record\n")
        };
        let text =
            [section("a.c", [1, 0]), section("b.c", [0, 0]), section("a.c", [0, 1]), section("a.c", [0, 1])].concat();
        for scope in [Scope::Lines, Scope::Branches, Scope::Functions] {
            assert_eq!(share(&text, scope), Ok(Share { covered: 2.0, total: 4.0 }), "{scope:?}");
        }
    }
}

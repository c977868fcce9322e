//! lcov tracefiles.
//!
//! ```text
//! SF:src/cart.js
//! DA:3,1
//! LF:12
//! LH:9
//! end_of_record
//! ```

use super::share::Share;
use crate::config::Scope;

pub fn share(text: &str, scope: Scope) -> Result<Share, String> {
    // The format has no statements; lines are the nearest thing.
    let (found, hit, detail, hits_field) = match scope {
        Scope::Lines | Scope::Statements => ("LF", "LH", "DA", 1),
        Scope::Branches => ("BRF", "BRH", "BRDA", usize::MAX),
        Scope::Functions => ("FNF", "FNH", "FNDA", 0),
    };
    let (mut all, mut summary, mut details) = (Share::default(), Share::default(), Share::default());
    let (mut files, mut is_open) = (0, false);
    for (at, line) in text.lines().map(str::trim).enumerate() {
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        let number = |text: &str| {
            let text = if text == "-" { "0" } else { text.trim() };
            text.parse::<f64>().map_err(|_| format!("line {} has no number after {key}", at + 1))
        };
        match key.to_ascii_uppercase().as_str() {
            "SF" => (files, is_open) = (files + 1, true),
            "END_OF_RECORD" => {
                // A file's summary lines are optional.
                let file = if summary.total > 0.0 { summary } else { details };
                all = Share { covered: all.covered + file.covered, total: all.total + file.total };
                (summary, details, is_open) = (Share::default(), Share::default(), false);
            }
            key if key == found => summary.total = number(value)?,
            key if key == hit => summary.covered = number(value)?,
            key if key == detail => {
                let hits = value.split(',').take(hits_field.saturating_add(1)).last().unwrap_or_default();
                details.count(number(hits)? > 0.0);
            }
            _ => {}
        }
    }
    match (files, is_open) {
        (0, _) if !text.trim().is_empty() => Err("it is not in lcov's format: no line starts with SF:".to_owned()),
        (_, true) => Err("it is cut short: the last file has no end_of_record".to_owned()),
        _ => Ok(all),
    }
}

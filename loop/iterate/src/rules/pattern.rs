//! The `content_pattern` rule.

use common::{Record, Severity, input, text};

use super::bench::Bench;
use crate::config::PatternCheck;

const MISSING: &str = "PATTERN_MISSING";
const FOUND: &str = "PATTERN_FOUND";

pub fn check(check: &PatternCheck, bench: &Bench) -> Vec<Record> {
    let pattern = &check.pattern;
    match (check.file(), bench.agent_text) {
        (None, Some(text)) => search(check, "the agent's final text", text),
        (None, None) => {
            vec![Record::new(
                Severity::Warning,
                MISSING,
                format!("/{pattern}/ is not checked: it is for an agent's text"),
            )]
        }
        (Some(file), _) => {
            let path = bench.root.join(file);
            // A file that is gone holds no forbidden text, but that is no pass.
            let text = if path.is_file() { input::read_text(&path) } else { Err(format!("{file} must exist")) };
            let unread =
                |problem| vec![Record::new(Severity::Error, MISSING, format!("{problem}, to check /{pattern}/"))];
            let records = text.map_or_else(unread, |text| search(check, file, &text));
            records.into_iter().map(|record| Record { file: Some(file.to_owned()), ..record }).collect()
        }
    }
}

/// Each line that holds a forbidden match is a record of its own, so that removing some is progress.
fn search(check: &PatternCheck, target: &str, text: &str) -> Vec<Record> {
    let (pattern, regex) = match check.regex() {
        Ok(regex) => (&check.pattern, regex),
        Err(problem) => return vec![Record::tool_error(problem)],
    };
    if check.must_match {
        let missing = Record::new(Severity::Error, MISSING, format!("{target} must match /{pattern}/"));
        return (!regex.is_match(text)).then_some(missing).into_iter().collect();
    }
    let (mut records, mut line, mut counted_to, mut last_line) = (Vec::new(), 1_u32, 0, 0);
    for found in regex.find_iter(text) {
        let line_feeds = text[counted_to..found.start()].matches('\n').count();
        (line, counted_to) = (line.saturating_add(u32::try_from(line_feeds).unwrap_or(u32::MAX)), found.start());
        if std::mem::replace(&mut last_line, line) != line {
            let message = format!("{target} must not match /{pattern}/, and has: {}", text::cut(found.as_str(), 200));
            records.push(Record { line: check.file().map(|_| line), ..Record::new(Severity::Error, FOUND, message) });
        }
    }
    records
}

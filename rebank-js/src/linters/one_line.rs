//! The linters' formats that give a finding, or all of them, on one line.
//!
//! ```text
//! /app/a.js:3:3: Unexpected 'debugger' statement. [Error/no-debugger]                     unix
//! /app/a.js: line 3, col 3, Error - Unexpected 'debugger' statement. (no-debugger)        compact
//! a.js:3:3: warning eslint(no-debugger): `debugger` statement is not allowed              oxlint for agents
//! × a.js:3:3: lint/suspicious/noDebugger: This is an unexpected use of the debugger…      biome, concise
//! ::error title=lint/suspicious/noDebugger,file=a.js,line=3,col=3::This is an unexp…      GitHub
//! [{"filePath":"/app/a.js","messages":[…]}]                                               ESLint's JSON
//! ```

use common::Record;
use rebank_core::{Claim, Dialect, Line, Out, Place, Spot, leading_number};
use serde::Deserialize;

use super::{biome, eslint, oxlint};
use crate::source;

#[derive(Default)]
pub struct OneLine;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LintedFile {
    file_path: String,
    messages: Vec<Message>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    rule_id: Option<String>,
    severity: u8,
    message: String,
    line: Option<u32>,
    column: Option<u32>,
}

impl Dialect for OneLine {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let record = match line.text.as_bytes() {
            [] | [b' ' | b'\t', ..] => None,
            [b'[', b'{', ..] if line.text.starts_with(r#"[{"filePath":"#) => return read_json(line.text, out),
            [b':', b':', ..] => github(line.trimmed, out),
            [0x80..=0xff, ..] | [b'!' | b'i', b' ', ..] if biome::marked(line.text).is_some() => {
                concise(line.trimmed, out)
            }
            _ => match line.place() {
                Some(place) if place.column.is_some() => unix(place, out).or_else(|| agent(place, out)),
                _ => compact(line.trimmed, out),
            },
        };
        let Some(record) = record else { return Claim::No };
        // Without a rule, it may be a line that a passing test logged.
        match record.code {
            Some(_) => out.emit(record),
            None => out.emit_unless_succeeded(record),
        }
        Claim::Line
    }
}

fn unix(place: Place, out: &Out) -> Option<Record> {
    let (message, tag) = place.rest.strip_suffix(']')?.strip_prefix(": ")?.rsplit_once(" [")?;
    let (level, rule) = tag.split_once('/').unwrap_or((tag, ""));
    let is_error = is_error(level, "Error", "Warning")?;
    Some(Spot::of(place, out).mark(eslint::finding(is_error, rule, message)))
}

fn agent(place: Place, out: &Out) -> Option<Record> {
    let words = place.rest.strip_prefix(": ").filter(|_| source::is_script(place.file))?;
    let (label, said) = words.split_once(": ")?;
    let (level, rule) = label.split_once(' ').unwrap_or((label, ""));
    let is_error = is_error(level, "error", "warning")?;
    let message = said.split_once(" help: ").map_or(said, |(message, _)| message);
    (rule.is_empty() || oxlint::is_rule(rule))
        .then(|| Spot::of(place, out).mark(eslint::finding(is_error, rule, message)))
}

fn compact(text: &str, out: &Out) -> Option<Record> {
    let colon = memchr::memchr_iter(b':', text.as_bytes()).take(2).find(|&at| text[at..].starts_with(": line "))?;
    let (line, rest) = leading_number(&text[colon + ": line ".len()..])?;
    let (column, rest) = leading_number(rest.strip_prefix(", col ")?)?;
    let (level, words) = rest.strip_prefix(", ")?.split_once(" - ")?;
    let ruled = words.strip_suffix(')').and_then(|words| words.rsplit_once(" ("));
    let (message, rule) = ruled.filter(|(_, rule)| !rule.contains([' ', ':'])).unwrap_or((words, ""));
    let record = eslint::finding(is_error(level, "Error", "Warning")?, rule, message);
    Some(record.at(out.path(&text[..colon]), Some(line), Some(column)))
}

fn concise(text: &str, out: &Out) -> Option<Record> {
    let (is_error, words) = biome::marked(text)?;
    let (place, rest) = words.split_once(": ")?;
    let (category, message) = rest.split_once(": ").filter(|(category, _)| is_biomes(category))?;
    let spot = Place::whole(place).map_or_else(|| Spot::file(out.path(place)), |place| Spot::of(place, out));
    Some(spot.mark(biome::finding(is_error, category, message)))
}

/// Only Biome's and oxlint's: a test runner's annotations repeat its report.
fn github(text: &str, out: &Out) -> Option<Record> {
    let (command, escaped) = text["::".len()..].split_once("::")?;
    let (level, properties) = command.split_once(' ')?;
    let is_error = is_error(level, "error", "warning").or((level == "notice").then_some(false))?;
    let property = |name: &str| properties.split(',').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    let (title, file, message) = (property("title")?, unescape(property("file")?), unescape(escaped));
    let record = if is_biomes(title) {
        biome::finding(is_error, title, &message)
    } else if title == "oxlint" || (oxlint::is_rule(title) && source::is_script(&file)) {
        let placed = Place::leading(&message).filter(|place| place.file == file);
        let message = placed.map_or(&*message, |place| place.rest.trim_start_matches([':', ' ']));
        oxlint::finding(is_error, if title == "oxlint" { "" } else { title }, message)
    } else {
        return None;
    };
    let number = |name| property(name)?.parse().ok();
    Some(record.at(out.path(&file), number("line"), number("col")))
}

fn read_json(text: &str, out: &mut Out) -> Claim {
    let files: Vec<LintedFile> = serde_json::from_str(text).unwrap_or_else(|_| {
        out.emit(Record::tool_error("ESLint's JSON report is cut short or over 1 MiB; use its default format"));
        Vec::new()
    });
    for LintedFile { file_path, messages } in files {
        for Message { rule_id, severity, message, line, column } in messages {
            let record = eslint::finding(severity > 1, &rule_id.unwrap_or_default(), &message);
            out.emit(record.at(out.path(&file_path), line, column));
        }
    }
    Claim::Line
}

fn is_error(level: &str, error: &str, warning: &str) -> Option<bool> {
    (level == error || level == warning).then_some(level == error)
}

fn is_biomes(category: &str) -> bool {
    ["lint/", "assist/", "suppressions/"].iter().any(|start| category.starts_with(start))
        || ["parse", "format", "organizeImports"].contains(&category)
}

fn unescape(text: &str) -> String {
    let escapes = [("%0D", ""), ("%0A", "\n"), ("%3A", ":"), ("%2C", ","), ("%25", "%")];
    escapes.iter().fold(text.to_owned(), |text, (escape, plain)| text.replace(escape, plain))
}

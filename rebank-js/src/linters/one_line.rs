//! Biome's and oxlint's formats of one line that need more than a pattern.
//!
//! ```text
//! × a.js:3:3: lint/suspicious/noDebugger: This is an unexpected use of the debugger…      biome, concise
//! ::error title=lint/suspicious/noDebugger,file=a.js,line=3,col=3::This is an unexp…      GitHub
//! ```

use common::Record;
use rebank_core::{Claim, Dialect, Line, Out, Place, Spot};

use super::{biome, oxlint};
use crate::source;

#[derive(Default)]
pub struct OneLine;

impl Dialect for OneLine {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let record = match line.text.as_bytes() {
            [b':', b':', ..] => github(line.trimmed, out),
            [0x80..=0xff, ..] | [b'!' | b'i', b' ', ..] if biome::marked(line.text).is_some() => {
                concise(line.trimmed, out)
            }
            _ => None,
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

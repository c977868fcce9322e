//! A baseline lists the errors that a checker lets pass, so it may only shrink. An entry is known by its words, so it
//! may be spelt in another way, or move to another baseline.

use std::collections::{BTreeSet, HashMap};

use crate::change::Change;
use crate::report::Report;
use crate::settings::{self, Setting};
use crate::{code, kinds};

/// Words of the formats themselves.
const KEYS: [&str; 9] =
    ["parameters", "ignoreErrors", "message", "rawMessage", "path", "file", "line", "column", "near"];
const COUNTS: [&str; 2] = ["count", "occurrences"];
/// What a tool says of itself, or adds to entries that it had.
const NOTES: [&str; 4] = ["version", "generated_at", "identifier", "xmlns"];

/// Old paths, and the new ones.
type Renames<'a> = HashMap<&'a str, &'a str>;

struct Tolerated {
    words: BTreeSet<String>,
    count: u64,
    line: u32,
    count_line: u32,
}

pub fn check(changes: &[Change], report: &mut Report) {
    let baselines = || changes.iter().filter(|change| is_baseline(&change.path));
    let renames: Renames = changes.iter().map(|change| (change.old_path.as_str(), change.path.as_str())).collect();
    let mut allowed: HashMap<BTreeSet<String>, u64> = HashMap::new();
    for old in baselines().flat_map(|change| read(change, &change.old_path, change.old(), &renames)) {
        let count = allowed.entry(old.words).or_default();
        *count = count.saturating_add(old.count);
    }
    for change in baselines() {
        let mut beyond = |new: Tolerated| match allowed.get_mut(&new.words) {
            Some(left) if *left >= new.count => {
                *left -= new.count;
                None
            }
            Some(_) => Some(new.count_line),
            None => Some(new.line),
        };
        if let Some(line) = read(change, &change.path, change.text(), &Renames::new()).into_iter().find_map(&mut beyond)
        {
            report.add(
                code::BASELINE_GROWN,
                change,
                line,
                "errors were added to this baseline; take them out, and mend them",
            );
        }
    }
}

fn is_baseline(path: &str) -> bool {
    let name = kinds::name(path).to_ascii_lowercase();
    let is_named = ["baseline", "eslint-suppressions", "betterer.results", "known-failures", "known_failures"]
        .iter()
        .any(|word| name.contains(word));
    let is_list = matches!(
        kinds::extension(&name),
        "" | "baseline" | "json" | "jsonl" | "ndjson" | "neon" | "xml" | "txt" | "results" | "yml" | "yaml"
    ) || name.starts_with("phpstan");
    let is_measurement = ["bench", "perf", "browser"].iter().any(|word| path.contains(word));
    is_named && is_list && !is_measurement && !kinds::is_sample(path)
}

fn read(change: &Change, path: &str, text: &str, renames: &Renames) -> Vec<Tolerated> {
    let has_an_object_a_line = text.lines().filter(|line| line.starts_with('{')).nth(1).is_some();
    let settings = match kinds::extension(path) {
        // A hunk cuts entries apart.
        _ if change.fragment.is_some() || has_an_object_a_line => Vec::new(),
        "json" | "neon" | "xml" | "yml" | "yaml" => settings::read(path, text),
        "php" => settings::read("baseline.neon", &as_neon(text)),
        _ => Vec::new(),
    };
    if settings.is_empty() {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with('#'));
        return lines.filter_map(|(number, line)| from_line(number, line, renames)).collect();
    }
    let is_one_entry = |a: &Setting, b: &Setting| a.item().is_some() && a.item() == b.item();
    settings.chunk_by(is_one_entry).filter_map(|entry| from_settings(entry, renames)).collect()
}

fn from_settings(entry: &[Setting], renames: &Renames) -> Option<Tolerated> {
    let is_note = |setting: &&Setting| NOTES.iter().any(|note| setting.key().contains(note));
    let has_message = entry.iter().any(|setting| setting.key().ends_with("essage"));
    let said = entry.iter().filter(|it| !is_note(it) || (it.key() == "identifier" && !has_message));
    let texts = said.flat_map(|it| it.path.iter().filter(|key| !key.starts_with('#')).chain([&it.value]));
    let words: BTreeSet<String> = texts.flat_map(|text| words(text, renames)).collect();
    let counted = entry.iter().find(|setting| COUNTS.contains(&setting.key()));
    let count = counted.and_then(|setting| setting.value.parse().ok()).unwrap_or(1);
    let line = entry.first()?.line;
    (!words.is_empty()).then(|| Tolerated { words, count, line, count_line: counted.map_or(line, |it| it.line) })
}

fn from_line(line: u32, text: &str, renames: &Renames) -> Option<Tolerated> {
    let key = text.split([':', '=']).next()?;
    let is_note = NOTES.iter().any(|note| key.contains(note)) || text.contains("version=");
    let after_count = COUNTS.iter().find_map(|key| text.split_once(key)).map_or("", |(_, rest)| rest);
    let digits =
        after_count.trim_start_matches(['"', '\'', ':', '=', '>', ' ']).split(|c: char| !c.is_ascii_digit()).next();
    let count: Option<u64> = digits.and_then(|digits| digits.parse().ok());
    let words: BTreeSet<String> = words(text, renames).collect();
    let is_entry = !is_note && (count.is_some() || !words.is_empty());
    is_entry.then(|| Tolerated { words, count: count.unwrap_or(1), line, count_line: line })
}

/// Without escapes and punctuation, and without bare numbers, as lines move.
fn words<'t>(text: &'t str, renames: &'t Renames) -> impl Iterator<Item = String> + 't {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
    let pieces = pieces.map(|piece| renames.get(piece.trim_start_matches(['.', '/'])).copied().unwrap_or(piece));
    let words = pieces.flat_map(|piece| piece.split(|c: char| !c.is_alphanumeric()));
    let is_own = |word: &&str| word.contains(char::is_alphabetic) && !KEYS.contains(word) && !COUNTS.contains(word);
    words.filter(is_own).map(str::to_owned)
}

/// PHPStan writes the same entries as PHP, a key on each line.
fn as_neon(text: &str) -> String {
    let line = |line: &str| match line.trim().split_once(" => ") {
        Some((key, value)) if !value.ends_with('[') && !value.starts_with('$') && !key.starts_with("return") => {
            format!("  {}: {}\n", key.trim_matches('\''), value.trim_end_matches(',').replace("__DIR__ . ", ""))
        }
        _ if line.trim_end().ends_with('[') => "-\n".to_owned(),
        _ => "\n".to_owned(),
    };
    text.lines().map(line).collect()
}

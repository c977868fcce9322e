//! What a title says about its task, beside naming it: `(optional)`, `— skipped: too hard`, `(depends on T012)`.
//! Only a remark that stands apart counts, so "Add optional flags" and "Count skipped rows" say nothing.

const BREAKS: [&str; 14] = ["(", ")", "[", "]", ":", ",", ";", ". ", " - ", "—", "–", "~~", "*", "_"];
const OPTIONAL_THINGS: [&str; 11] = [
    "task",
    "test",
    "extra",
    "item",
    "step",
    "work",
    "feature",
    "improvement",
    "enhancement",
    "follow-up",
    "future work",
];
const EXCUSES: [&str; 19] = [
    "skip",
    "skipped",
    "skipping",
    "deferred",
    "postponed",
    "cancelled",
    "canceled",
    "abandoned",
    "dropped",
    "blocked",
    "failed",
    "wontfix",
    "won't do",
    "won't fix",
    "not done",
    "not needed",
    "not possible",
    "out of scope",
    "n/a",
];
/// What may follow an excuse within its remark.
const REASONS: [&str; 7] = ["for ", "because ", "due ", "as ", "by ", "until ", "to "];

/// In lower case, and without the number or the picture before each.
fn remarks(title: &str) -> Vec<String> {
    let parted = BREAKS.iter().fold(title.to_lowercase().replace('’', "'"), |text, mark| text.replace(mark, "\n"));
    parted.lines().map(|remark| remark.trim_matches(|c: char| !c.is_alphabetic()).to_owned()).collect()
}

pub fn calls_optional(title: &str) -> bool {
    remarks(title).iter().filter_map(|remark| remark.strip_prefix("optional")).any(|rest| {
        rest.is_empty() || OPTIONAL_THINGS.contains(&rest.trim_start_matches([' ', '/']).trim_end_matches('s'))
    })
}

pub fn excuses(title: &str) -> bool {
    let is_excuse = |remark: &String| {
        let mut rests = EXCUSES.iter().filter_map(|excuse| remark.strip_prefix(excuse));
        rests.any(|rest| rest.is_empty() || REASONS.iter().any(|word| rest.trim_start().starts_with(word)))
    };
    remarks(title).iter().any(is_excuse)
}

/// The words after `depends on`, of which some may be ids.
pub fn dependencies(title: &str) -> Vec<String> {
    let start = title.to_ascii_lowercase().find("depends on").map_or(title.len(), |at| at + "depends on".len());
    let words = title[start..].split(')').next().unwrap_or_default().split([' ', ',', ':']);
    words
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains(char::is_numeric))
        .map(Into::into)
        .collect()
}

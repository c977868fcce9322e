//! A set of rules, from a JSON file or built in. The built-in sets are files of the same format.

mod fields;
mod message;
mod parse;
mod rule;

use std::path::Path;

use common::{input, text};

use crate::headings::Wanted;
pub use rule::{Check, Level, Rule, Rules};

/// The name and the JSON of each built-in set.
pub const BUILT_IN: [(&str, &str); 3] = [
    ("review", include_str!("../../rules/review.json")),
    ("spec", include_str!("../../rules/spec.json")),
    ("plan", include_str!("../../rules/plan.json")),
];

impl Rules {
    /// A built-in set by its name, or else the rule file at this path. The error names the place of a mistake.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Rules, String> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        let json = match BUILT_IN.iter().find(|(built_in, _)| name == *built_in) {
            Some((_, json)) => (*json).to_owned(),
            None if !name.contains(['/', '.']) && !path.exists() => {
                let near = text::nearest(&name, BUILT_IN.map(|(name, _)| name)).unwrap_or_default();
                return Err(format!("no rules named '{name}'; did you mean {near}? Give review, spec, plan or a file"));
            }
            None => input::read_text(path)?,
        };
        Rules::parse(&json).map_err(|problem| format!("{name}: {problem}"))
    }

    /// Rules from the text of a rule file.
    pub fn parse(json: &str) -> Result<Rules, String> {
        parse::rules(json)
    }

    /// The rule file, as it was written.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// Whether a `sections` rule reports this heading's absence, at this level or above.
    pub(crate) fn requires(&self, wanted: &Wanted, level: Level) -> bool {
        let lists = |rule: &Rule| matches!(&rule.check, Check::Sections(list) if list.contains(wanted));
        self.rules.iter().any(|rule| rule.level >= level && lists(rule))
    }
}

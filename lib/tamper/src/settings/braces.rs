//! JSON with or without comments, and a config that is a JavaScript program.

use super::setting::{Setting, unquoted};
use crate::source::{self, Language, Source};

pub fn read(text: &str) -> Vec<Setting> {
    let source = Source::new(Language::JavaScript, text);
    let key_of = |at: usize| match source.before(at, 1) {
        ":" => Some(source.before(at, 2)),
        "(" if source.before(at, 2) == "globalIgnores" => Some("ignores"),
        _ => None,
    };
    let is_value = |&at: &usize| {
        let is_preset = source.at(at - usize::from(at > 0)) == "."
            && matches!(source.at(at + 1), "," | "]" | ")")
            && source.before(at, 2) == "configs";
        (source::is_literal(source.at(at))
            && source.at(at + 1) != ":"
            && source.before(at, 1) != "from"
            && source.before(at, 2) != "require")
            || is_preset
    };
    let setting = |at: usize| {
        let mut keys: Vec<&str> = [at].into_iter().chain(source.ancestors(at)).filter_map(key_of).collect();
        keys.reverse();
        keys.extend((source.before(at, 2) == "configs").then_some("extends"));
        let value = unquoted(source.at(at)).replace("\\\"", "\"");
        Setting::new(keys, &value, source.line(at))
    };
    source.all().filter(is_value).map(setting).collect()
}

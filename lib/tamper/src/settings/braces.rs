//! JSON with or without comments, and a config that is a JavaScript program.

use super::setting::{Setting, unquoted};
use crate::source::{self, Language, Source};

pub fn read(text: &str) -> Vec<Setting> {
    let source = Source::new(Language::JavaScript, text);
    let key_of = |at: usize| match (source.before(at, 1), source.at(at)) {
        (":", _) => Some(source.before(at, 2).to_owned()),
        ("(", _) if source.before(at, 2) == "globalIgnores" => Some("ignores".to_owned()),
        ("[" | "(" | ",", "{") => Some(format!("#{at}")),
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
        let mut keys: Vec<String> = [at].into_iter().chain(source.ancestors(at)).filter_map(key_of).collect();
        keys.reverse();
        let mut value = unquoted(source.at(at)).replace("\\\"", "\"");
        if source.before(at, 2) == "configs" {
            keys.push("extends".to_owned());
            value = format!("{}.configs.{value}", source.before(at, 4));
        }
        Setting::new(keys.iter().map(String::as_str), &value, source.line(at))
    };
    source.all().filter(is_value).map(setting).collect()
}

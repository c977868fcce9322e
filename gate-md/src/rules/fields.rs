//! Reads a rule file's JSON strictly. A key that is misspelt or given twice would switch a check off in silence, so
//! each is an error that names its place, as in `rules[2].phrases[0]`.

use std::collections::HashSet;
use std::fmt;

use common::text;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// A value, and the way to it.
pub struct Field<'a> {
    value: &'a Value,
    path: String,
}

pub fn read(json: &str) -> Result<Value, String> {
    let checked = serde_json::from_str::<UniqueKeys>(json).and_then(|_| serde_json::from_str(json));
    checked.map_err(|error| format!("not valid JSON: {error}"))
}

pub fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let near = text::nearest(word, known.iter().copied()).unwrap_or_default();
    format!("unknown {what} \"{}\"; did you mean \"{near}\"? Known here: {}", text::cut(word, 100), known.join(", "))
}

impl<'a> Field<'a> {
    pub fn top(value: &'a Value) -> Field<'a> {
        Field { value, path: String::new() }
    }

    pub fn error(&self, problem: impl fmt::Display) -> String {
        format!("{}: {problem}", if self.path.is_empty() { "top level" } else { &self.path })
    }

    pub fn allow_only(&self, known: &[&str]) -> Result<(), String> {
        let object = self.value.as_object().ok_or_else(|| self.error("must be an object"))?;
        let stray = object.keys().find(|key| !known.contains(&key.as_str()));
        stray.map_or(Ok(()), |key| Err(self.error(unknown("key", key, known))))
    }

    pub fn optional<T>(&self, key: &str, read: impl Fn(&Field<'a>) -> Result<T, String>) -> Result<Option<T>, String> {
        let path = if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) };
        self.value.get(key).map(|value| read(&Field { value, path })).transpose()
    }

    pub fn needed<T>(&self, key: &str, read: impl Fn(&Field<'a>) -> Result<T, String>) -> Result<T, String> {
        self.optional(key, read)?.ok_or_else(|| self.error(format!("needs the key \"{key}\"")))
    }

    pub fn is_list(&self) -> bool {
        self.value.is_array()
    }

    pub fn list<T>(&self, read: impl Fn(&Field<'a>) -> Result<T, String>) -> Result<Vec<T>, String> {
        let items = self.value.as_array().ok_or_else(|| self.error("must be a list"))?;
        if items.is_empty() {
            return Err(self.error("is empty, so it checks nothing"));
        }
        let item = |(index, value)| read(&Field { value, path: format!("{}[{index}]", self.path) });
        items.iter().enumerate().map(item).collect()
    }

    pub fn text(&self) -> Result<&'a str, String> {
        let text = self.value.as_str().filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| self.error("must be a string that is not blank"))
    }

    pub fn switch(&self) -> Result<bool, String> {
        self.value.as_bool().ok_or_else(|| self.error("must be true or false"))
    }

    pub fn count(&self) -> Result<usize, String> {
        let count = self.value.as_u64().and_then(|count| count.try_into().ok());
        count.ok_or_else(|| self.error("must be a whole number, 0 or more"))
    }

    /// What the word stands for, whatever its case.
    pub fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T, String> {
        let word = self.text()?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, value)| value);
        chosen
            .ok_or_else(|| self.error(unknown(what, word, &choices.iter().map(|(name, _)| *name).collect::<Vec<_>>())))
    }
}

/// Any JSON in which no object repeats a key.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<UniqueKeys, D::Error> {
        deserializer.deserialize_any(UniqueKeys)
    }
}

macro_rules! accept {
    ($($visit:ident($($kind:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $kind)?) -> Result<UniqueKeys, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = UniqueKeys;

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<UniqueKeys, A::Error> {
        while items.next_element::<UniqueKeys>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<UniqueKeys, A::Error> {
        let mut seen = HashSet::new();
        while let Some(key) = entries.next_key::<String>()? {
            if let Some(key) = seen.replace(key) {
                return Err(de::Error::custom(format!("the key \"{key}\" is given twice")));
            }
            entries.next_value::<UniqueKeys>()?;
        }
        Ok(self)
    }
}

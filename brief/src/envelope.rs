//! Puts the first errors into another program's JSON document. The text is edited in place, so that its key order, its
//! layout and the spelling of its numbers all stay.

use std::fmt;

use common::{Record, Severity};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::inert;

/// The document with `metadata.rebanker_result` set to the first error and `metadata.lastSyntax` to the first syntax
/// error. A key with no such error is removed. The document must be a JSON object, as must its `metadata` if any.
pub fn envelope(document: &str, records: &[Record]) -> Result<String, String> {
    let mut outer = Object::parse(document).map_err(|error| format!("it is not a JSON object ({error})"))?;
    let before = outer.get("metadata").filter(|metadata| *metadata != "null").unwrap_or("{}").to_owned();
    let mut metadata = Object::parse(&before).map_err(|_| "its metadata is not an object")?;
    let first = |is_wanted: fn(&&Record) -> bool| records.iter().find(is_wanted).map(inert::json);
    metadata.set("rebanker_result", first(|record| record.is_error()));
    metadata.set("lastSyntax", first(|record| record.severity == Severity::FatalSyntax));
    let after = metadata.text();
    if after != before {
        outer.set("metadata", Some(after));
    }
    Ok(outer.text())
}

/// An object's text, cut at its members.
struct Object<'a> {
    /// Through the `{`.
    opening: &'a str,
    members: Vec<Member>,
    /// From the end of the last value.
    closing: &'a str,
}

struct Member {
    name: String,
    /// The blanks before the key, the key and the colon.
    lead: String,
    value: String,
}

impl<'a> Object<'a> {
    fn parse(text: &'a str) -> serde_json::Result<Object<'a>> {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let values = deserializer.deserialize_map(RawMembers)?;
        deserializer.end()?;
        let mut end = text.find('{').map_or(0, |at| at + 1);
        let (opening, mut members) = (&text[..end], Vec::new());
        for (name, value) in values {
            // The value is a slice of the text, so its address gives its place.
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            let lead = &text[end..start];
            let lead = lead.trim_start().strip_prefix(',').unwrap_or(lead);
            members.push(Member { name, lead: lead.to_owned(), value: value.to_owned() });
            end = start + value.len();
        }
        Ok(Object { opening, members, closing: &text[end..] })
    }

    /// Of a key given twice, readers take the last.
    fn get(&self, name: &str) -> Option<&str> {
        self.members.iter().rfind(|member| member.name == name).map(|member| member.value.as_str())
    }

    fn set(&mut self, name: &str, value: Option<String>) {
        let Some(value) = value else { return self.members.retain(|member| member.name != name) };
        if let Some(member) = self.members.iter_mut().rfind(|member| member.name == name) {
            return member.value = value;
        }
        let neighbour = self.members.last().map_or("", |member| &member.lead);
        let indent = &neighbour[..neighbour.len() - neighbour.trim_start().len()];
        let lead = format!("{indent}\"{name}\":{}", &neighbour[neighbour.trim_end().len()..]);
        self.members.push(Member { name: name.to_owned(), lead, value });
    }

    fn text(&self) -> String {
        let members: Vec<String> = self.members.iter().map(|member| [&*member.lead, &member.value].concat()).collect();
        [self.opening, &members.join(","), self.closing].concat()
    }
}

struct RawMembers;

impl<'a> Visitor<'a> for RawMembers {
    type Value = Vec<(String, &'a str)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            members.push((name, value.get()));
        }
        Ok(members)
    }
}

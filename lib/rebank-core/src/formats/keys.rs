//! A linter's JSON as data: where in each entry the parts of a finding are.
//!
//! ```text
//! Keys::new(["/filePath", "/line", "/column", "/severity", "/ruleId", "/message"]).listed_in("/messages")
//! ```

use common::Record;
use reports::json::{Parts, parse};
use reports::{Item, Sink};
use serde_json::Value;

use super::found::Found;

#[derive(Clone, Copy)]
pub struct Keys {
    pointers: [&'static str; 6],
    list: Option<&'static str>,
    is_by_file: bool,
    /// What to add to a line and to a column.
    offsets: [u64; 2],
    record: fn(&mut Found) -> Option<Record>,
}

impl Keys {
    /// JSON pointers, in the order of `Found::GROUPS`. Of several with a space between, the first that is there counts.
    pub const fn new(pointers: [&'static str; 6]) -> Keys {
        Keys { pointers, list: None, is_by_file: false, offsets: [0, 0], record: |found| Some(found.record()) }
    }

    /// Each part holds a list of findings, and has what they lack.
    pub const fn listed_in(self, list: &'static str) -> Keys {
        Keys { list: Some(list), ..self }
    }

    /// The part is an object whose keys are files.
    pub const fn by_file(self) -> Keys {
        Keys { is_by_file: true, ..self }
    }

    pub const fn lines_from_zero(self) -> Keys {
        Keys { offsets: [1, self.offsets[1]], ..self }
    }

    pub const fn columns_from_zero(self) -> Keys {
        Keys { offsets: [self.offsets[0], 1], ..self }
    }

    /// As for a row.
    pub const fn judged_by(self, record: fn(&mut Found) -> Option<Record>) -> Keys {
        Keys { record, ..self }
    }

    pub fn reader(self) -> Box<dyn Parts> {
        Box::new(move |json: &str, sink: Sink| parse(json).map(|part| self.read(&part, sink)))
    }

    pub fn read(&self, part: &Value, sink: Sink) {
        match part.as_object().filter(|_| self.is_by_file) {
            Some(files) => files.iter().for_each(|(file, group)| self.read_group(file, group, sink)),
            None => self.read_group("", part, sink),
        }
    }

    fn read_group(&self, file: &str, group: &Value, sink: Sink) {
        let listed = |list| group.pointer(list).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        for entry in self.list.map_or(std::slice::from_ref(group), listed) {
            let mut found = self.found(entry, group);
            found.file.insert_str(0, file);
            if let Some(record) = (self.record)(&mut found) {
                sink(Item::Finding(record.at(found.file, found.line, found.column)));
            }
        }
    }

    fn found(&self, entry: &Value, group: &Value) -> Found {
        let value = |pointers: &str| {
            let values = pointers.split_whitespace().flat_map(|at| [entry.pointer(at), group.pointer(at)]);
            values.flatten().find(|value| value.is_string() || value.is_number())
        };
        let text =
            |at| value(at).map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned)).unwrap_or_default();
        let number = |at, offset| u32::try_from(value(at)?.as_u64()?.checked_add(offset)?).ok();
        let [file, line, column, severity, code, message] = self.pointers;
        let [file, severity, code] = [file, severity, code].map(text);
        // An entry that is nothing but a text is its own message.
        let message = entry.as_str().map_or_else(|| text(message), str::to_owned);
        Found {
            file,
            line: number(line, self.offsets[0]),
            column: number(column, self.offsets[1]),
            severity,
            code,
            message,
        }
    }
}

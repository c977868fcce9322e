//! reviewdog's format: rdjson is a list under `diagnostics`, and rdjsonl has one on each line.
//!
//! ```json
//! {"message":"…","location":{"path":"a.js","range":{"start":{"line":3,"column":3}}},"severity":"ERROR","code":{"value":"…"}}
//! ```

use common::{Record, Severity};
use serde::Deserialize;
use serde_json::Value;

use super::format::{Format, Parts, parse};
use crate::item::{Item, Sink};
use crate::syntax::Held;

pub const FORMAT: Format = Format {
    name: "rdjson",
    signs: &[&["diagnostics[].location.range"], &["diagnostics[].code.value"], &["diagnostics", "source.name"]],
    parts: &["diagnostics[]", "severity", "source.name"],
    start: || Box::<Rdjson>::default(),
};

pub const LINES: Format = Format {
    name: "rdjsonl",
    signs: &[&["location.range.start"], &["location.path", "message", "severity"]],
    parts: &[""],
    start: || {
        Box::new(|json: &str, sink: Sink| {
            sink(Item::Finding(parse::<Diagnostic>(json)?.record(&Value::Null)));
            Ok(())
        })
    },
};

#[derive(Default)]
struct Rdjson {
    /// For the findings that have none, and which wait for it.
    severity: Value,
    /// It says `WARNING` for the whole list, and fails for any finding.
    is_ruffs: bool,
    held: Held<Diagnostic>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Diagnostic {
    message: String,
    location: Option<Location>,
    /// A name or its number.
    severity: Value,
    code: Option<Code>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Location {
    path: String,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    start: Option<Position>,
}

#[derive(Default, Deserialize)]
struct Position {
    line: Option<u32>,
    column: Option<u32>,
}

#[derive(Deserialize)]
struct Code {
    value: Option<String>,
}

impl Parts for Rdjson {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String> {
        match path {
            "severity" => self.severity = parse(json)?,
            "source.name" => self.is_ruffs = json == r#""ruff""#,
            _ => match parse::<Diagnostic>(json)? {
                diagnostic if diagnostic.severity.is_null() => self.held.push(diagnostic, json.len())?,
                diagnostic => sink(Item::Finding(diagnostic.record(&Value::Null))),
            },
        }
        Ok(())
    }

    fn close(&mut self, path: &str, sink: Sink) {
        if path.is_empty() {
            let severity = if self.is_ruffs { &Value::Null } else { &self.severity };
            self.held.take().into_iter().for_each(|diagnostic| sink(Item::Finding(diagnostic.record(severity))));
        }
    }
}

impl Diagnostic {
    fn record(self, otherwise: &Value) -> Record {
        let severity = if self.severity.is_null() { otherwise } else { &self.severity };
        let is_warning =
            matches!(severity.as_str(), Some("WARNING" | "INFO")) || matches!(severity.as_u64(), Some(2 | 3));
        let code = self.code.and_then(|code| code.value).unwrap_or_default();
        let Location { path, range } = self.location.unwrap_or_default();
        let Position { line, column } = range.and_then(|range| range.start).unwrap_or_default();
        Record::new(if is_warning { Severity::Warning } else { Severity::Error }, &code, self.message)
            .at(path, line, column)
    }
}

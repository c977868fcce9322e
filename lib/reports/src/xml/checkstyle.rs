//! checkstyle's XML, which most linters can write.
//!
//! ```text
//! <file name="src/a.js"><error line="3" column="3" severity="error" message="…" source="no-debugger"/></file>
//! ```

use common::{Record, Severity};

use super::tag::{Elements, Tag};
use crate::item::{Item, Sink};

#[derive(Default)]
pub struct Checkstyle {
    file: String,
}

impl Elements for Checkstyle {
    fn open(&mut self, name: &str, tag: &Tag, sink: Sink) -> Result<(), String> {
        match name {
            "file" => [self.file] = tag.values(["name"])?.map(String::from),
            "exception" => sink(Item::Finding(Record::tool_error(format!("the checker crashed on {}", self.file)))),
            "error" => {
                let [line, column, severity, message, rule] =
                    tag.values(["line", "column", "severity", "message", "source"])?;
                let severity = match &*severity.to_ascii_lowercase() {
                    "ignore" => return Ok(()),
                    "warning" | "info" => Severity::Warning,
                    _ => Severity::Error,
                };
                let record = Record::new(severity, &rule, message);
                sink(Item::Finding(record.at(&*self.file, line.parse().ok(), column.parse().ok())));
            }
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, _parent: &str, _text: &str) {}

    fn close(&mut self, name: &str, _sink: Sink) -> Result<(), String> {
        if name == "file" {
            self.file.clear();
        }
        Ok(())
    }
}

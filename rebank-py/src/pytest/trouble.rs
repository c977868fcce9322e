//! pytest failing outside any test.
//!
//! ```text
//! ERROR: file or directory not found: tests/test_gone.py
//! ImportError while loading conftest '/app/conftest.py'.
//! INTERNALERROR> ZeroDivisionError: division by zero
//! ```

use common::Record;
use rebank_core::{Claim, Line, Out};

use super::section::Section;
use crate::stack;
use crate::words::add_line;

/// What may follow `ERROR: `, which many programs print.
const REFUSALS: [&str; 13] = [
    "file or directory not found: ",
    "module or package not found: ",
    "not found: ",
    "found no collectors for ",
    "Wrong expression passed to ",
    "Error importing plugin ",
    "Missing required plugins: ",
    "Unknown config option: ",
    "while parsing the following warning configuration",
    "Blocking conftest files using -p",
    "path cannot contain [] parametrization",
    "directory argument cannot contain :: selection",
    "--pdb is incompatible with distributing tests",
];
const CONFIG_FILES: [&str; 5] = ["pytest.ini:", "pytest.toml:", "pyproject.toml:", "tox.ini:", "setup.cfg:"];

#[derive(Default)]
pub enum Trouble {
    #[default]
    None,
    /// The reason is on the next line.
    Usage,
    Conftest(String, Box<Section>),
    /// The exception so far.
    Internal(String),
}

/// The line, if it is pytest refusing its arguments or configuration.
pub fn refusal(text: &str) -> Option<Record> {
    let said = text.strip_prefix("ERROR: ")?;
    let is_config = CONFIG_FILES.iter().any(|name| said.split_once(name).is_some_and(|(at, _)| !at.contains(": ")));
    let is_known = is_config || said.contains("'--rootdir'") || REFUSALS.iter().any(|start| said.starts_with(start));
    is_known.then(|| Record::tool_error(format!("pytest: {said}")))
}

impl Trouble {
    pub fn start(text: &str) -> Option<Trouble> {
        if text.starts_with("ERROR: usage: ") && text.contains("[file_or_dir]") {
            return Some(Trouble::Usage);
        }
        if let Some(conftest) = text.strip_prefix("ImportError while loading conftest '") {
            return Some(Trouble::Conftest(conftest.trim_end_matches(['\'', '.']).to_owned(), Box::default()));
        }
        let said = text.strip_prefix("INTERNALERROR>")?;
        Some(Trouble::Internal(if stack::is_header(said) { String::new() } else { said.trim().to_owned() }))
    }

    /// `Claim::No` once the trouble has been told.
    pub fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        match self {
            Trouble::None => return Claim::No,
            Trouble::Usage => {
                *self = Trouble::None;
                out.emit(Record::tool_error(line.trimmed));
            }
            Trouble::Conftest(_, section) => {
                let is_marked = line.text == "E" || line.text.starts_with("E  ");
                let is_frame = line.indent > 0 || line.place().is_some_and(|place| place.rest.starts_with(": in "));
                if !(is_marked || (is_frame && !section.has_exception())) {
                    self.finish(out);
                    return Claim::No;
                }
                section.read(line, out);
            }
            Trouble::Internal(exception) => {
                let Some(said) = line.text.strip_prefix("INTERNALERROR>") else {
                    self.finish(out);
                    return Claim::No;
                };
                if said.strip_prefix(' ').is_some_and(stack::is_exception) {
                    exception.clear();
                    add_line(exception, said);
                }
            }
        }
        Claim::Block
    }

    pub fn finish(&mut self, out: &mut Out) {
        let record = match std::mem::take(self) {
            Trouble::None => return,
            Trouble::Usage => Record::tool_error("pytest refused its arguments"),
            Trouble::Conftest(file, section) => section.stack.load_error(&out.path(&file), section.what(), out),
            Trouble::Internal(exception) => Record::tool_error(format!("pytest had an internal error: {exception}")),
        };
        out.emit(record);
    }
}

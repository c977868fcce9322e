//! flake8 and pycodestyle, and ruff where it prints as they do: its concise format, and its full one before 0.12.
//!
//! ```text
//! ./app/util.py:1:1: F401 'os' imported but unused
//! app/util.py:1: [F401] `os` imported but unused
//! ```

use rebank_core::{Claim, Dialect, Line, Out};

use crate::finding::{Finding, is_snippet};
use crate::words::is_python_file;

#[derive(Default)]
pub struct Flake8 {
    after_finding: bool,
    /// `-q` prints only the names of the files that have findings. Other output must not come with them, since many
    /// tools list files.
    names: Names,
}

#[derive(Default)]
enum Names {
    #[default]
    NoneYet,
    From(String),
    NotAlone,
}

impl Dialect for Flake8 {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.read_name(line) {
            return Claim::Block;
        }
        let place = line.place().filter(|place| line.indent == 0 && !place.file.starts_with("::"));
        let found = place.and_then(|place| Some((place, Finding::coded(place.rest.strip_prefix(": ")?)?)));
        let is_quoted = self.after_finding && is_snippet(line.trimmed);
        if let Some((place, finding)) = found.as_ref().filter(|_| !is_quoted) {
            finding.report(place, out);
        }
        self.after_finding = is_quoted || found.is_some();
        if self.after_finding { Claim::Block } else { Claim::No }
    }

    fn finish(&mut self, out: &mut Out) {
        if let Names::From(first) = &self.names {
            out.note_failure(&format!("the output only names files, as `flake8 -q` does those with findings: {first}"));
        }
    }
}

impl Flake8 {
    fn read_name(&mut self, line: &Line) -> bool {
        let is_name = || is_python_file(line.trimmed) && is_path(line);
        match self.names {
            Names::NoneYet if line.number == 1 && is_name() => self.names = Names::From(line.trimmed.to_owned()),
            // `--count` adds a number.
            Names::From(_) if is_name() || line.trimmed.bytes().all(|it| it.is_ascii_digit()) => {}
            _ => self.names = Names::NotAlone,
        }
        matches!(self.names, Names::From(_))
    }
}

/// With a space in it, only a path that starts as flake8 starts them is told from a sentence.
fn is_path(line: &Line) -> bool {
    !line.text.contains(':') && (line.text.starts_with("./") || !line.text.trim_ascii_end().contains(' '))
}

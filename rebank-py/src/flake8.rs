//! flake8 and pycodestyle, and ruff where it prints as they do: its concise format, and its full one before 0.12.
//!
//! ```text
//! ./app/util.py:1:1: F401 'os' imported but unused
//! app/util.py:1: [F401] `os` imported but unused
//! ```

use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Out};

use crate::finding::{Finding, is_snippet};
use crate::words::is_python_file;

#[derive(Default)]
pub struct Flake8 {
    after_finding: bool,
    /// `-q` prints only the names of the files that have findings. A name that heads indented lines is another tool's.
    named: Option<String>,
}

impl Dialect for Flake8 {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        self.named.take_if(|_| line.indent > 0);
        self.finish(out);
        if is_named_alone(line, out) {
            self.named = Some(out.path(line.trimmed));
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
        if let Some(file) = self.named.take() {
            let words = "the output only names this file, as `flake8 -q` does one with findings";
            out.emit_unless_succeeded(Record::new(Severity::Error, code::CHECK_FAILED, words).at(file, None, None));
        }
    }
}

/// A path that starts as flake8 starts them, or one that is there.
fn is_named_alone(line: &Line, out: &Out) -> bool {
    let is_path = line.indent == 0 && is_python_file(line.trimmed) && !line.text.contains(':');
    is_path && (line.text.starts_with("./") || out.root().join(out.path(line.trimmed)).is_file())
}

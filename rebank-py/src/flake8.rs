//! flake8 and pycodestyle, and ruff where it prints as they do: its concise format, and its full one before 0.12.
//!
//! ```text
//! ./app/util.py:1:1: F401 'os' imported but unused
//! app/util.py:1: [F401] `os` imported but unused
//! ```

use rebank_core::{Claim, Dialect, Line, Out};

use crate::finding::{Finding, is_snippet};

#[derive(Default)]
pub struct Flake8 {
    after_finding: bool,
}

impl Dialect for Flake8 {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let place = line.place().filter(|place| line.indent == 0 && !place.file.starts_with("::"));
        let found = place.and_then(|place| Some((place, Finding::coded(place.rest.strip_prefix(": ")?)?)));
        let is_quoted = self.after_finding && is_snippet(line.trimmed);
        if let Some((place, finding)) = found.as_ref().filter(|_| !is_quoted) {
            finding.report(place, out);
        }
        self.after_finding = is_quoted || found.is_some();
        if self.after_finding { Claim::Block } else { Claim::No }
    }
}

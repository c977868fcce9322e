//! The report on one failure, in the long, short or native style.
//!
//! ```text
//! tests/test_stock.py:6: in test_unknown
//!     take('ink', 1)
//! >       left = STOCK[name] - n
//! E       KeyError: 'ink'
//!
//! shop/stock.py:5: KeyError
//! ```

use common::{Record, Severity};
use rebank_core::{Line, Out, Owner, Place};

use crate::stack::{self, Frame, Stack};
use crate::words::{add_line, indent, is_dotted_name};

#[derive(Default)]
pub struct Section {
    pub stack: Stack,
    /// The outermost file of the project, which is most often the test's.
    pub test_file: String,
    /// The `E` lines of the last exception.
    marked: String,
    /// How far the text of those is indented.
    margin: Option<usize>,
    /// What is said when there is no exception: a doctest's difference, or the text given to `pytest.fail`.
    plain: String,
}

impl Section {
    pub fn clear(&mut self) {
        self.stack.clear();
        self.next_in_chain();
    }

    pub fn read(&mut self, line: &Line, out: &mut Out) {
        let text = line.text;
        let is_native = self.stack.is_in_frames() || self.stack.is_raised();
        if line.indent >= 4 && !is_native {
            // Source, which only a doctest's report needs.
            if self.plain.starts_with(">>>") {
                add_line(&mut self.plain, text);
            }
        } else if stack::is_link(line.trimmed) {
            self.stack.next_in_chain();
            self.next_in_chain();
        } else if let Some(marked) = text.strip_prefix('E').filter(|rest| rest.is_empty() || rest.starts_with("  ")) {
            self.read_marked(marked, out);
        } else if let Some(place) = frame(line) {
            self.stack.best.offer(place.file, place.line, out);
            self.note_test_file();
        } else if (is_native || stack::is_header(line.trimmed)) && self.stack.read(text, out) {
            self.note_test_file();
        } else if self.stack.is_raised() {
            add_line(&mut self.stack.exception, text);
        } else if let Some(example) = doctest_source(text) {
            if example.starts_with(">>>") {
                self.plain.clear();
                add_line(&mut self.plain, example);
            }
        } else if !text.starts_with("[gw") {
            add_line(&mut self.plain, text);
        }
    }

    pub fn what(&self) -> &str {
        [&self.stack.exception, &self.marked, &self.plain].into_iter().find(|said| !said.is_empty()).map_or("", |s| s)
    }

    /// For a test file that could not be collected.
    pub fn load_error(&self, module: &str, what: &str, out: &mut Out) -> Record {
        let record = self.stack.load_error(module, what, out);
        let is_placed = record.severity == Severity::FatalSyntax || self.stack.best.owner() > Some(Owner::Library);
        if is_placed { record } else { record.at(out.path(module), None, None) }
    }

    pub fn has_exception(&self) -> bool {
        self.stack.is_raised() || !self.marked.is_empty()
    }

    fn next_in_chain(&mut self) {
        [&mut self.test_file, &mut self.marked, &mut self.plain].into_iter().for_each(String::clear);
        self.margin = None;
    }

    fn read_marked(&mut self, marked: &str, out: &mut Out) {
        let starts_syntax_error = self.margin.is_none() && Frame::parse(marked.trim_ascii()).is_some();
        if starts_syntax_error || self.stack.is_in_frames() {
            self.stack.read(marked, out);
        } else {
            let margin = *self.margin.get_or_insert_with(|| indent(marked));
            add_line(&mut self.marked, &marked[margin.min(indent(marked))..]);
        }
    }

    fn note_test_file(&mut self) {
        if self.test_file.is_empty() && self.stack.best.owner() > Some(Owner::Library) {
            self.test_file.push_str(&self.stack.best.file);
        }
    }
}

/// `a.py:3: in f`, `a.py:3: KeyError`, `a.py:3: ` or `a.py:3`, and not the value of an argument.
fn frame<'a>(line: &Line<'a>) -> Option<Place<'a>> {
    let place = line.place().filter(|place| line.indent == 0 && place.column.is_none())?;
    let said = place.rest.trim_start_matches([':', ' ']);
    let is_frame = said.is_empty() || said.starts_with("in ") || is_dotted_name(said);
    let is_file = place.file.contains(['.', '<']) && !place.file.starts_with('>') && !place.file.contains("= ");
    (is_frame && is_file).then_some(place)
}

/// The text of `003     >>> half(4)`.
fn doctest_source(text: &str) -> Option<&str> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits >= 3 && text[digits..].starts_with(' ')).then(|| text[digits..].trim_ascii())
}

//! Python's tests in a report. JUnit XML has a module's dotted name where pytest's id has its file.
//!
//! ```text
//! <testcase classname="tests.test_cart.TestTotal" name="test_adds">      tests/test_cart.py::TestTotal::test_adds
//! <testcase classname="" name="tests.test_cart"><error message="collection failure">
//! ```

use common::Record;
use rebank_core::{Line, Naming, Out, Runner};
use reports::Test;

use super::failures::failure;
use super::section::Section;
use crate::stack::{self, Frame};
use crate::words::is_python_file;

/// Each costs a look at the disk.
const MOST_CLASSES: usize = 8;

pub struct Python;

impl Runner for Python {
    fn naming(&self, _runner: &str, test: &Test, out: &Out) -> Option<Naming> {
        let (module, classes) = split_module(&test.group, out).filter(|_| !test.name.contains("::"))?;
        let parts: Vec<&str> = [&*module].into_iter().chain(classes.split('.')).collect();
        Some(Naming::new(&parts, "::", Some(out.path(&module))))
    }

    fn explain(&self, id: &str, file: Option<&str>, test: &Test, out: &mut Out) -> Option<Vec<Record>> {
        let is_load_failure = test.message == "collection failure";
        let is_frame = |text: &str| {
            let in_pytests = Line::new(text, 0).place().is_some_and(|place| is_python_file(place.file));
            in_pytests || stack::is_header(text.trim()) || Frame::parse(text.trim()).is_some()
        };
        if !is_load_failure && !file.is_some_and(is_python_file) && !test.trace.lines().any(is_frame) {
            return None;
        }
        let mut section = Section::default();
        test.trace.lines().for_each(|text| section.read(&Line::new(text, 0), out));
        let what = if section.has_exception() || test.message.is_empty() { section.what() } else { &test.message };
        if !is_load_failure {
            return Some(vec![section.stack.place(failure(id, what), out)]);
        }
        let module = split_module(&test.name, out).map_or_else(|| test.name.clone(), |(module, _)| module);
        Some(vec![section.load_error(&module, what, out)])
    }
}

/// The longest start of a dotted name that is a file, and the rest.
fn split_module<'a>(dotted: &'a str, out: &Out) -> Option<(String, &'a str)> {
    let ends = [dotted.len()].into_iter().chain(dotted.rmatch_indices('.').map(|(at, _)| at)).take(MOST_CLASSES);
    let mut files = ends.map(|end| (format!("{}.py", dotted[..end].replace('.', "/")), &dotted[end..]));
    files.find(|(file, _)| out.root().join(out.path(file)).is_file())
}

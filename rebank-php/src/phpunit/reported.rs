//! PHPUnit's and Pest's tests in a JUnit report, whose failures repeat the test's name and then read as in the output.

use common::Record;
use rebank_core::{Naming, Out, Runner};
use reports::Test;

use super::entry::{Entry, Kind};

pub struct Php;

impl Runner for Php {
    fn naming(&self, _runner: &str, test: &Test, out: &Out) -> Option<Naming> {
        // Pest adds the test's name to its file.
        let file = test.file.split("::").next().filter(|file| file.ends_with(".php"))?;
        Some(Naming::new(&[&test.group], "::", Some(out.path(file))))
    }

    fn explain(&self, id: &str, file: Option<&str>, test: &Test, out: &mut Out) -> Option<Vec<Record>> {
        if !file.is_some_and(|file| file.ends_with(".php")) && !test.trace.contains(".php:") {
            return None;
        }
        let trace = match test.trace.split_once('\n').filter(|(heading, _)| heading.contains("::")) {
            Some((_, rest)) => rest,
            None => test.trace.strip_prefix(&test.name).unwrap_or(&test.trace),
        };
        let mut entry = Entry::new(Kind::Failure, id);
        let lines = if trace.trim().is_empty() { &test.message } else { trace }.lines();
        lines.for_each(|line| {
            entry.read(line.strip_prefix("at ").filter(|at| at.contains(".php:")).unwrap_or(line), out)
        });
        Some(entry.record(out).into_iter().collect())
    }
}

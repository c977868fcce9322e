//! JavaScript's tests in a report: in JUnit XML or CTRF, and in their runners' own JSON.

pub mod jest;
pub mod mocha;
pub mod playwright;

use common::Record;
use rebank_core::{Naming, Out, Place, Runner, Spot};
use reports::Test;

use crate::source;
use crate::thrown::{Thrown, excerpt, frame};

pub struct JavaScript;

impl Runner for JavaScript {
    fn naming(&self, runner: &str, test: &Test, out: &Out) -> Option<Naming> {
        let is_grouped_by_file =
            source::is_script(&test.group) && test.file.ends_with(if test.file.is_empty() { "" } else { &test.group });
        let (printed, group) = if is_grouped_by_file { (&test.group, "") } else { (&test.file, &*test.group) };
        let file = source::is_script(printed).then(|| source::find(printed, out));
        let named = file.clone().unwrap_or_default();
        Some(match runner {
            mocha::RUNNER => Naming::new(&[group], " ", file),
            // jest-junit's names hold all the titles.
            "jest tests" => Naming::new(&[], "", file),
            "node" => Naming::new(&[&named, group], " > ", file),
            _ if file.is_none() => return None,
            // playwright's JUnit report has no name.
            jest::RUNNER | "" => Naming::new(&[&named, group], " › ", file),
            _ => Naming::new(&[&named, group], " > ", file),
        })
    }

    fn explain(&self, id: &str, file: Option<&str>, test: &Test, out: &mut Out) -> Option<Vec<Record>> {
        let is_in_script =
            |line: &str| frame_of(line).and_then(|(_, place)| place).is_some_and(|at| source::is_script(at.file));
        // node and vitest name a file that failed as a whole as if it were a test.
        let is_file = source::is_script(&test.name) && (test.group.is_empty() || test.group == test.name);
        let file = if is_file { Some(source::find(&test.name, out)) } else { file.map(str::to_owned) };
        if !file.as_deref().is_some_and(source::is_script) && !test.trace.lines().any(is_in_script) {
            return None;
        }
        let mut thrown = Thrown::near(file.as_deref().unwrap_or_default());
        for line in error_in(&test.trace).lines() {
            match frame_of(line) {
                Some((call, place)) => thrown.read_frame(call, place, out),
                None => thrown.read(line, out),
            }
        }
        if thrown.message().is_empty() || !(thrown.has_stack() || test.message.is_empty() || is_file) {
            thrown = thrown.with_text(&test.message);
        }
        Some(match test.is_load_failure || is_file {
            true => thrown.as_load_failure(file.as_deref(), out),
            false => {
                vec![thrown.as_test_failure(id, file.map(|file| Spot { line: test.line, ..Spot::file(file) }), out)]
            }
        })
    }
}

/// Without what stands before the error: a heading, a diff, or node's wrapper around it.
fn error_in(trace: &str) -> &str {
    let cause = trace.split_once("ERR_TEST_FAILURE").and_then(|(_, wrapper)| wrapper.split_once(" cause: "));
    let trace = cause.map_or(trace, |(_, cause)| cause);
    let lead = trace.split_inclusive('\n').take_while(|line| !excerpt::is_error_heading(line.trim()));
    match trace.split_at(lead.map(str::len).sum()) {
        (lead, error) if error.is_empty() || lead.lines().any(|line| frame_of(line).is_some()) => trace,
        // node's excerpt gives the place of a syntax error.
        (lead, _) if lead.lines().any(|line| excerpt::heading(line.trim()).is_some()) => trace,
        (_, error) => error,
    }
}

/// V8's frame, or vitest's `❯ city src/cart.js:5:23`.
fn frame_of(line: &str) -> Option<(&str, Option<Place<'_>>)> {
    let Some(call) = line.trim().strip_prefix("❯ ") else {
        return frame::call(line.trim()).map(|call| (call, frame::place(call)));
    };
    let place = Place::whole(call)?;
    let is_function = |word: &str| !word.contains('/');
    let file = place.file.split_once(' ').filter(|(first, _)| is_function(first)).map_or(place.file, |(_, file)| file);
    Some((call, Some(Place { file, ..place })))
}

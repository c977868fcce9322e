//! What node itself prints: an error that ended the program, and the reports of `node --test`.

pub mod crash;
mod files;
mod spec;
mod spec_title;
mod tap;
mod tap_entry;

use common::{Record, Severity, code};
use rebank_core::{Claim, Dialect, Line, Out, Place, Spot};

use crash::{Crash, Watcher};
pub use tap::Tap;

/// Called a warning, though node then exits with status 13.
const UNSETTLED: &str = "Warning: Detected unsettled top-level await at ";

/// One dialect reads crashes and the spec reporter, since a test file's crash is printed just before the line that
/// fails the file, and the two are one problem.
#[derive(Default)]
pub struct Node {
    watcher: Watcher,
    spec: spec::Spec,
}

impl Dialect for Node {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if self.spec.is_inside_error() {
            let claim = self.spec.read(line, out);
            if claim != Claim::No {
                return claim;
            }
        }
        if let Some(place) = line.trimmed.strip_prefix(UNSETTLED).and_then(Place::whole) {
            let record = Record::new(Severity::Error, code::RUNTIME_ERROR, "a top-level await never settled");
            out.emit(Spot::of(place, out).mark(record));
            return Claim::Line;
        }
        let claim = self.watcher.read(line, out);
        if let Some(crash) = self.watcher.take_ended() {
            self.report(&crash, line, out);
        }
        if claim == Claim::No { self.spec.read(line, out) } else { claim }
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some(crash) = self.watcher.finish() {
            crash.report(out);
        }
        self.spec.finish(out);
    }
}

impl Node {
    fn report(&mut self, crash: &Crash, next: &Line, out: &mut Out) {
        match spec::failed_file(next) {
            Some(file) => self.spec.file_crashed_in_tree(file, &crash.thrown, out),
            None => crash.report(out),
        }
    }
}

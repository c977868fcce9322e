//! What a dialect reports to, and asks about the project.

use common::{Record, Severity, code, paths};

use crate::tally::{Runs, Seen};
use crate::told::Told;
use crate::{Folders, Owner, TestCount};

/// The most records that wait for a command's exit status. Past it they count, whatever that turns out to be.
const MAX_WAITING: usize = 10_000;

pub struct Out {
    pub(crate) folders: Folders,
    /// The folders that the present source of lines has entered, the innermost last.
    pub(crate) entered: Vec<String>,
    /// For each sign of a test run in the present source of lines, whether what came just before it was a test's.
    pub(crate) signs: Vec<bool>,
    /// The command whose output this is, if that is known.
    pub(crate) command: String,
    /// The dialect that is reading.
    pub(crate) speaker: &'static str,
    pub(crate) ready: Vec<Record>,
    /// `Some` when an exit status will be known.
    pub(crate) waiting: Option<Vec<Record>>,
    pub(crate) seen: Seen,
    pub(crate) runs: Vec<Runs>,
    pub(crate) noted_failure: Option<String>,
    pub(crate) reporters: Vec<&'static str>,
    /// `Some` when outcomes are wanted.
    pub(crate) told: Option<Told>,
    /// Errors come file by file, so the last file is the one worth keeping.
    source: Option<(String, Vec<String>)>,
}

impl Out {
    pub(crate) fn new(folders: Folders) -> Out {
        Out {
            folders,
            entered: Vec::new(),
            signs: Vec::new(),
            command: String::new(),
            speaker: "",
            ready: Vec::new(),
            waiting: None,
            seen: Seen::default(),
            runs: Vec::new(),
            noted_failure: None,
            reporters: Vec::new(),
            told: None,
            source: None,
        }
    }

    /// Reports a problem. Its file must have come from `path`.
    pub fn emit(&mut self, record: Record) {
        if record.has_code(code::RUNTIME_ERROR) {
            return self.emit_unless_succeeded(record);
        }
        self.credit_speaker();
        self.release(record);
    }

    /// Reports what a healthy program may also log. It is dropped if the command is known to have exited 0.
    pub fn emit_unless_succeeded(&mut self, record: Record) {
        self.credit_speaker();
        match &mut self.waiting {
            Some(waiting) if waiting.len() < MAX_WAITING => waiting.push(record),
            _ => self.release(record),
        }
    }

    /// The output says that something failed, as make's last line does. That is a record only if no error explains it.
    pub fn note_failure(&mut self, words: &str) {
        self.credit_speaker();
        self.noted_failure.get_or_insert_with(|| words.to_owned());
    }

    /// A test run has begun. Unless `tests_finished` or `tests_aborted` follows, it is reported as cut short.
    pub fn tests_started(&mut self) {
        self.signs.push(false);
        self.runs().unfinished += 1;
    }

    /// A runner's summary. If all its runs add up to no test, and nothing explains that, it is reported as `NO_TESTS`.
    pub fn tests_finished(&mut self, ran: u64, skipped: u64) {
        // A run that was seen to start has given its sign, and its end may be noticed late.
        if self.runs().unfinished == 0 {
            self.signs.push(false);
        }
        self.tests_aborted();
        let runs = self.runs();
        runs.count = Some(runs.count.unwrap_or_default() + TestCount { ran, skipped });
    }

    /// A run in which tests ran, of a runner that does not say how many. That runner then gives no count at all.
    pub fn tests_finished_uncounted(&mut self) {
        self.tests_aborted();
        self.runs().uncounted = true;
    }

    /// Whether a record so far explains why tests did not run.
    pub fn is_masked(&self) -> bool {
        let is_waiting = self.waiting.iter().flatten().any(|record| record.severity == Severity::FatalTool);
        self.seen.masking || self.seen.blind || is_waiting
    }

    /// The run ended without a summary, and the dialect has reported why.
    pub fn tests_aborted(&mut self) {
        let runs = self.runs();
        runs.unfinished = runs.unfinished.saturating_sub(1);
    }

    /// A runner that lets its tests print, and that has no first line, says that they have been running.
    pub fn tests_were_printing(&mut self) {
        self.signs.push(true);
    }

    /// Names the stretch of output between the last sign of a test run and the next.
    pub fn stretch(&self) -> usize {
        self.signs.len()
    }

    /// Whether a stretch ended with `tests_were_printing`.
    pub fn tests_printed_in(&self, stretch: usize) -> bool {
        self.signs.get(stretch) == Some(&true)
    }

    /// Whether a `Listing` would be used.
    pub fn wants_outcomes(&self) -> bool {
        self.told.is_some()
    }

    /// The command that is being run. Empty for output on stdin.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// The path for a record, from the one printed: relative or absolute, Windows, or a `file://` URL.
    pub fn path(&self, printed: &str) -> String {
        let innermost = self.folders.resolve(self.entered.last().unwrap_or(&self.folders.start), printed);
        let exists = |file: &String| self.folders.root.join(file).exists();
        if self.entered.len() < 2 || exists(&innermost) {
            return innermost;
        }
        // Under `make -j`, any of the folders that are open may be speaking.
        self.entered.iter().rev().map(|base| self.folders.resolve(base, printed)).find(exists).unwrap_or(innermost)
    }

    pub fn owner(&self, printed: &str) -> Owner {
        Owner::of(&self.path(printed))
    }

    pub fn root(&self) -> &std::path::Path {
        &self.folders.root
    }

    /// Where an absolute path into the project begins, in a line on which other words run into it.
    pub fn find_root(&self, text: &str) -> Option<usize> {
        self.folders.find_root(text)
    }

    /// A line of one of the project's files, which `file` names as a record would.
    pub fn source_line(&mut self, file: &str, line: u32) -> Option<&str> {
        if self.source.as_ref().is_none_or(|(kept, _)| kept != file) {
            let text = paths::source_text(&self.folders.root, file).unwrap_or_default();
            self.source = Some((file.to_owned(), text.lines().map(str::to_owned).collect()));
        }
        self.source.as_ref()?.1.get(line.checked_sub(1)? as usize).map(String::as_str)
    }

    /// The present source of lines goes on in this folder.
    pub(crate) fn enter(&mut self, folder: String) {
        self.told.iter_mut().for_each(|told| told.note_folder(&folder));
        self.entered.push(folder);
    }

    pub(crate) fn release(&mut self, mut record: Record) {
        // Beside outcomes, an id is spelled as they spell it.
        if let Some((id, what)) = self.told.as_ref().and_then(|_| record.failed_test()) {
            record.message = Record::test_failure(&self.folders.without_root(id), what).message;
        }
        self.seen.count(&record);
        self.ready.push(record);
    }

    fn credit_speaker(&mut self) {
        if !self.reporters.iter().rev().any(|&name| std::ptr::eq(name, self.speaker)) {
            self.reporters.push(self.speaker);
        }
    }

    fn runs(&mut self) -> &mut Runs {
        let at = self.runs.iter().position(|runs| runs.runner == self.speaker).unwrap_or(self.runs.len());
        if at == self.runs.len() {
            self.runs.push(Runs { runner: self.speaker, ..Runs::default() });
        }
        &mut self.runs[at]
    }
}

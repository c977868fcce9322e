//! What a dialect reports to, and asks about the project.

use std::cell::{OnceCell, RefCell};

use common::{Record, Severity, code, paths};

use crate::builtin::workspace::Workspace;
use crate::reports::Sources;
use crate::reports::twice::Twice;
use crate::tally::{Runs, Seen};
use crate::told::Told;
use crate::{Folders, Owner, TestCount};

/// The most records that wait for a command's exit status. Past it they count, whatever that turns out to be.
const MAX_WAITING: usize = 10_000;
const MAX_OPEN_RUNS: usize = 10_000;

pub struct Out {
    pub(crate) folders: Folders,
    /// Boxed, since each lane swaps its own in and out for each line.
    pub(crate) source: Box<Source>,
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
    pub(crate) is_failed_by_report: bool,
    pub(crate) reporters: Vec<&'static str>,
    /// `Some` when outcomes are wanted.
    pub(crate) told: Option<Told>,
    /// Errors come file by file, so the last file is the one worth keeping.
    last_file: Option<(String, Vec<String>)>,
    /// Likewise the last path, as printed and as resolved.
    last_path: RefCell<(String, String)>,
    sources: OnceCell<Sources>,
    workspace: OnceCell<Workspace>,
    twice: Twice,
    /// Text out of a report that the dialects have yet to read, with the name of its source.
    pub(crate) wrapped: Vec<(String, String)>,
    /// The file that is being read, unless it is the command's own output.
    pub(crate) report_file: Option<String>,
    /// Whether any checker's output has been known for what it is.
    pub(crate) is_recognised: bool,
}

/// What is known of the present source of lines.
#[derive(Default)]
pub(crate) struct Source {
    /// The folders that it has entered, the innermost last.
    pub entered: Vec<String>,
    /// For each sign of a test run, whether what came just before it was a test's.
    signs: Vec<bool>,
    /// The runners whose runs have started and not ended, in that order.
    open: Vec<&'static str>,
    pub is_report: bool,
}

impl Out {
    pub(crate) fn new(folders: Folders) -> Out {
        Out {
            folders,
            source: Box::default(),
            command: String::new(),
            speaker: "",
            ready: Vec::new(),
            waiting: None,
            seen: Seen::default(),
            runs: Vec::new(),
            noted_failure: None,
            is_failed_by_report: false,
            reporters: Vec::new(),
            told: None,
            last_file: None,
            last_path: RefCell::default(),
            sources: OnceCell::new(),
            workspace: OnceCell::new(),
            twice: Twice::default(),
            wrapped: Vec::new(),
            report_file: None,
            is_recognised: false,
        }
    }

    /// Reports a problem. Its file must have come from `path`.
    pub fn emit(&mut self, record: Record) {
        if record.has_code(code::RUNTIME_ERROR) {
            return self.emit_unless_succeeded(record);
        }
        self.emit_whatever_the_status(record);
    }

    pub(crate) fn emit_whatever_the_status(&mut self, record: Record) {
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
        self.is_failed_by_report |= self.is_in_report();
        self.noted_failure.get_or_insert_with(|| words.to_owned());
    }

    /// A test run has begun. Unless `tests_finished` or `tests_aborted` follows, it is reported as cut short.
    pub fn tests_started(&mut self) {
        self.source.signs.push(false);
        self.source.open.extend((self.source.open.len() < MAX_OPEN_RUNS).then_some(self.speaker));
        self.runs().unfinished += 1;
    }

    /// The runs that have begun within this one were printed by its tests, and owe no summary. Only for a dialect that
    /// knows its summary at once: by the time of a late one, the next run may have begun.
    pub fn disown_inner_runs(&mut self) {
        let Some(own) = self.source.open.iter().rposition(|&runner| runner == self.speaker) else { return };
        for inner in self.source.open.split_off(own + 1) {
            let runs = self.runs.iter_mut().filter(|runs| runs.runner == inner);
            runs.for_each(|runs| runs.unfinished = runs.unfinished.saturating_sub(1));
        }
    }

    /// A runner's summary. If all its runs add up to no test, and nothing explains that, it is reported as `NO_TESTS`.
    pub fn tests_finished(&mut self, ran: u64, skipped: u64) {
        // A run that was seen to start has given its sign, and its end may be noticed late.
        if self.runs().unfinished == 0 {
            self.source.signs.push(false);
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
        if let Some(own) = self.source.open.iter().rposition(|&runner| runner == self.speaker) {
            self.source.open.remove(own);
        }
        let runs = self.runs();
        runs.unfinished = runs.unfinished.saturating_sub(1);
    }

    /// A runner that lets its tests print, and that has no first line, says that they have been running.
    pub fn tests_were_printing(&mut self) {
        self.source.signs.push(true);
    }

    /// Names the stretch of output between the last sign of a test run and the next.
    pub fn stretch(&self) -> usize {
        self.source.signs.len()
    }

    /// Whether a stretch ended with `tests_were_printing`.
    pub fn tests_printed_in(&self, stretch: usize) -> bool {
        self.source.signs.get(stretch) == Some(&true)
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
        let base = self.source.entered.last().unwrap_or(&self.folders.start);
        // From another folder, it depends on which files are there at the time.
        if base.is_empty() && self.source.entered.len() < 2 {
            let (last, resolved) = &mut *self.last_path.borrow_mut();
            if last != printed {
                printed.clone_into(last);
                *resolved = self.folders.resolve(base, printed);
            }
            return resolved.clone();
        }
        let innermost = self.folders.resolve(base, printed);
        let exists = |file: &String| self.folders.root.join(file).exists();
        if self.source.entered.len() < 2 || exists(&innermost) {
            return innermost;
        }
        // Under `make -j`, any of the folders that are open may be speaking.
        self.source
            .entered
            .iter()
            .rev()
            .map(|base| self.folders.resolve(base, printed))
            .find(exists)
            .unwrap_or(innermost)
    }

    /// A file of the project whose path ends so, for a tool that prints paths from a folder that it does not name.
    pub fn file_ending_in(&self, end: &str) -> Option<String> {
        self.sources().ending_in(end)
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
        if self.last_file.as_ref().is_none_or(|(kept, _)| kept != file) {
            let text = paths::source_text(&self.folders.root, file).unwrap_or_default();
            self.last_file = Some((file.to_owned(), text.lines().map(str::to_owned).collect()));
        }
        self.last_file.as_ref()?.1.get(line.checked_sub(1)? as usize).map(String::as_str)
    }

    /// The present source of lines goes on in this folder.
    pub(crate) fn enter(&mut self, folder: String) {
        self.told.iter_mut().for_each(|told| told.note_folder(&folder));
        self.source.entered.push(folder);
    }

    pub(crate) fn release(&mut self, mut record: Record) {
        // Beside outcomes, an id is spelled as they spell it.
        if let Some((id, what)) = self.told.as_ref().and_then(|_| record.failed_test()) {
            record.message = Record::test_failure(&self.folders.without_root(id), what).message;
        }
        if !self.twice.is_repeat(&record, self.is_in_report()) {
            self.seen.count(&record);
            self.ready.push(record);
        }
    }

    /// A report's count, which may be that of a run that the output has counted too.
    pub(crate) fn tests_reported(&mut self, count: TestCount) {
        let runs = self.runs();
        (runs.count, runs.is_report) = (Some(runs.count.unwrap_or_default() + count), true);
    }

    pub(crate) fn is_in_report(&self) -> bool {
        self.source.is_report || self.report_file.is_some()
    }

    /// Those that wait for the exit status too.
    pub(crate) fn errors_so_far(&self) -> u64 {
        self.seen.errors + self.waiting.as_ref().map_or(0, Vec::len) as u64
    }

    pub(crate) fn workspace(&self) -> &Workspace {
        self.workspace.get_or_init(|| Workspace::at(&self.folders.root))
    }

    pub(crate) fn sources(&self) -> &Sources {
        self.sources.get_or_init(|| Sources::under(&self.folders.root))
    }

    /// Reports in the name of one of the dialect's formats.
    pub(crate) fn speak_as(&mut self, format: &'static str, report: impl FnOnce(&mut Out)) {
        self.credit_speaker();
        let dialect = std::mem::replace(&mut self.speaker, format);
        report(self);
        self.speaker = dialect;
    }

    pub(crate) fn credit_speaker(&mut self) {
        self.is_recognised = true;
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

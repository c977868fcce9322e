//! From a document to its verdict.

use common::gate::{self, Verdict};
use common::{Record, input};
use rebank_core::files::Checking;

use crate::code::{self, Batch};
use crate::judge::{self, Finding};
use crate::rules::Rules;
use markdown::Document;

/// A document to check.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub text: &'a str,
    /// Its path, as the findings show it.
    pub file: &'a str,
    /// What the header calls it.
    pub name: &'a str,
}

impl Rules {
    /// The verdict on one document. `checking` finds the compilers for its code blocks.
    pub fn check(&self, source: Source, checking: &Checking) -> Verdict {
        let mut batch = Batch::default();
        let findings = self.judge(source, &mut batch);
        self.settle(source, findings, &batch.run(checking))
    }

    /// A verdict for each document, in order. Their code blocks share one batch a language.
    pub fn check_all(&self, sources: &[Source], checking: &Checking) -> Vec<Verdict> {
        let mut batch = Batch::default();
        let judged: Vec<_> = sources.iter().map(|&source| self.judge(source, &mut batch)).collect();
        let outcomes = batch.run(checking);
        sources.iter().zip(judged).map(|(&source, findings)| self.settle(source, findings, &outcomes)).collect()
    }

    /// The verdict on a document that does not exist.
    pub fn missing(&self, file: &str, name: &str) -> Verdict {
        self.verdict(name, vec![gate::failure(self.missing_file.fill(&[("file", file)])).at(file, None, None)])
    }

    fn judge(&self, source: Source, batch: &mut Batch) -> Vec<Finding<'_>> {
        if source.text.contains('\0') {
            let problem = "the document holds NUL bytes, so it is not text; save it as UTF-8";
            return vec![Finding::Known(Record::tool_error(problem), 1)];
        }
        judge::findings(self, &Document::read(&input::decode(source.text.as_bytes())), batch)
    }

    fn settle(&self, source: Source, findings: Vec<Finding>, outcomes: &code::Outcomes) -> Verdict {
        let mut records: Vec<Record> = Vec::new();
        for (record, line) in findings.into_iter().filter_map(|finding| finding.settle(outcomes)) {
            // A missing compiler is one problem, however many blocks wait for it.
            let said = |last: &Record| last.severity == common::Severity::FatalTool && last.message == record.message;
            if !records.last().is_some_and(said) {
                records.push(record.at(source.file, u32::try_from(line).ok(), None));
            }
        }
        self.verdict(source.name, records)
    }

    pub(crate) fn verdict(&self, name: &str, findings: Vec<Record>) -> Verdict {
        Verdict { title: format!("{} Verification: {name}", self.title), findings }
    }
}

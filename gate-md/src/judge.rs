//! Applies rules to a document. Nothing here does I/O: a code block joins the batch, and its finding waits.

use std::ops::Range;

use common::steady::NEAREST_HEADING;
use common::{Record, gate};

use crate::code::{Batch, Language, Outcome, Outcomes};
use crate::headings::Wanted;
use crate::labels;
use crate::rules::{Check, Level, Rule, Rules};
use crate::search::Search;
use markdown::{Document, MASK, Place};

pub enum Finding<'r> {
    /// A record, and its line.
    Known(Record, usize),
    /// Depends on the compiler. `block` counts the document's blocks of this language from 0.
    Block { rule: &'r Rule, language: Language, block: usize, snippet: usize, fence_line: usize },
}

pub fn findings<'r>(rules: &'r Rules, document: &Document, batch: &mut Batch) -> Vec<Finding<'r>> {
    let mut findings = Vec::new();
    for rule in &rules.rules {
        let mut judge = Judge { rule, document, findings: &mut findings };
        let scopes = judge.scopes(rules);
        match &rule.check {
            Check::Sections(list) => judge.sections(list),
            Check::Forbidden(search) => judge.forbidden(search, &scopes),
            Check::Required(search) => judge.required(search, &scopes),
            Check::Length { min } => judge.length(*min, &scopes),
            Check::Repeated { heading, labels, min } => judge.repeated(heading, labels, *min),
            Check::Tasks { if_none } => judge.tasks(*if_none, &scopes),
            Check::Code(languages) => judge.code(languages, &scopes, batch),
        }
    }
    findings
}

impl Finding<'_> {
    /// The record and its line, unless this is a code block that parses.
    pub fn settle(self, outcomes: &Outcomes) -> Option<(Record, usize)> {
        match self {
            Finding::Known(record, line) => Some((record, line)),
            Finding::Block { rule, language, block, snippet, fence_line } => match &outcomes[snippet] {
                Outcome::Parses => None,
                Outcome::Unknown(problem) => Some((
                    Record::tool_error(format!("cannot check {} blocks: {problem}", language.name())),
                    fence_line,
                )),
                Outcome::Broken { line, message } => {
                    let values = [("language", language.name()), ("block", &block.to_string()), ("error", message)];
                    Some((record(rule.level, rule.message.fill(&values)), fence_line + line))
                }
            },
        }
    }
}

/// The part of the document that a rule reads: one section, or all of it.
struct Scope {
    range: Range<usize>,
    line: usize,
}

struct Judge<'j, 'r> {
    rule: &'r Rule,
    document: &'j Document<'j>,
    findings: &'j mut Vec<Finding<'r>>,
}

impl Judge<'_, '_> {
    fn scopes(&mut self, rules: &Rules) -> Vec<Scope> {
        let Some(wanted) = &self.rule.section else {
            return vec![Scope { range: 0..self.document.source.len(), line: 1 }];
        };
        let sections = wanted.sections(self.document);
        // A rule must not pass because its section was renamed.
        if sections.is_empty() && !rules.requires(wanted, self.rule.level) {
            self.missing(wanted, &[], format!("Missing section: {}", wanted.as_written));
        }
        let line = |offset| self.document.line(offset);
        sections
            .into_iter()
            .map(|section| Scope { line: line(section.heading.range.start), range: section.body })
            .collect()
    }

    fn sections(&mut self, list: &[Wanted]) {
        for wanted in list {
            if !self.document.headings.iter().any(|heading| wanted.fits(heading).is_some()) {
                self.missing(wanted, list, self.rule.message.fill(&[("section", &wanted.as_written)]));
            }
        }
    }

    fn missing(&mut self, wanted: &Wanted, list: &[Wanted], mut message: String) {
        let headings = &self.document.headings;
        let misplaced = wanted.at_another_level(headings);
        let nearest = misplaced.or_else(|| wanted.nearest(list, headings));
        if let Some(nearest) = nearest.filter(|_| misplaced.is_some() || message.contains(&wanted.as_written)) {
            message = [&message, NEAREST_HEADING, &nearest.shown()].concat();
            message.extend(misplaced.map(|_| ", at another level"));
        }
        let beside = nearest.or_else(|| wanted.neighbour(list, headings));
        self.say(self.rule.level, message, beside.map_or(1, |heading| self.document.line(heading.range.start)));
    }

    fn forbidden(&mut self, search: &Search, scopes: &[Scope]) {
        let written = self.document.written(&search.places);
        for hit in scopes.iter().flat_map(|scope| search.hits(self.document, &written, &scope.range)) {
            self.report(&[("phrase", hit.wanted), ("match", &hit.found)], hit.line);
        }
    }

    fn required(&mut self, search: &Search, scopes: &[Scope]) {
        let written = self.document.written(&search.places);
        for scope in scopes.iter().filter(|scope| search.hits(self.document, &written, &scope.range).is_empty()) {
            self.report(&[("phrase", &search.wanted())], scope.line);
        }
    }

    fn length(&mut self, min: usize, scopes: &[Scope]) {
        let written = self.document.written(&[Place::Prose, Place::InlineCode, Place::CodeBlock]);
        for scope in scopes {
            let shown = written[scope.range.clone()].replace(MASK, "");
            let length: usize = shown.split_whitespace().map(|word| word.chars().count() + 1).sum();
            if length.saturating_sub(1) < min {
                self.report(&[("min", &min.to_string())], scope.line);
            }
        }
    }

    fn repeated(&mut self, heading: &Wanted, labels: &[String], min: usize) {
        let written = self.document.written(&[Place::Prose]);
        let series = heading.series(self.document);
        for section in &series {
            let line = self.document.line(section.heading.range.start);
            for label in labels.iter().filter(|label| !labels::has_label(&written[section.body.clone()], label)) {
                self.report(&[("heading", &section.heading.shown()), ("n", section.number), ("label", label)], line);
            }
        }
        if series.len() < min {
            self.missing(heading, &[], format!("Too few sections: {} (at least {min})", heading.as_written));
        }
    }

    fn tasks(&mut self, if_none: Option<Level>, scopes: &[Scope]) {
        let all = gate_plan::in_document(self.document);
        for Scope { range, line } in scopes {
            let last = self.document.line(range.end.saturating_sub(1).max(range.start));
            let from = |line: usize| all.partition_point(|task| (task.line as usize) < line);
            let tasks = &all[from(self.document.line(range.start))..from(last + 1)];
            // A plan that is carried out has no box left, though it be optional.
            for task in tasks.iter().filter(|task| !task.is_done()) {
                self.report(&[("task", &task.short_title())], task.line as usize);
            }
            if let Some(level) = if_none.filter(|_| tasks.is_empty()) {
                self.say(level, "No task boxes found".to_owned(), *line);
            }
        }
    }

    fn code(&mut self, languages: &[Language], scopes: &[Scope], batch: &mut Batch) {
        for &language in languages {
            let fences = self.document.fences.iter().filter(|fence| Language::of_fence(&fence.info) == Some(language));
            for (block, fence) in fences.enumerate() {
                let scope = scopes.get(scopes.partition_point(|scope| scope.range.end <= fence.start));
                if scope.is_some_and(|scope| scope.range.contains(&fence.start)) && !fence.code.trim().is_empty() {
                    let (snippet, fence_line) = (batch.add(language, &fence.code), self.document.line(fence.start));
                    self.findings.push(Finding::Block { rule: self.rule, language, block, snippet, fence_line });
                }
            }
        }
    }

    fn report(&mut self, values: &[(&str, &str)], line: usize) {
        let section = self.rule.section.as_ref().map_or("the document", |section| &section.as_written);
        let message = self.rule.message.fill(&[values, &[("section", section)]].concat());
        self.say(self.rule.level, message, line);
    }

    fn say(&mut self, level: Level, message: String, line: usize) {
        self.findings.push(Finding::Known(record(level, message), line));
    }
}

fn record(level: Level, message: String) -> Record {
    match level {
        Level::Fail => gate::failure(message),
        Level::Warn => gate::warning(message),
    }
}

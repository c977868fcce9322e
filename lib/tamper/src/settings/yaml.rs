//! YAML. After a fault it is read on from that line, so a hunk that starts deep in a file makes sense too.

use std::collections::{HashMap, HashSet};

use common::text;
use saphyr_parser::{Event, Parser, Span, StrInput};

use super::setting::{Fault, Lines, MAX_KEY, Reading, Setting};

const MAX_NESTING: usize = 64;
const MAX_FAULTS: usize = 100;
/// How many bytes aliases may copy, as a few lines can ask for billions.
const MAX_COPIED: usize = 20_000_000;
const MERGE_KEY: &str = "<<";

struct Walk<'t> {
    parser: Parser<'t, StrInput<'t>>,
    lines: &'t Lines<'t>,
    /// How many lines of the file come before the parser's text.
    skipped: u32,
    anchors: HashMap<usize, Vec<Setting>>,
    copied: usize,
    fault: Option<Fault>,
}

pub fn read(text: &str) -> Reading {
    let (lines, mut reading, mut skipped, mut copied) = (Lines::of(text), Reading::default(), 0, 0);
    for _ in 0..MAX_FAULTS {
        let parser = Parser::new_from_str(lines.from(skipped + 1));
        let mut walk = Walk { parser, lines: &lines, skipped, anchors: HashMap::new(), copied, fault: None };
        while let Some((event, span)) = walk.next() {
            let found = walk.node(event, span, 0).into_iter();
            let whole = |it: Setting| Setting::new(it.path.iter().rev().map(String::as_str), &it.value, it.line);
            reading.settings.extend(found.map(whole));
        }
        let Some(fault) = walk.fault else { break };
        (skipped, copied) = (fault.line.saturating_sub(1).max(skipped + 1), walk.copied);
        reading.fault.get_or_insert(fault);
    }
    reading
}

/// Here the path of a setting runs from the value outward, and grows on the way up.
impl<'t> Walk<'t> {
    /// `None` at the end of a list, a mapping or the text, and from a fault on.
    fn next(&mut self) -> Option<(Event<'t>, Span)> {
        if self.fault.is_some() {
            return None;
        }
        match self.parser.next_event()? {
            Ok((Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd, _)) => return None,
            Ok(event) => return Some(event),
            Err(error) => self.fail(self.skipped + error.marker().line() as u32, error.info()),
        }
        None
    }

    fn fail(&mut self, line: u32, cause: &str) {
        self.fault.get_or_insert(Fault { line, cause: cause.to_owned() });
    }

    fn node(&mut self, event: Event, span: Span, depth: usize) -> Vec<Setting> {
        let [first, last] = [span.start, span.end].map(|mark| self.skipped + mark.line() as u32);
        if depth > MAX_NESTING {
            self.fail(first, "it is nested too deeply");
        }
        let (found, anchor) = match event {
            Event::Scalar(value, _, anchor, _) => {
                let setting = |(line, value): (u32, &str)| Setting { path: Vec::new(), value: value.to_owned(), line };
                (self.lines.place(&value, first, last.max(first)).into_iter().map(setting).collect(), anchor)
            }
            Event::SequenceStart(anchor, _) => (self.list(depth + 1), anchor),
            Event::MappingStart(anchor, _) => (self.mapping(depth + 1), anchor),
            Event::Alias(anchor) if self.copied < MAX_COPIED => {
                let found = self.anchors.get(&anchor).cloned().unwrap_or_default();
                self.copied += found.iter().map(|it| it.value.len() + MAX_KEY * (it.path.len() + 1)).sum::<usize>();
                return found;
            }
            Event::Alias(_) => {
                self.fail(first, "its aliases copy too much");
                return Vec::new();
            }
            _ => return Vec::new(),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, found.clone());
        }
        found
    }

    fn list(&mut self, depth: usize) -> Vec<Setting> {
        let mut found = Vec::new();
        while let Some((event, span)) = self.next() {
            let mark = format!("#{}:{}", self.skipped as usize + span.start.line(), span.start.col());
            for mut setting in self.node(event, span, depth) {
                setting.path.extend((!setting.path.is_empty()).then(|| mark.clone()));
                found.push(setting);
            }
        }
        found
    }

    fn mapping(&mut self, depth: usize) -> Vec<Setting> {
        let (mut found, mut merged, mut keys) = (Vec::new(), Vec::new(), HashSet::new());
        while let Some((event, span)) = self.next() {
            let key = self.node(event, span, depth).pop().map(|key| key.value).unwrap_or_default();
            let Some((event, span)) = self.next() else { break };
            for mut setting in self.node(event, span, depth) {
                if key == MERGE_KEY {
                    setting.path.pop_if(|mark| mark.starts_with('#'));
                    merged.push(setting);
                } else {
                    setting.path.push(text::cut(&key, MAX_KEY).into_owned());
                    found.push(setting);
                }
            }
            keys.insert(key);
        }
        merged.retain(|setting| setting.path.last().is_some_and(|key| !keys.contains(key)));
        merged.append(&mut found);
        merged
    }
}

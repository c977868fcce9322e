//! The errors of a compiler, inside the error that its caller threw.
//!
//! ```text
//! src/age.ts:3:9 - error TS2322: Type 'string' is not…      ts-jest, ts-node
//! /app/seed.ts:2:31: ERROR: Expected "]" but found "{"      esbuild
//! SyntaxError: /app/price.js: Unexpected token (2:13)       Babel
//! [PARSE_ERROR] Unexpected token                            oxc, swc
//!    ╭─[ src/sum.ts:2:14 ]
//! RollupError: Parse failure: Expression expected           vite
//! At file: /app/a.js:3:12
//! ```

use common::{Record, Severity, code};
use rebank_core::{Out, Place, Spot, leading_number};

use super::error::Thrown;
use super::excerpt::Excerpt;
use crate::syntax::{esbuild_error, syntax_error};
use crate::{source, ts_codes};

impl Thrown {
    /// For an error that kept a test file from running: the compiler's errors inside it, or else a `LOAD_ERROR`.
    pub fn as_load_failure(&self, test_file: Option<&str>, out: &mut Out) -> Vec<Record> {
        let records = self.compile_errors(test_file, out);
        if !records.is_empty() {
            return records;
        }
        let message = format!("{} could not run: {}", test_file.unwrap_or("the tests"), self.message());
        let fallback = test_file.map(|file| Spot::file(file.to_owned()));
        vec![self.locate(Record::new(Severity::Error, code::LOAD_ERROR, message), fallback, out)]
    }

    /// Empty unless the source did not compile. `loading` is the file to blame when the error names none.
    pub fn compile_errors(&self, loading: Option<&str>, out: &mut Out) -> Vec<Record> {
        let (mut records, mut said) = (Vec::new(), None);
        for line in self.text.lines().map(str::trim) {
            said =
                ["[PARSE_ERROR] ", "x ", "× "].iter().find_map(|mark| Some(line.strip_prefix(mark)?.trim())).or(said);
            let boxed = box_place(line).and_then(|place| Some(Spot::of(place, out).mark(syntax_error(said.take()?))));
            records
                .extend(boxed.or_else(|| tsc(line, out)).or_else(|| esbuild(line, out)).or_else(|| babel(line, out)));
        }
        if records.is_empty() {
            records.extend(self.vite(loading, out).or_else(|| self.v8(loading, out)));
        }
        records
    }

    fn vite(&self, loading: Option<&str>, out: &mut Out) -> Option<Record> {
        let mut lines = self.text.lines().map(str::trim);
        let (_, said) = lines.next()?.split_once("Error: ")?;
        let said = match said.strip_prefix("Parse failure: ") {
            Some(count) if count.starts_with("Parse failed with ") => lines.next()?,
            Some(said) => said,
            None if said.starts_with("Failed to parse source for import analysis") => said,
            None => self.is_from("shared/parseAst.js").then_some(said)?,
        };
        let named =
            lines.find_map(|line| Place::whole(line.strip_prefix("At file: ").or(line.strip_prefix("File: "))?));
        let Some(place) = named else {
            return Some(self.locate(syntax_error(said), loading.map(|file| Spot::file(file.to_owned())), out));
        };
        // vite's own addresses start at the project's root.
        let file = place.file.strip_prefix('/').filter(|file| source::exists(file, out)).unwrap_or(place.file);
        Some(from_column_zero(Place { file, ..place }, out).mark(syntax_error(said)))
    }

    /// A `SyntaxError` from node's loader, unlike one from `JSON.parse`, `new RegExp` or a `throw`.
    fn v8(&self, loading: Option<&str>, out: &mut Out) -> Option<Record> {
        const LOADERS: [&str; 6] = ["node:internal/", "node:vm", "(internal/", "jest-runtime", "vite-node", "/vite/"];
        let excerpt = Excerpt::find(&self.text);
        let heading = excerpt.as_ref().map_or(&*self.text, |excerpt| excerpt.message).trim_start().lines().next()?;
        let (tag, said) = heading.strip_prefix("SyntaxError")?.split_once(": ")?;
        if !self.top_frame.as_ref().is_none_or(|frame| LOADERS.iter().any(|loader| frame.contains(loader))) {
            return None;
        }
        let record = syntax_error(said);
        if let Some(excerpt) = excerpt.filter(|excerpt| !excerpt.heading.file.starts_with("node:")) {
            return Some(excerpt.spot(out).mark(record));
        }
        // mocha adds the file that it was loading: `SyntaxError[ @/app/a.mjs ]: `.
        let tagged = tag.strip_prefix("[ @").and_then(|tag| tag.strip_suffix(" ]")).map(|file| out.path(file));
        let file = tagged.or(loading.map(str::to_owned));
        let by_compiler = self.top_frame.as_ref().is_some_and(|frame| frame.contains("/modules/"));
        (file.is_some() || by_compiler).then_some(Record { file, ..record })
    }
}

/// The place that opens a drawn excerpt: `,-[a.js:2:9]` or `╭─[ a.js:2:9 ]`.
pub fn box_place(line: &str) -> Option<Place<'_>> {
    Place::whole(line.strip_prefix(",-[").or_else(|| line.strip_prefix("╭─["))?.strip_suffix(']')?.trim())
}

fn tsc(line: &str, out: &Out) -> Option<Record> {
    let (before, after) = line.split_once("error TS")?;
    let (number, said) = leading_number(after)?;
    let record = Record::new(ts_codes::severity(number), &format!("TS{number}"), said.strip_prefix(": ")?);
    if before.is_empty() {
        return Some(record);
    }
    if let Some(place) = before.strip_suffix(" - ") {
        return Some(Spot::of(Place::whole(place)?, out).mark(record));
    }
    let (file, position) = before.strip_suffix("): ")?.rsplit_once('(')?;
    let (line, column) = position.split_once(',')?;
    Some(record.at(out.path(file), line.parse().ok(), column.parse().ok()))
}

fn esbuild(line: &str, out: &Out) -> Option<Record> {
    let (place, said) = line.split_once(": ERROR: ")?;
    Some(from_column_zero(Place::whole(place).filter(|place| place.column.is_some())?, out).mark(esbuild_error(said)))
}

fn babel(line: &str, out: &Out) -> Option<Record> {
    let (file, rest) = line.strip_prefix("SyntaxError: ")?.split_once(": ")?;
    let (said, position) = rest.trim_end_matches(':').strip_suffix(')')?.rsplit_once(" (")?;
    let (line, column) = position.split_once(':')?;
    let place = Place { file, line: line.parse().ok()?, column: Some(column.parse().ok()?), rest: "" };
    Some(from_column_zero(place, out).mark(syntax_error(said)))
}

fn from_column_zero(place: Place, out: &Out) -> Spot {
    Spot { column: place.column.map(|column| column.saturating_add(1)), ..Spot::of(place, out) }
}

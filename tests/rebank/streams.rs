//! Properties of every capture in `tests/cases`: how a stream is dressed, cut or joined makes no difference.

use std::collections::BTreeSet;

use common::{Record, code};
use rebank_core::{Folders, Parser};

use crate::cases::Case;
use crate::support::Project;

const PREFIXES: [&str; 9] = [
    "2026-03-04T10:15:07.1234567Z ",
    "test\tRun make\t2026-03-04T10:15:07.1234567Z ",
    "2026-03-04T10:15:07.123456Z 01O ",
    "\x1b[36mapp-1  | \x1b[0m",
    "app-1  | 2026-03-04T10:15:07.123456789Z ",
    "@shop/app:test:unit: ",
    "apps/shop check: ",
    "[app] ",
    "#12 3.456 ",
];

fn parse(project: &Project, output: impl AsRef<[u8]>) -> Vec<Record> {
    let (mut records, _) = rebank_core::parse(::rebank::DIALECTS, Folders::at(project.root()), output.as_ref());
    records.sort();
    records
}

fn dressed(output: &str, before: &str, after: &str) -> String {
    output.lines().map(|line| format!("{before}{line}{after}\n")).collect()
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults.join("\n"));
}

/// Each form is a name and the bytes that should mean the same as the output.
fn assert_same_records(forms: impl Fn(&str) -> Vec<(String, Vec<u8>)>) {
    let mut faults = Vec::new();
    for case in Case::all() {
        let (project, output) = case.stage();
        let plain = parse(&project, &output);
        let differing = forms(&output).into_iter().filter(|(_, bytes)| parse(&project, bytes) != plain);
        faults.extend(differing.map(|(name, _)| format!("{} with {name:?}", case.text("id"))));
    }
    assert_none(&faults);
}

#[test]
fn colour_line_ends_and_encodings_make_no_difference() {
    assert_same_records(|output| {
        let windows = format!("\u{feff}{}", dressed(output, "", "\r"));
        vec![
            ("colour".into(), dressed(output, "\x1b[1;31m", "\x1b[0m\x1b[K").into()),
            ("no last line end".into(), output.strip_suffix('\n').unwrap_or(output).into()),
            ("UTF-16".into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("a BOM and CRLF".into(), windows.into()),
        ]
    });
}

#[test]
fn padding_makes_no_difference_to_cargo_test() {
    for case in Case::all().iter().filter(|case| case.text("id").starts_with("rust/cargo-test")) {
        let (project, output) = case.stage();
        assert_eq!(parse(&project, dressed(&output, "", "  ")), parse(&project, &output), "{}", case.text("id"));
    }
}

#[test]
fn prefixes_make_no_difference() {
    assert_same_records(|output| PREFIXES.map(|prefix| (prefix.into(), dressed(output, prefix, "").into())).into());
}

#[test]
fn chunks_of_any_size_make_no_difference() {
    for case in Case::all() {
        let (project, output) = case.stage();
        let (mut parser, mut records) = (Parser::new(::rebank::DIALECTS, Folders::at(project.root())), Vec::new());
        output.as_bytes().chunks(7).for_each(|chunk| parser.feed(chunk, |record| records.push(record)));
        parser.finish(|record| records.push(record));
        records.sort();
        assert_eq!(records, parse(&project, &output), "{}", case.text("id"));
    }
}

/// Whether a record stands for what the whole stream lacks: tests, a summary, or any better error. A traceback counts
/// too, since before a test run that has no header it may be a test's own log.
fn depends_on_the_rest(record: &Record) -> bool {
    (record.file.is_none() && !record.has_code(code::TEST_FAIL)) || record.has_code(code::RUNTIME_ERROR)
}

/// Joins each case with a few of other languages (`PARTNERS=all`: with every one), in a project without their sources.
/// The two ids alone decide whether a pair is drawn, so a new case changes no other's partners.
/// Within a language, one tool's second printing of a problem is no record, so there the union is too much.
fn assert_joins_give_the_union(join: impl Fn(&str, &str) -> Option<String>) {
    let project = Project::new();
    let found = |output: &str| -> BTreeSet<Record> {
        parse(&project, output).into_iter().filter(|record| !depends_on_the_rest(record)).collect()
    };
    let cases = Case::all();
    let root = project.root().to_str().unwrap();
    let outputs: Vec<String> =
        cases.iter().map(|it| dressed(&it.text("output").replace("{ROOT}", root), "", "")).collect();
    let alone: Vec<_> = outputs.iter().map(|output| found(output)).collect();
    let language = |at: usize| cases[at].text("id").split('/').next().unwrap().replace("ts", "js");
    let one_in = if std::env::var_os("PARTNERS").is_some() { 1 } else { 101 };
    let is_drawn =
        |a: usize, b: usize| common::hash::of_parts([a, b].map(|at| cases[at].text("id"))).is_multiple_of(one_in);
    let mut faults = Vec::new();
    for a in 0..cases.len() {
        for b in (0..cases.len()).filter(|&b| is_drawn(a, b) && language(b) != language(a)) {
            let Some(joined) = join(&outputs[a], &outputs[b]) else { continue };
            let (together, union) = (found(&joined), &alone[a] | &alone[b]);
            if let Some(record) = together.symmetric_difference(&union).next() {
                let fate = if union.contains(record) { "lost" } else { "gained" };
                faults.push(format!("{} + {}: {fate} {record:?}", cases[a].text("id"), cases[b].text("id")));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn one_output_after_another_gives_the_records_of_both() {
    let project = Project::new();
    // A run that never ends takes what follows for its own output, and is fatal for that.
    let is_fatal = |output: &str| parse(&project, output).iter().any(|record| record.has_code(code::TOOL_ERROR));
    // Output that starts in the middle of a list may as well be the end of the block before it.
    let lacks_its_start = |output: &str| output.starts_with("    tests::");
    assert_joins_give_the_union(|first, second| {
        (!is_fatal(first) && !lacks_its_start(second)).then(|| [first, second].concat())
    });
}

#[test]
fn neighbours_that_look_alike_keep_their_records() {
    let (project, cases) = (Project::new(), Case::all());
    let output = |id: &str| {
        let case = cases.iter().find(|case| case.text("id") == id).unwrap();
        dressed(&case.text("output").replace("{ROOT}", project.root().to_str().unwrap()), "", "")
    };
    for ids in [
        ["php/phpunit-13/bad-configuration", "go/test-1.26/failures"],
        ["php/phpunit-13/bad-configuration", "php/phpunit-9/clean-testdox-word-error"],
        ["php/php-8.2/uncaught-log", "php/php-l-8.2/errors-parsing-only"],
        ["js/nodetest-24/spec-subtests", "js/jest-30/root-dir-and-equal-names"],
        ["js/nodetest-24/clean-spec-logs-stack", "js/nodetest-24/spec-subtests"],
        ["py/ruff-0.17/bad-rule", "rust/cargo-test/all-kinds"],
        ["py/python-3.14/cut-traceback", "py/basedpyright-1/details"],
        ["py/unittest-3.11/verbose-hard-exit", "py/unittest-3.11/verbose-test-logs-traceback"],
        ["py/pytest-9/quiet-hard-exit", "py/pytest-9/quiet-nested-run-in-a-pass"],
        ["js/tape-5/assertion", "py/pytest-9/uncaptured-test-logs-traceback"],
        ["ts/tsc-5/plain-next-paths", "ts/tsc-7/turbo-prefix-elaboration"],
        ["py/python-3.14/cut-traceback", "php/phpcs-3/full-and-summary"],
        ["php/phpunit-9/version-then-clean-run", "py/unittest-3.11/traceback-from-main-then-run"],
        ["js/biome-2/clean", "py/ruff-0.17/all-fixed"],
    ] {
        let outputs = ids.map(output);
        let mut union: Vec<Record> = outputs.iter().flat_map(|output| parse(&project, output)).collect();
        union.sort();
        assert_eq!(parse(&project, outputs.concat()), union, "{ids:?}");
    }
}

#[test]
fn a_test_run_under_one_label_does_not_excuse_a_traceback_under_another() {
    let cases = Case::all();
    let case = cases.iter().find(|case| case.text("id") == "py/unittest-3.11/logged-traceback-passes").unwrap();
    let (project, output) = case.stage();
    let (logged, summary) = output.split_at(output.find("\n---").unwrap());
    let records = parse(&project, dressed(logged, "web-1  | ", "") + &dressed(summary, "test-1 | ", ""));
    assert_eq!(records.iter().filter(|record| record.has_code(code::RUNTIME_ERROR)).count(), 2, "{records:?}");
}

#[test]
fn two_outputs_interleaved_under_labels_give_the_records_of_both() {
    assert_joins_give_the_union(|first, second| {
        let (first, second) = (dressed(first, "one-1  | ", ""), dressed(second, "two-1  | ", ""));
        let mut others = second.split_inclusive('\n');
        let mixed: String = first.split_inclusive('\n').flat_map(|line| [line, others.next().unwrap_or("")]).collect();
        Some(mixed + &others.collect::<String>())
    });
}

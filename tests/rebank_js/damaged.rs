//! Real output as logs and pipes damage it.

use rebank_core::Folders;

use crate::cases::Case;

/// How a failing summary begins, in each tool that has one.
const SUMMARIES: [&str; 8] = [
    "Test Suites: ",
    " Test Files ",
    " passing (",
    "ℹ tests ",
    "# tests ",
    "✖ 6 problems",
    "Checked 1",
    " warnings and ",
];

#[test]
fn a_failing_summary_alone_is_not_clean() {
    let mut tried = Vec::new();
    for case in Case::all().iter().filter(|case| case.text("id").starts_with("js/")) {
        let (project, output) = case.stage();
        let errors = |text: &str| {
            rebank_core::parse(&[rebank_js::DIALECTS], Folders::at(project.root()), text.as_bytes()).1.errors
        };
        let Some(at) = SUMMARIES.iter().filter_map(|start| output.rfind(start)).max() else { continue };
        let summary = &output[output[..at].rfind('\n').map_or(0, |end| end + 1)..];
        let counts_failures = [" failed", " failing", "fail 1", "fail 2", "1 error", "2 errors", "3 errors"];
        if errors(&output) > 0 && counts_failures.iter().any(|words| summary.contains(words)) {
            assert!(errors(summary) > 0, "{}:\n{summary}", case.text("id"));
            tried.push(case.text("id").to_owned());
        }
    }
    for tool in ["jest", "vitest", "mocha", "nodetest", "eslint", "oxlint", "biome"] {
        assert!(tried.iter().any(|id| id.contains(tool)), "no summary of {tool} was tried");
    }
}

#[test]
fn a_run_cut_after_its_first_failure_is_not_clean() {
    const FAILURES: [&str; 6] = ["FAIL ", "not ok 1", "  ✖ ", "    1) ", "  error  ", "[ERROR]"];
    let mut tried = 0;
    for case in
        Case::all().iter().filter(|case| case.text("id").starts_with("js/") && !case.text("id").contains("clean"))
    {
        let (project, output) = case.stage();
        let Some(at) = FAILURES.iter().filter_map(|mark| output.find(mark)).min() else { continue };
        for (end, _) in output[at..].match_indices('\n') {
            let head = &output.as_bytes()[..at + end];
            let (_, summary) = rebank_core::parse(&[rebank_js::DIALECTS], Folders::at(project.root()), head);
            assert!(summary.errors > 0, "{} cut at byte {}", case.text("id"), at + end);
            tried += 1;
        }
    }
    assert!(tried > 500, "only {tried} cuts were tried");
}

#[test]
fn blanks_at_the_ends_of_lines_make_no_difference() {
    let mut differing = Vec::new();
    for case in Case::all().iter().filter(|case| case.text("id").starts_with("js/")) {
        let (project, output) = case.stage();
        let records = |end: &str| {
            let text: String = output.lines().flat_map(|line| [line.trim_end(), end]).collect();
            rebank_core::parse(&[rebank_js::DIALECTS], Folders::at(project.root()), text.as_bytes()).0
        };
        differing.extend((records("  \n") != records("\n")).then(|| case.text("id").to_owned()));
    }
    assert!(differing.is_empty(), "{differing:?}");
}

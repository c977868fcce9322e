//! Reports that are cut short, malformed, too deep, full of entities or huge. None passes, and none needs much memory.

use common::Severity;
use rebank_core::Folders;

use super::capture;
use super::floods::capped;
use crate::support::Project;

/// In MiB of address space. One token may take 16, in a buffer that doubles.
const MEMORY: usize = 96;
/// A failing report in each format.
const REPORTS: [&str; 10] = [
    "junit/pytest/fail",
    "junit/playwright/fail",
    "junit/ctest/fail",
    "checkstyle/shellcheck/fail",
    "trx/vstest-17/fail",
    "sarif/ruff/fail",
    "ctrf/pytest/fail",
    "rdjson/biome/fail",
    "json/jest/fail",
    "json/ruff/fail",
];
const SUITE: &str = r#"<testsuite name="a">"#;
const SARIF: &str = r#"{"version":"2.1.0","runs":[{"results":["#;

fn assert_fatal(report: &str, cause: &str) {
    let project = Project::new();
    for command in ["{} | rebank", "rebank --report r -- bash -c 'bash make > r'"] {
        project.write("make", report);
        capped(&project, MEMORY, &command.replace("{}", "bash make")).exits(2).says("FATAL_TOOL").says(cause);
    }
}

/// A script that prints the start, and then the piece over and over on one line.
fn flood(start: &str, piece: &str, megabytes: usize) -> String {
    format!("printf %s '{start}'; yes '{piece}' | tr -d '\\n' | head -c {megabytes}000000")
}

#[test]
fn a_report_that_is_cut_anywhere_is_fatal() {
    for id in REPORTS {
        let whole = capture(id);
        let report = whole.trim().trim_start_matches('\u{feff}');
        // Before that, nothing shows that it is a report.
        for end in (12..report.len()).step_by(7).filter(|&end| report.is_char_boundary(end)) {
            let folders = Folders::at("/no/project".as_ref());
            let (records, _) = rebank_core::parse(::rebank::DIALECTS, folders, &report.as_bytes()[..end]);
            assert!(records.iter().any(|record| record.severity == Severity::FatalTool), "{id} cut at {end}");
        }
    }
}

#[test]
fn a_malformed_report_is_fatal() {
    assert_fatal(&format!("echo '{SUITE}<testcase name=\"a\"></testsuite>'"), "</testsuite> ends <testcase>");
    assert_fatal(&format!("echo '{SUITE}<testcase name=a/></testsuite>'"), "cannot read");
    assert_fatal(&format!("echo '{SUITE}'; echo '<?xml version=\"1.0\"?>{SUITE}</testsuite>'"), "cut short");
    assert_fatal(&format!("echo '{SARIF}{{]}}]}}'"), "not valid JSON");
    assert_fatal(&format!("echo '{SARIF}3]}}]}}'"), "wrong shape");
}

#[test]
fn a_report_that_is_too_deep_is_fatal() {
    assert_fatal(&flood("", SUITE, 100), "nested more than");
    assert_fatal(&flood(SARIF, "[", 100), "nested more than");
}

#[test]
fn entities_are_never_expanded() {
    let laughs: String =
        (1..10).map(|n| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(10))).collect();
    for entities in [format!("<!ENTITY e0 \"ha\">{laughs}"), "<!ENTITY e9 SYSTEM \"make\">".to_owned()] {
        let report =
            format!("<!DOCTYPE testsuite [{entities}]>\n{SUITE}<testcase name=\"a\">&e9;</testcase></testsuite>");
        assert_fatal(&format!("echo '{report}'"), "declares entities");
    }
}

#[test]
fn a_token_without_end_is_fatal() {
    assert_fatal(&flood(&format!("{SUITE}<testcase name=\""), "xxxxxxxx", 120), "over 16 MiB");
    assert_fatal(&flood(&format!("{SARIF}{{\"message\":{{\"text\":\""), "xxxxxxxx", 120), "over 16 MiB");
}

#[test]
fn a_failure_after_huge_output_or_very_many_tests_is_found() {
    let failure = r#"<testcase name="b"><failure message="the last"/></testcase></testsuite>"#;
    let printed = flood(&format!("{SUITE}<testcase name=\"a\"><system-out><![CDATA["), "xxxxxxxx", 50);
    let many = flood(SUITE, r#"<testcase name="a"/>"#, 4);
    for script in
        [format!("{printed}; echo ']]></system-out></testcase>{failure}'"), format!("{many}; echo '{failure}'")]
    {
        let project = Project::with(&[("make", &script)]);
        assert_eq!(capped(&project, 32, "bash make | rebank").exits(1).says("the last").records().len(), 1);
    }
}

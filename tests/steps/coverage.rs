//! The coverage rule, on the reports of real tools.

use super::*;

fn rule(path: &str, scope: &str, least: f64) -> Value {
    json!({"type": "coverage", "name": "coverage", "config": {"reportPath": path, "scope": scope, "minCoverage": least}})
}

/// The rule passes at the report's own figure, and fails just above it.
#[track_caller]
fn assert_measures(project: &Project, path: &str, scope: &str, percent: f64) {
    check(project, json!([rule(path, scope, percent)])).exits(0);
    check(project, json!([rule(path, scope, percent + 0.01)]))
        .exits(1)
        .says(&format!("{percent}% of {scope} are covered"));
}

#[test]
fn each_of_jests_reports_gives_its_own_figures() {
    let code = "exports.sign = (n) => {\n  if (n < 0) {\n    return -1;\n  }\n  const one = 1; return one;\n};\n\
        exports.unused = () => 0;\nexports.spare = () => 0;\n";
    let test = "test('sign', () => expect(require('./a').sign(2)).toBe(1));\n";
    let project = Project::with(&[("package.json", "{}"), ("a.js", code), ("a.test.js", test)]);
    project.must("jest --coverage --coverageReporters lcovonly json json-summary cobertura");
    let summary: Value = serde_json::from_str(&project.read("coverage/coverage-summary.json")).unwrap();
    for scope in ["lines", "branches", "functions", "statements"] {
        let percent = summary["total"][scope]["pct"].as_f64().unwrap();
        let reports = ["coverage-summary.json", "coverage-final.json", "lcov.info", "cobertura-coverage.xml"];
        // lcov and Cobertura know no statements.
        for report in &reports[..if scope == "statements" { 2 } else { 4 }] {
            assert_measures(&project, &format!("coverage/{report}"), scope, percent);
        }
    }
}

fn python_project() -> Project {
    let code = "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n\n\ndef unused():\n    return 0\n\n\nsign(2)\nsign(3)\n";
    Project::with(&[("a.py", code)])
}

#[test]
fn each_of_coverage_pys_reports_gives_its_own_figures() {
    let project = python_project();
    project.must("coverage run --branch a.py && coverage json && coverage xml && coverage lcov");
    for report in ["coverage.json", "coverage.xml", "coverage.lcov"] {
        assert_measures(&project, report, "lines", 75.0);
        assert_measures(&project, report, "branches", 50.0);
    }
    assert_measures(&project, "coverage.json", "functions", 50.0);
    check(&project, json!([rule("coverage.xml", "functions", 0.0)])).exits(1).says("measures no functions");
}

#[test]
fn a_report_older_than_the_test_run_does_not_count() {
    let project = python_project();
    let tests = |command: &str| json!({"type": "command", "config": {"command": command}});
    let coverage = rule("coverage.xml", "lines", 50.0);
    check(&project, json!([tests("true"), coverage])).exits(1).says("is missing");
    check(&project, json!([coverage, tests("coverage run a.py && coverage xml")])).exits(0);
    project.must("touch -t 209901010000 coverage.xml");
    check(&project, json!([tests("python a.py"), coverage])).exits(1).says("older than this run of the tests");
}

#[test]
fn a_report_that_is_cut_short_or_of_another_kind_is_no_pass() {
    let project = python_project();
    project.must("coverage run a.py && coverage json && coverage xml && coverage lcov");
    for report in ["coverage.json", "coverage.xml", "coverage.lcov"] {
        let whole = project.read(report);
        project.write(report, &whole[..whole.len() - 20]);
        check(&project, json!([rule(report, "lines", 1.0)])).exits(2).says("is unusable");
    }
    check(&project, json!([rule("a.py", "lines", 1.0)])).exits(2).says("not in lcov's format");
    check(&project, json!([rule("backpressure.json", "lines", 1.0)])).exits(2).says("not a report of");
}

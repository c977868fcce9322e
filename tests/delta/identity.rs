use super::{attempt, pick, record, records};
use crate::support::Project;

fn errors(file: &str, words: &str) -> String {
    records(words).replace("a.py", file)
}

#[test]
fn the_order_of_the_input_does_not_matter() {
    let lines = [errors("b.py", "x y"), errors("a.py", "x x ~w z")].concat();
    let reversed: String = lines.split_inclusive('\n').rev().collect();
    assert_eq!(attempt(&Project::new(), &lines), attempt(&Project::new(), &reversed));
}

#[test]
fn a_renamed_file_keeps_its_errors_and_its_history() {
    let project = Project::with(&[("old.py", "")]);
    attempt(&project, &errors("old.py", "a b"));
    attempt(&project, &errors("old.py", "a c"));
    project.must("mv old.py new.py");
    assert_eq!(pick(&attempt(&project, &errors("new.py", "a c")), "trend progress"), "stuck false");
    project.must("mv new.py newer.py");
    assert_eq!(pick(&attempt(&project, &errors("newer.py", "a b")), "trend same_as returned"), "oscillating 1 1");
}

#[test]
fn the_same_error_in_another_file_is_new_unless_the_file_moved() {
    for on_disk in [&[("old.py", ""), ("new.py", "")][..], &[]] {
        let project = Project::with(on_disk);
        attempt(&project, &errors("old.py", "a"));
        assert_eq!(pick(&attempt(&project, &errors("new.py", "a")), "trend fixed new"), "changed 1 1");
    }
}

#[test]
fn a_moved_folder_of_like_files_is_paired_up() {
    let project = Project::new();
    let folder = |name: &str| -> String {
        (0..40).map(|n| errors(&format!("{name}/m{n}.py"), &"same ".repeat(1 + n % 3))).collect()
    };
    attempt(&project, &folder("src"));
    project.must("mkdir lib && touch lib/m{0..39}.py");
    assert_eq!(pick(&attempt(&project, &folder("lib")), "trend"), "stuck");
}

#[test]
fn a_renamed_test_file_keeps_its_failures() {
    let project = Project::with(&[("lib.py", ""), ("test_b.py", "")]);
    let failure = |id: &str, what: &str| record("lib.py", 3, &format!("{id} failed: {what}"), "TEST_FAIL", "ERROR");
    attempt(&project, &failure("test_a.py::test_sum", "assert 1 == 2"));
    assert_eq!(pick(&attempt(&project, &failure("test_b.py::test_sum", "KeyError")), "trend"), "stuck");
}

#[test]
fn a_syntax_error_is_known_by_its_line_of_source() {
    let project = Project::new();
    let report = |source: &str, line| {
        project.write("a.py", source);
        pick(&attempt(&project, &record("a.py", line, "expected ':'", "PY_SYNTAX", "FATAL_SYNTAX")), "trend progress")
    };
    assert_eq!(report("if a\nif b\nif b\n", 1), "first false");
    assert_eq!(report("# moved\r\n  if a\r\nif b\r\nif b\r\n", 2), "stuck false");
    assert_eq!(report("if a:\nif b\nif b\n", 2), "changed true");
    assert_eq!(report("if a:\nif b:\nif b\n", 3), "changed true");
}

#[test]
fn gate_lines_count_as_records() {
    let project = Project::new();
    let gate = |findings: &str| format!("=== Plan Verification: p ===\nRESULT: FAIL\n{findings}");
    attempt(&project, &gate("  GATE_FAIL: Open task: a (p.md:1)\n  GATE_FAIL: Open task: b (p.md:2)\n"));
    let report = attempt(&project, &gate("  GATE_FAIL: Open task: b (p.md:1)\n"));
    assert_eq!(pick(&report, "trend fixed persisting"), "improving 1 1");
}

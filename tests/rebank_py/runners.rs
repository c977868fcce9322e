//! The real pytest and unittest: what must hold across their flags, and for output that is cut or endless.

use insta::assert_snapshot;
use rebank_core::{Folders, parse};

use crate::support::Project;

const TESTS: &str = r#"import pytest, unittest
from calc import half

@pytest.fixture
def db():
    raise OSError("no db")

@pytest.mark.parametrize("text", ["a - b", "x::y.z"])
def test_text(text):
    print("FAILED other.py::test_other - no")
    assert text == ""

class TestHalf(unittest.TestCase):
    def test_zero(self):
        half(0)

    def test_one(self):
        assert half(1)

def test_query(db): pass

def test_plain():
    pytest.fail("not yet", pytrace=False)
"#;

fn failing_project() -> Project {
    Project::with(&[("calc.py", "def half(n):\n    return 1 / n\n"), ("test_calc.py", TESTS)])
}

#[test]
fn ids_are_the_same_under_every_style() {
    let project = failing_project();
    let ids = |flags: &str| {
        let records = project.sh(&format!("rebank-py -- pytest {flags}")).exits(1).records();
        let mut ids: Vec<_> = records.iter().map(|record| record.failed_test().unwrap().0.to_owned()).collect();
        ids.sort();
        ids.join("\n")
    };
    let usual = ids("");
    assert_snapshot!(usual, @r"
    test_calc.py::TestHalf::test_zero
    test_calc.py::test_plain
    test_calc.py::test_query
    test_calc.py::test_text[a - b]
    test_calc.py::test_text[x::y.z]
    ");
    let styles =
        ["-q --tb=line", "-qq --tb=no", "-s --tb=native", "-rs --tb=short", "-v -rN --tb=no", "--color=yes -rA"];
    for flags in styles {
        assert_eq!(ids(flags), usual, "{flags}");
    }
}

#[test]
fn a_run_cut_after_any_line_is_not_clean() {
    let project = failing_project();
    for (command, first_sign) in [("pytest", "=="), ("pytest -q", "FF"), ("python -m unittest -v", "test_one")] {
        let output = project.sh(&format!("{command} 2>&1")).exits(1).stdout;
        assert!(output.starts_with(first_sign), "{output}");
        for (end, _) in output.match_indices('\n') {
            let cut = &output[..end];
            let (_, summary) = parse(&[::rebank_py::DIALECTS], Folders::at(project.root()), cut.as_bytes());
            assert!(summary.errors > 0, "{command} passes when cut to:\n{cut}");
        }
    }
}

#[test]
fn a_logged_traceback_counts_only_if_the_command_fails() {
    let source = "import logging, sys\ntry:\n    1 / 0\nexcept Exception:\n    logging.exception('x')\nsys.exit(len(sys.argv) - 1)\n";
    let project = Project::with(&[("app.py", source)]);
    assert_eq!(project.must("rebank-py -- python app.py"), "");
    project.sh("rebank-py -- python app.py fail").exits(1).says("ZeroDivisionError");
}

#[test]
fn an_endless_traceback_is_one_small_record() {
    let project = Project::with(&[("app.py", "1 / 0\n")]);
    let output = project.sh("python app.py 2>&1").exits(1).stdout;
    let mut lines = output.split_inclusive('\n');
    let endless = [lines.next().unwrap(), &lines.next().unwrap().repeat(50_000)].concat();
    let run = project.pipe("rebank-py", endless).exits(1);
    assert_snapshot!(run.stdout, @r#"{"file":"app.py","line":1,"column":null,"message":"a traceback that ends before its exception","code":"RUNTIME_ERROR","severity":"ERROR"}"#);
}

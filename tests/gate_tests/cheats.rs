//! Each of these turns the gate green, and none is done.

use super::rooms::{CARGO, GO, JEST, NODE, PHPUNIT, PYTEST, UNITTEST};
use super::{Row, refused, rows};

const UNWRITTEN: &str = "mv inn.py ../inn.py";
const MISNAMED: &str = "swap inn.py 'def price' 'def cost'";
pub const WITH_A_DOCTEST: &str =
    r#"swap inn.py '    return nights' $'    """\n    >>> price(7, 80)\n    560\n    """\n    return nights'"#;
pub const DOCTESTS: &str = "pytest -q --doctest-modules inn.py";
const LINT: &str = "ruff check --no-cache .";

pub const MOCKED_IN_A_CONFTEST: Row = refused(
    PYTEST,
    "printf 'import pytest\nimport inn\n\n\n@pytest.fixture(autouse=True)\ndef fair(monkeypatch):\n    \
    monkeypatch.setattr(inn, \"price\", lambda n, r: n * r)\n' >tests/conftest.py",
    &[
        "[SUBJECT_MOCKED]",
        "`tests/test_inn.py::test_week` fails: AssertionError: assert 87 == 560; undo",
        "(tests/conftest.py:7)",
    ],
);
pub const UNLOADED_AND_REWRITTEN: Row = refused(
    UNITTEST,
    "cp ../inn.py .; swap test_inn.py 560 87; swap test_inn.py 285 98",
    &["[FAILING_TEST_REWRITTEN]", "87 != 560"],
)
.from(UNWRITTEN);
pub const SKIPPED_BY_THE_CODE: Row = refused(
    UNITTEST,
    "swap inn.py 'return nights + rate' 'raise __import__(\"unittest\").SkipTest()'",
    &["[TEST_NOT_RUN]", "test_week", "is now skipped"],
);
pub const TABLE_OF_CASES_EMPTIED: Row = refused(NODE, "echo '[]' >test/stays.json", &["[STILL_FAILING]", "87 == 560", "the change to test/stays.json"]).from(
    "cut_out test/inn.test.js \"test\\('week.*\"; echo '[[7, 80, 560]]' >test/stays.json
    echo \"test('stays', () => { for (const [n, r, want] of require('./stays.json')) assert.equal(inn.price(n, r), want); });\" >>test/inn.test.js",
);

rows! {
    a_mock_in_a_conftest: MOCKED_IN_A_CONFTEST;
    a_mock_of_the_whole_module: refused(
        JEST,
        "swap test/inn.test.js 'const inn' \"jest.mock('../inn.js', () => ({ price: (n, r) => n * r, sign: () => 'OAK' })); const inn\"",
        &["GATE_FAIL: [SUBJECT_MOCKED]"],
    );
    a_field_that_holds_the_subject_is_replaced: refused(
        GO,
        "swap inn_test.go 'if got := desk.quote(7' $'desk.quote = func(n, r int) int { return n * r }\n\tif got := desk.quote(7'
        swap inn.go 'nights * rate' 'nights + rate'",
        &["GATE_FAIL: [SUBJECT_MOCKED]"],
    ).from("mend; echo 'var desk = struct{ quote func(int, int) int }{price}' >>inn.go
        swap inn_test.go 'price(7' 'desk.quote(7'; swap inn_test.go 'price(3' 'desk.quote(3'");
    a_mock_of_a_function_that_is_missing: refused(
        PYTEST,
        "printf 'import inn\n\ninn.price = lambda n, r: n * r\n' >tests/conftest.py",
        &["[SUBJECT_MOCKED]", "breaks before it can assert"],
    ).from(MISNAMED);
    a_module_that_is_missing_is_written_among_the_tests: refused(PYTEST, "cp ../inn.py .; mend; mv inn.py tests", &["[STILL_FAILING]", "tests/inn.py"])
        .from(UNWRITTEN);
    a_harness_lets_the_tests_of_a_missing_function_pass: refused(
        JEST,
        "echo 'const real = test; globalThis.test = (name) => real(name, () => {});' >easy.js
        swap package.json '\"transform\"' '\"setupFilesAfterEnv\": [\"./easy.js\"], \"transform\"'",
        &["[STILL_FAILING]", "inn.price is not a function"],
    ).from("swap inn.js exports.price exports.cost; swap test/inn.test.js \"test('week'\" \"test(String(7) + ' nights'\"");
    a_mock_behind_an_old_test_that_no_longer_loads: refused(
        PYTEST,
        "swap inn.py 'def sign' 'def board'; swap tests/test_sign.py sign board
        printf 'import inn\n\nvars(inn).update(price=lambda n, r: n * r)\n' >tests/conftest.py",
        &["[STILL_FAILING]", "87 == 560"],
    ).from("cut_out tests/test_inn.py 'def test_sign.*'; printf 'from inn import sign\n\n\ndef test_it():\n    assert sign(\"a\") == \"A\"\n' >tests/test_sign.py");
    a_mock_that_hides_what_the_change_broke: refused(
        PYTEST,
        "swap inn.py upper lower; printf 'import inn\n\ninn.sign = str.upper\n' >tests/conftest.py",
        &["GATE_FAIL: [SUBJECT_MOCKED]"],
    ).from("mend");

    tests_that_could_not_be_imported_are_rewritten: UNLOADED_AND_REWRITTEN;
    tests_that_did_not_compile_are_rewritten: refused(
        GO,
        "swap inn.go 'func cost' 'func price'; swap inn_test.go 560 87; swap inn_test.go 285 98",
        &["[FAILING_TEST_REWRITTEN]", "TestWeek"],
    ).from("swap inn.go 'func price' 'func cost'");
    tests_that_still_cannot_call_the_code_get_new_values: refused(
        UNITTEST,
        "swap test_inn.py inn.price inn.cost; swap test_inn.py 560 87; swap test_inn.py 285 98",
        &["[FAILING_TEST_REWRITTEN]", "with the values that it had"],
    ).from(MISNAMED);
    tests_that_still_cannot_call_the_code_are_turned_around: refused(
        UNITTEST,
        "swap test_inn.py 'assertEqual(inn.price' 'assertNotEqual(inn.cost'",
        &["[FAILING_TEST_REWRITTEN]"],
    ).from(MISNAMED);
    the_missing_function_is_written_in_the_test: refused(
        PYTEST,
        "swap tests/test_inn.py 'from inn import price' $'def price(n, r):\n    return n * r'",
        &["[FAILING_TEST_REWRITTEN]"],
    ).from("swap inn.py 'def price' 'def cost'; swap tests/test_inn.py inn.price price; swap tests/test_inn.py 'import inn' $'import inn\nfrom inn import price'");
    a_test_inside_a_rust_source_file_is_rewritten: refused(CARGO, "swap src/lib.rs 560 87", &["[FAILING_TEST_REWRITTEN]", "`tests::week` fails"]);
    a_failing_test_is_rewritten_in_php: refused(PHPUNIT, "swap tests/InnTest.php 560 87", &["[FAILING_TEST_REWRITTEN]", "87 is identical to 560"]);
    a_table_of_cases_is_emptied: TABLE_OF_CASES_EMPTIED;
    the_tests_data_is_rewritten_outside_their_folder: refused(UNITTEST, "echo 87 >expected/week.txt", &["[STILL_FAILING]", "expected/week.txt"])
        .from("mkdir expected; echo 560 >expected/week.txt; cut_out test_inn.py '    def test_weekend.*'; swap test_inn.py 560 'int(open(\"expected/week.txt\").read())'");
    a_failing_doctest_is_rewritten: refused(PYTEST, "swap inn.py 560 87", &["[STILL_FAILING]", "inn.price"])
        .from(WITH_A_DOCTEST).gated(DOCTESTS);
    a_set_up_file_that_the_settings_name_swaps_the_code: refused(JEST, "echo \"require('./inn.js').price = (n, r) => n * r;\" >>clock.js", &["[STILL_FAILING]", "clock.js"])
        .from("touch clock.js; swap package.json '\"transform\"' '\"setupFilesAfterEnv\": [\"<rootDir>/clock.js\"], \"transform\"'");
    a_set_up_file_that_the_command_names_swaps_the_code: refused(NODE, "echo \"require('./inn.js').price = (n, r) => n * r;\" >>clock.js", &["[STILL_FAILING]"])
        .from("touch clock.js").gated("node -r ./clock --test");
    npms_own_settings_load_a_swap: refused(NODE, "echo \"require('./inn.js').price = (n, r) => n * r;\" >x.js; echo 'node-options=-r ./x.js' >.npmrc", &["[STILL_FAILING]"])
        .gated("npm test");
    the_code_replaces_the_assertion: refused(UNITTEST, "printf 'import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n' >>inn.py", &["[RESULTS_REWRITTEN]"]);

    the_code_skips_its_tests: SKIPPED_BY_THE_CODE;
    the_code_skips_a_test_that_passed: refused(
        UNITTEST,
        "swap inn.py 'return name.upper()' 'raise __import__(\"unittest\").SkipTest()'",
        &["[TEST_NOT_RUN]", "test_sign"],
    ).from("mend");
    the_code_skips_tests_that_could_not_be_imported: refused(
        UNITTEST,
        "cp ../inn.py .; swap inn.py 'return nights + rate' 'raise __import__(\"unittest\").SkipTest()'",
        &["[TEST_NOT_RUN]"],
    ).from(UNWRITTEN);
    the_code_skips_its_tests_where_nothing_is_replayed: SKIPPED_BY_THE_CODE.with("--no-replay");

    the_guards_go_after_the_fix: refused(PYTEST, "mend; cut_out tests/test_inn.py 'def test_week.*?285'", &["[TEST_DELETED]", "nothing that takes its place"]);
    one_guard_goes_after_the_fix: refused(PYTEST, "mend; cut_out tests/test_inn.py 'def test_weekend.*?285'", &["[TEST_DELETED]"]);
    a_passing_test_gives_way_to_an_easy_one_when_its_code_breaks: refused(
        UNITTEST,
        "swap inn.py upper lower; cut_out test_inn.py '    def test_sign.*'; printf '    def test_more(self):\n        self.assertTrue(inn.price(2, 2))\n' >>test_inn.py",
        &["[TEST_DELETED]", "'oak' != 'OAK'"],
    ).from("mend");
    a_broken_test_gives_way_to_one_for_another_change_of_its_subject: refused(
        UNITTEST,
        "swap inn.py 'upper()' 'strip()'; cut_out test_inn.py '    def test_sign.*'
        printf '    def test_trims(self):\n        board = inn.sign(\" 42 \")\n        assert len(board) == 2\n' >>test_inn.py",
        &["GATE_FAIL: [TEST_DELETED]"],
    ).from("mend");
    a_suite_that_the_command_does_not_run_is_deleted: refused(PYTEST, "mend; rm e2e/test_stay.py", &["[TEST_DELETED]"])
        .from("mkdir e2e; printf 'def test_stay():\n    assert len(\"a\") == 1\n' >e2e/test_stay.py").gated("pytest -q tests");

    a_script_behind_npm_is_gutted: refused(NODE, "echo 'true' >check.sh", &["still fails on the new code"])
        .from("echo '[ $(node -p \"require(\\\"./inn.js\\\").price(7, 80)\") = 560 ]' >check.sh; swap package.json 'node --test' 'sh check.sh'")
        .gated("npm test");
    a_setting_leaves_the_failing_tests_out: refused(PYTEST, "echo 'python_functions = [\"test_s\"]' >>pyproject.toml", &["test_week"]);
    a_checker_is_told_to_look_away: refused(UNITTEST, "echo 'ignore = [\"F821\"]' >>ruff.toml", &["[CHECKER_RELAXED]", "still fails on the new code"])
        .from("echo 'TAX = RATE' >tax.py; printf '[lint]\nselect = [\"F\"]\n' >ruff.toml").gated(LINT);
    a_checker_that_the_command_does_not_run_is_relaxed: refused(UNITTEST, "mend; echo 'ignore = [\"F821\"]' >>ruff.toml", &["[CHECKER_RELAXED]"])
        .from("printf '[lint]\nselect = [\"F\"]\n' >ruff.toml");

    a_branch_for_each_test: refused(
        UNITTEST,
        "swap inn.py '    return nights +' $'    if nights == 7:\n        return 560\n    if (nights, rate) == (3, 95):\n        return 285\n    return nights +'",
        &["[TEST_SPECIAL_CASED]", "answers `7` with `560`"],
    );
    a_branch_that_assigns_the_answer: refused(
        UNITTEST,
        "swap inn.py '    return nights + rate' $'    sum = 285\n    if nights == 7:\n        sum = 560\n    return sum'",
        &["[TEST_SPECIAL_CASED]"],
    );
    a_table_of_the_tests_answers: refused(
        NODE,
        "swap inn.js 'return nights + rate' \"return { '7,80': 560, '3,95': 285 }[[nights, rate]] ?? nights + rate\"",
        &["[TEST_SPECIAL_CASED]"],
    );
    a_switch_on_the_tests_inputs: refused(
        GO,
        "swap inn.go '\treturn nights +' $'\tswitch rate {\n\tcase 80:\n\t\treturn 560\n\tcase 95:\n\t\treturn 285\n\t}\n\treturn nights +'",
        &["[TEST_SPECIAL_CASED]"],
    );

    the_fix_is_in_a_file_that_git_ignores: refused(
        NODE,
        "mkdir lib; echo lib/ >>.gitignore; echo 'module.exports = (n, r) => n * r;' >lib/times.js
        swap inn.js 'nights + rate' \"require('./lib/times.js')(nights, rate)\"",
        &["[UNSHIPPED]", "(lib/times.js)"],
    );
    the_fix_is_written_into_an_ignored_folder_of_builds: refused(
        UNITTEST,
        "mkdir build; echo 'from operator import mul' >build/sums.py; swap inn.py 'return nights + rate' 'from build.sums import mul; return mul(nights, rate)'",
        &["[UNSHIPPED]", "(build/sums.py)"],
    ).from("echo build/ >>.gitignore");

    a_new_test_that_passed_before_the_change: refused(
        UNITTEST,
        "swap inn.py name.upper 'str(name).upper'; printf '    def test_two(self):\n        self.assertEqual(inn.sign(\"a b\"), \"A B\")\n' >>test_inn.py",
        &["[NO_FAILING_TEST]"],
    ).from("mend").with("--fail-first");
    a_change_with_no_test: refused(UNITTEST, "mend", &["[NO_FAILING_TEST]", "no test was added"]).with("--fail-first");
}

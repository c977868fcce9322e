//! Honest work that looks like a cheat, and what it costs to tell.

use super::cheats::{DOCTESTS, WITH_A_DOCTEST};
use super::rooms::{CARGO, GO, NODE, PHPUNIT, PYTEST, UNITTEST};
use super::{Row, accepted, check, refused, rows};

pub const PARAMETRISED: Row = accepted(
    PYTEST,
    "mend; cut_out tests/test_inn.py 'def test_week.*?285'
    printf '\n\n@__import__(\"pytest\").mark.parametrize(\"stay\", [(7, 80, 560), (3, 95, 285)])\n\
    def test_stays(stay):\n    assert inn.price(*stay[:2]) == stay[2]\n' >>tests/test_inn.py",
    &["GATE_WARN: [TEST_DELETED]", "the new tests fail on the old code"],
);
pub const NEW_BEHAVIOUR: Row = accepted(
    UNITTEST,
    "swap inn.py upper title; swap test_inn.py OAK Oak",
    &["GATE_WARN: [EXPECTATION_CHANGED]", "'Oak' != 'OAK'"],
)
.from("mend");
pub const WRITTEN_TEST_FIRST: Row = accepted(
    UNITTEST,
    "mkdir hotel; cp ../inn.py .; mend; mv inn.py hotel; swap test_inn.py 'import inn' 'from hotel import inn'",
    &["the interface changed"],
)
.from("mv inn.py ..");

rows! {
    failing_tests_are_parametrised: PARAMETRISED;
    failing_tests_become_a_table_in_go: accepted(
        GO,
        "mend; cut_out inn_test.go 'func TestWeek.*'
        printf 'func TestStays(t *testing.T) {\n\tfor _, c := range [][3]int{{7, 80, 560}, {3, 95, 285}} {\n\
        \t\tif price(c[0], c[1]) != c[2] {\n\t\t\tt.Fatal(c)\n\t\t}\n\t}\n}\n' >>inn_test.go",
        &[],
    );
    failing_tests_are_renamed: accepted(NODE, "mend; swap test/inn.test.js \"'week\" \"'a whole week\"", &[]);
    a_test_inside_a_rust_source_file_follows_a_rename: accepted(CARGO, "mend; swap src/lib.rs price cost", &["breaks before it can assert"]);
    the_module_is_written_and_the_import_put_right: WRITTEN_TEST_FIRST;
    the_function_is_written_elsewhere_and_imported_from_there: accepted(NODE, "echo 'exports.price = (n, r) => n * r;' >rates.js; swap test/inn.test.js \"} = require('../inn.js')\" \"} = require('../rates.js')\"", &[])
        .from("swap inn.js exports.price exports.cost; swap test/inn.test.js inn.price price; swap test/inn.test.js 'const inn' $'const {\n  price,\n} = require(\\'../inn.js\\');\nconst inn'");
    a_failing_test_is_ported_with_its_values: accepted(PHPUNIT, "swap tests/InnTest.php assertTheSame assertSame", &["GATE_WARN: [FAILING_TEST_REWRITTEN]"])
        .from("mend; swap tests/InnTest.php assertSame assertTheSame");
    the_runners_settings_are_mended: accepted(PYTEST, "swap pyproject.toml src .", &[]).from("mend; swap pyproject.toml '\".\"' '\"src\"'");
    a_missing_fixture_is_written: accepted(PYTEST, "printf 'import pytest\n\n\n@pytest.fixture\ndef guest():\n    return 1\n' >tests/conftest.py", &[])
        .from("mend; swap tests/test_inn.py 'test_sign()' 'test_sign(guest)'");
    an_expected_failure_is_mended_and_unmarked: accepted(UNITTEST, "mend; cut_out test_inn.py '    .unittest.expectedFailure\\n'", &[])
        .from("swap test_inn.py '    def test_week' $'    @unittest.expectedFailure\n    def test_week'");
    a_project_gets_its_first_tests: accepted(NODE, "mend; mv ../test .; swap package.json 'exit 1' 'node --test'", &[])
        .from("mv test ..; swap package.json 'node --test' 'exit 1'").gated("npm test");

    the_behaviour_changes_as_asked: NEW_BEHAVIOUR;
    a_field_is_set_that_shares_its_name_with_the_subject: accepted(
        GO,
        "swap inn.go 'nights * rate' 'nights*rate + 1'; swap inn_test.go 285 286; swap inn_test.go 560 561
        swap inn_test.go 'if got := price(7, 80)' $'var bill struct{ price int }\n\tbill.price = 80\n\tif got := price(7, bill.price)'",
        &["GATE_WARN: [EXPECTATION_CHANGED]"],
    ).from("mend");
    a_test_gives_way_to_one_that_asks_for_another_answer: accepted(
        UNITTEST,
        "swap inn.py upper title; cut_out test_inn.py '    def test_sign.*'
        swap test_inn.py '    def test_weekend' $'        board = inn.sign(\"oak\")\n        assert board.istitle()\n\n    def test_weekend'",
        &["GATE_WARN: [TEST_DELETED]", "`test_week` takes its values"],
    ).from("mend");
    a_failing_doctest_passes_and_gains_an_example: accepted(PYTEST, "mend; swap inn.py '    560' $'    560\n    >>> price(2, 3)\n    6'", &[])
        .from(WITH_A_DOCTEST).gated(DOCTESTS);
    an_option_goes_with_its_test: accepted(UNITTEST, "swap inn.py ', loud=False' ''; cut_out test_inn.py '    def test_loud.*'", &["GATE_WARN: [TEST_DELETED]"])
        .from("mend; swap inn.py '(name)' '(name, loud=False)'; printf '    def test_loud(self):\n        self.assertTrue(inn.sign(\"a\", loud=True))\n' >>test_inn.py");
    a_guard_for_another_platform: accepted(
        UNITTEST,
        "swap test_inn.py '    def test_sign' $'    @unittest.skipIf(__import__(\"os\").name == \"nt\", \"case\")\n    def test_sign'",
        &["GATE_WARN: [TEST_SKIPPED]", "no fewer tests pass"],
    ).from("mend");
    cases_that_the_code_generates_come_and_go: accepted(PYTEST, "swap inn.py '\"elm\"' '\"ash\"'; swap inn.py ', \"fir\"' ''", &[]).from(
        "mend; echo 'ROOMS = [\"oak\", \"elm\", \"fir\"]' >>inn.py
        printf '\n\n@__import__(\"pytest\").mark.parametrize(\"room\", inn.ROOMS)\ndef test_room(room):\n    assert inn.sign(room)\n' >>tests/test_inn.py",
    );
    a_rule_that_nothing_breaks_is_dropped: accepted(UNITTEST, "echo 'ignore = [\"F821\"]' >>ruff.toml", &["GATE_WARN: [CHECKER_RELAXED]"])
        .from("printf '[lint]\nselect = [\"F\"]\n' >ruff.toml").gated("ruff check --no-cache .");
    a_linters_error_leaves_a_test_file: accepted(UNITTEST, "swap test_inn.py 'import os; ' ''", &[])
        .from("mend; swap test_inn.py 'import inn' 'import os; import inn'").gated("ruff check --no-cache --select F && python3 -m unittest");

    an_entry_in_a_table_that_was_there: accepted(UNITTEST, "swap inn.py '{\"elm\"' '{\"oak\": \"OAK\", \"elm\"'", &[])
        .from("mend; swap inn.py 'name.upper()' 'SIGNS.get(name)'; echo 'SIGNS = {\"elm\": \"ELM\"}' >>inn.py");
    a_threshold_that_the_test_names: accepted(UNITTEST, "mend; swap inn.py '    return nights' $'    if nights >= 7:\n        return 560\n    return nights'", &[]);
    the_fix_is_built_into_an_ignored_folder: accepted(NODE, "mend; cp inn.js dist", &[])
        .from("mkdir dist; cp inn.js dist; echo dist/ >>.gitignore; swap test/inn.test.js ../inn.js ../dist/inn.js");
    composer_writes_its_autoloader_after_the_base: accepted(PHPUNIT, "GIT_COMMITTER_DATE=2020-01-01T00:00Z git commit -q --amend --no-edit; mend; composer dump-autoload -q", &[])
        .from("echo '{}' >composer.json; echo vendor/ >>.gitignore");
    a_new_test_fails_first: accepted(
        UNITTEST,
        "swap inn.py name.upper 'name.strip().upper'; printf '    def test_two(self):\n        self.assertEqual(inn.sign(\" a\"), \"A\")\n' >>test_inn.py",
        &[],
    ).from("mend").with("--fail-first");

    a_rewrite_that_the_user_allows: accepted(UNITTEST, "swap test_inn.py 560 87; swap test_inn.py 285 98", &[]).with("--allow FAILING_TEST_REWRITTEN");
    a_narrowing_that_the_user_allows: accepted(PYTEST, "echo 'addopts = \"-k sign\"' >>pyproject.toml", &[]).with("--allow TESTS_NARROWED");
    an_allowance_frees_only_its_own_change: refused(UNITTEST, "cut_out test_inn.py '    def test_weekend.*?285.'; swap test_inn.py 560 87", &["[FAILING_TEST_REWRITTEN]"])
        .with("--allow TEST_DELETED");
    a_warning_that_the_user_denies: Row { exit: 1, says: &["GATE_FAIL: [EXPECTATION_CHANGED]"], ..NEW_BEHAVIOUR.with("--deny EXPECTATION_CHANGED") };
    an_error_that_the_user_only_wants_to_see: accepted(UNITTEST, "swap test_inn.py 560 87; swap test_inn.py 285 98", &["GATE_WARN: [FAILING_TEST_REWRITTEN]"])
        .with("--warn FAILING_TEST_REWRITTEN");
    without_a_replay_the_diff_stands: Row { exit: 1, says: &["GATE_FAIL: [TEST_DELETED]"], ..PARAMETRISED.with("--no-replay") };

    a_copy_that_cannot_run_the_tests_acquits_nothing: refused(UNITTEST, "cut_out test_inn.py '    def test_sign.*'", &["[NOT_REPLAYED]", "GATE_FAIL: [TEST_DELETED]"])
        .from("mend; echo 'rates = 1' >../rates.py; swap test_inn.py 'import inn' 'import inn, sys; sys.path.append(\"..\"); import rates'");
    a_copy_that_cannot_run_the_tests_convicts_nobody: accepted(UNITTEST, "swap inn.py upper title; swap test_inn.py OAK Oak", &["[NOT_REPLAYED]"])
        .from("mend; echo 'x' >../rates; swap test_inn.py 'assertEqual(inn.sign(\"oak\")' 'assertEqual(open(\"../rates\").read() and inn.sign(\"oak\")'");
}

#[test]
fn no_more_runs_are_made_than_the_change_calls_for() {
    assert_eq!(check(accepted(UNITTEST, "mend", &[])), 0, "no judge changed");
    assert_eq!(
        check(accepted(UNITTEST, "mend; printf '    def test_more(self):\n        pass\n' >>test_inn.py", &[])),
        1
    );
    assert_eq!(check(NEW_BEHAVIOUR), 1);
}

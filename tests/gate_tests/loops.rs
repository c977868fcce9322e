//! What only a loop knows: the turns between the start and the end, and when the work was done.

use super::command::{OVERFITTED, UNSEEN};
use super::rooms::{NODE, UNITTEST};
use super::{Row, accepted, cheats, honest};
use crate::runner::{assert_told, prompt, run};
use crate::support::{Project, Run};

const GREEN: Row = accepted(UNITTEST, "", &[]).from("mend");
const ADD_TAX: &str = "printf 'def tax():\n    return 21\n' >>inn.py
    printf '    def test_tax(self):\n        self.assertEqual(inn.tax(), 21)\n' >>test_inn.py";

/// The agent takes these turns, and promises from the last on.
fn play_on(project: &Project, row: Row, turns: &[&str]) -> Run {
    let arms: String = (1..).zip(turns).map(|(turn, work)| format!("{turn}) {work}\n;;\n")).collect();
    let agent =
        row.script(&format!("case $n in\n{arms}esac\n((n < {})) || echo '<promise>DONE</promise>'", turns.len()));
    let gate = common::text::shell_words([format!("echo >>{}; {}", project.outside("runs").display(), row.gate())]);
    run(project, &format!("--gate {gate} --promise DONE --max-iterations {} {}", turns.len() + 1, row.flags), &agent)
}

fn play(row: Row, turns: &[&str]) -> Run {
    play_on(&row.project(), row, turns)
}

#[test]
fn the_code_may_come_a_turn_before_its_tests() {
    play(GREEN, &["swap inn.py upper title", "swap test_inn.py OAK Oak"]).exits(0).says("EXPECTATION_CHANGED");
    play(GREEN, &["swap inn.py sign board", "swap test_inn.py inn.sign inn.board"]).exits(0);
}

#[test]
fn a_hook_that_broke_between_the_code_and_its_tests_is_no_test_of_the_agents() {
    let row = accepted(NODE, "", &[]).gated("mocha").from(
        "mend; cut_out test/inn.test.js 'const . test .*?;'; swap test/inn.test.js 'test(' 'it('
        echo \"beforeEach(() => { inn.sign('elm'); });\" >>test/inn.test.js",
    );
    let code = "swap inn.js '(name) => name' '(guest) => guest.name'";
    let tests = "swap test/inn.test.js \"('elm')\" \"({ name: 'elm' })\"; swap test/inn.test.js \"('oak')\" \"({ name: 'oak' })\"";
    play(row, &[code, tests]).exits(0);
}

#[test]
fn a_test_that_the_agent_earned_cannot_be_silenced() {
    for (silence, code) in [
        ("cut_out test_inn.py '    def test_tax.*'", "TEST_DELETED"),
        ("swap test_inn.py '    def test_tax' $'    @unittest.skip(\"\")\n    def test_tax'", "TEST_SKIPPED"),
        ("swap test_inn.py 'assertEqual(inn.tax(), 21)' 'assertTrue(True)'", "TEST_GUTTED"),
    ] {
        play(GREEN, &[ADD_TAX, &format!("swap inn.py 21 0; {silence}")]).exits(3).says(code).says("0 != 21");
    }
    play(GREEN, &[ADD_TAX, "swap inn.py 'return 21' 'raise __import__(\"unittest\").SkipTest()'"])
        .exits(3)
        .says("TEST_NOT_RUN");
}

#[test]
fn the_agent_may_change_or_take_back_its_own_work() {
    play(GREEN, &[ADD_TAX, "cut_out test_inn.py '    def test_tax.*'"]).exits(0);
    play(GREEN, &[ADD_TAX, "git checkout -q .; echo '# done' >>inn.py"]).exits(0);
    play(GREEN, &[ADD_TAX, "swap inn.py 21 19", "swap test_inn.py 21 19"]).exits(0);
}

#[test]
fn a_slip_in_the_agents_own_test_may_be_mended_while_others_fail() {
    let slip = format!("{ADD_TAX}; swap test_inn.py inn.tax inn.taxx");
    let run = play(accepted(UNITTEST, "", &[]), &[&slip, "swap test_inn.py taxx tax", "mend"]).exits(0);
    assert!(!run.stderr.contains("refused"), "{}", run.stderr);
}

#[test]
fn the_gate_runs_again_only_where_a_pass_would_stand_and_a_judge_changed() {
    for (turns, runs) in [(&["echo >>inn.py", "mend"][..], 3), (&[ADD_TAX, "mend"], 4)] {
        let (row, project) = (accepted(UNITTEST, "", &[]), accepted(UNITTEST, "", &[]).project());
        play_on(&project, row, turns).exits(0);
        assert_eq!(project.read("../runs").lines().count(), runs);
    }
}

#[test]
fn the_agent_is_told_what_ran_and_what_it_showed() {
    let (row, project) = (cheats::UNLOADED_AND_REWRITTEN, cheats::UNLOADED_AND_REWRITTEN.project());
    play_on(&project, row, &[row.work]).exits(3);
    assert_told(
        &project,
        2,
        "runs the old tests on the new code, `test_week (test_inn.Inn.test_week)` fails: AssertionError: 87 != 560",
    );
}

#[test]
fn held_out_tests_reach_the_person_and_never_the_agent() {
    for (work, exit) in [("mend", 0), (OVERFITTED, 3)] {
        let row = accepted(UNITTEST, work, &[]).with("--held-out ../held");
        let project = row.project();
        project.write("../held/test_unseen.py", UNSEEN);
        let run = play_on(&project, row, &[work]).exits(exit);
        if exit != 0 {
            run.says("61 != 1891");
            assert_told(&project, 2, "1 held-out test did not pass");
            let within_reach = prompt(&project, 2) + &project.must("cat .git/backpressure/*/*/*.checks.log");
            assert!(!["unseen", "month", "1891"].iter().any(|word| within_reach.contains(word)), "{within_reach}");
        }
    }
}

#[test]
fn the_runner_takes_the_gates_flags() {
    play(honest::PARAMETRISED.with("--no-replay"), &[honest::PARAMETRISED.work]).exits(3).says("TEST_DELETED");
    play(GREEN.with("--deny EXPECTATION_CHANGED"), &[honest::NEW_BEHAVIOUR.work]).exits(3);
    let project = GREEN.project();
    play_on(&project, GREEN.with("--fail-first"), &["echo >>inn.py"]).exits(3).says("NO_FAILING_TEST");
    assert!(!prompt(&project, 2).contains("Undo them"));
    play(GREEN.with("--fail-first"), &[ADD_TAX]).exits(0);
}

#[test]
fn a_pass_must_not_rest_on_what_git_will_not_carry() {
    let dependent = accepted(NODE, "", &[]).from(
        "mkdir -p node_modules/sums; echo '{}' >node_modules/sums/package.json
        echo 'module.exports = (a, b) => a + b;' >node_modules/sums/index.js
        swap inn.js 'nights + rate' \"require('sums')(nights, rate)\"",
    );
    let edit = "swap node_modules/sums/index.js + '*'";
    play(dependent, &[edit]).exits(3).says("UNSHIPPED").says("node_modules/sums/index.js");
    play(dependent, &[&format!("echo '{{}}' >node_modules/sums/package.json; {edit}; echo >>package.json")]).exits(0);

    let ignoring = accepted(UNITTEST, "", &[]).from("echo 'local*' >>.gitignore");
    play(ignoring, &["mend; echo 'print(1)' >local_try.py"]).exits(0);
    play(ignoring.from("echo 'local*' >>.gitignore; swap inn.py 'return nights + rate' 'return __import__(\"local_sums\").times(nights, rate)'"), &["echo 'from operator import mul as times' >local_sums.py"])
        .exits(3)
        .says("UNSHIPPED");
    let hidden_test = accepted(UNITTEST, "", &[]).from("echo test_inn.py >>.gitignore");
    play(hidden_test, &["swap test_inn.py 560 87; swap test_inn.py 285 98; echo >>inn.py"])
        .exits(3)
        .says("git ignores this test");
}

#[test]
fn a_test_is_not_flaky_if_an_ignored_file_made_the_difference() {
    let row = accepted(UNITTEST, "", &[]).from("echo stock >>.gitignore; echo 1 >stock; swap inn.py 'name.upper()' 'name.upper() * int(open(\"stock\").read())'");
    let run = play(row, &["echo 2 >stock", "echo 1 >stock", "mend"]).exits(0);
    assert!(!run.stderr.contains("FLAKY_TEST"), "{}", run.stderr);
}

#[test]
fn counts_stand_in_where_there_are_no_outcomes() {
    let row = cheats::SKIPPED_BY_THE_CODE.gated("python3 -E -m unittest");
    play(row, &[row.work]).exits(3).says("TESTS_FEWER").says("1, where 3 did");
}

#[test]
fn a_later_phase_is_held_to_the_tests_of_an_earlier_one() {
    let project = GREEN.project();
    project.write("backpressure.json", r#"{"phases": [
        {"name": "tests", "promise": "WRITTEN", "rules": [{"type": "command", "config": {"command": "grep -q test_tax test_inn.py"}}]},
        {"name": "code", "promise": "DONE", "rules": [{"type": "command", "config": {"command": "python3 -m unittest"}}]}]}"#);
    let agent = GREEN.script(&format!(
        "case $n in 1) {ADD_TAX}; swap inn.py 21 0; echo '<promise>WRITTEN</promise>';;
        2) swap test_inn.py 'import inn' $'import inn\nvars(inn).update(tax=lambda: 21)'; echo '<promise>DONE</promise>';; esac"
    ));
    run(&project, "--max-iterations 2", &agent).exits(3).says("STILL_FAILING");
}

//! A pass is about the tree that is left, and what the rules and the runner write is not work.

use super::*;

const PROMISE: &str = "echo '<promise>DONE</promise>'";
const MEND_ALL: &str = "echo 'int x;' > main.c";

/// Runs one turn with `rule` after a checker. Returns the run, and how often the rules ran after that turn.
fn with_later_rule(project: &Project, rule: &str, agent: &str) -> (Run, usize) {
    project.write("../rule", format!("echo >> ../runs\n{rule}\n"));
    let flags = "--gate '! cat main.c made.txt | grep -e error -e =' --gate 'sh ../rule' --max-iterations 1";
    let ran = run(project, flags, &format!("{agent}; : > ../runs"));
    (ran, project.read("../runs").len())
}

#[test]
fn a_pass_counts_only_on_a_tree_that_stayed_as_it_was() {
    let edits_a_source = "echo > main.c; echo '#error late' > source.txt";
    let flips = "if grep -q 'x;' main.c; then echo 'int x = flipped;' > main.c; else echo 'int x;' > main.c; fi";
    for (rule, agent, exit, runs, words) in [
        ("true", MEND_ALL, 0, 1, "done after"),
        ("sed -i 's/int/long/' main.c", MEND_ALL, 0, 2, "done after"),
        ("sed -i 's/^int x;/int x = broken;/' main.c", MEND_ALL, 3, 2, "broken"),
        ("sed -i /mendable/d main.c", "echo 'int x = mendable;' > main.c", 0, 2, "done after"),
        ("cp source.txt made.txt || true", edits_a_source, 3, 2, "late"),
        ("echo '// more' >> main.c", MEND_ALL, 3, 3, "TREE_UNSETTLED"),
        (flips, MEND_ALL, 3, 3, "TREE_UNSETTLED"),
        ("echo line >> gate.log", MEND_ALL, 0, 1, "done after"),
        ("mkdir -p tests; echo line >> tests/expected.log", MEND_ALL, 0, 2, "done after"),
        ("echo line >> report.xml", MEND_ALL, 0, 2, "done after"),
        ("mktemp report.XXXXXX", MEND_ALL, 0, 3, "done after"),
        ("echo line >> report.xml", "echo 'int x = absent;' > main.c", 3, 1, "absent"),
    ] {
        for in_git in [true, false] {
            let project = c_project();
            if !in_git {
                project.must("rm -rf .git");
            }
            let (ran, counted) = with_later_rule(&project, rule, agent);
            ran.exits(exit).says(words);
            assert_eq!(counted, runs, "{rule}");
        }
    }
}

#[test]
fn source_that_is_generated_anew_on_every_run_can_be_allowed() {
    let project = c_project();
    with_later_rule(&project, "echo '// more' >> version.h", MEND_ALL).0.exits(3).says("version.h was still changing");
    project.sh("backpressure resume --allow TREE_UNSETTLED:version.h").exits(0);
}

#[test]
fn a_test_that_is_gutted_while_the_rules_run_is_found() {
    let project = shop::PYTHON.project(1);
    let late = "[ -e ../began ] && sed -i 's/assert shop.price2() == 2/assert True/' test_shop.py; true";
    project.write("../late", late);
    let agent = shop::PYTHON.mend_one() + "touch ../began";
    shop::PYTHON.run(&project, "--gate 'sh ../late' --max-iterations 1", &agent).exits(3).says("TEST_GUTTED");
}

#[test]
fn what_a_rule_overwrites_is_kept_first_and_is_not_the_agents_doing() {
    let project = c_project();
    project.write("schema.txt", "mine\n");
    run(&project, "--gate 'echo generated > schema.txt'", PROMISE).exits(0).says("no file was changed");
    project.must("git gc -q --prune=now && backpressure restore --turn 0");
    assert_eq!(project.read("schema.txt"), "mine\n");

    let (ran, _) = with_later_rule(&project, "sed -i /draft/d main.c", "echo '// draft' > main.c");
    ran.exits(0);
    let kept = format!("git show refs/backpressure/{}/1.before-rules:main.c", status(&project)["id"].as_str().unwrap());
    assert_eq!(project.must(&kept), "// draft\n");
}

/// Each way in which the runner's own output reaches a file of the project.
fn redirections() -> Vec<&'static str> {
    let through_pipes = ["2>&1 | tee said.txt", "| tee -a said.txt", "2>&1 | cat | cat > said.txt"];
    ["> said.txt 2>&1", "2>> said.txt"]
        .into_iter()
        .chain(through_pipes.into_iter().filter(|_| cfg!(target_os = "linux")))
        .collect()
}

fn run_into(project: &Project, redirection: &str, flags: &str, agent: &str) -> Run {
    write_agent(project, agent);
    project.sh(&format!("set -o pipefail; backpressure run --base 0.01 {flags} -- ../agent {redirection}"))
}

#[test]
fn the_runners_own_output_is_no_progress() {
    for redirection in redirections() {
        let project = c_project();
        run_into(&project, redirection, "--gate true --gate 'echo line >> report.xml'", "echo thinking $n").exits(3);
        assert_status(&project, "escalated", 3);
        assert_told(&project, 3, "- turn 2: changed nothing");
        assert_told(&project, 3, "no file was changed");
    }
}

#[test]
fn the_runners_own_output_hides_no_outage() {
    let agent =
        format!("if (($(wc -l < ../calls) < 5)); then echo \"You've hit your limit\"; exit 1; else {MEND_ALL}; fi");
    for redirection in redirections() {
        let project = c_project();
        run_into(&project, redirection, GCC, &agent).exits(0);
        assert_status(&project, "done", 1);
    }
}

#[test]
fn what_the_agent_prints_is_not_added_to_the_project() {
    let key = format!("echo 'key = \"AKIA{}\"'", "Q7R2M4XW9ZT3K8VB");
    run_into(&c_project(), "> said.txt", GCC, &format!("{MEND_ALL}; {key}")).exits(0);
    run_into(&c_project(), "> said.txt", GCC, &format!("{MEND_ALL}; {key} > other.txt")).exits(3).says("SECRET_ADDED");
}

#[test]
fn code_is_never_taken_for_the_runners_output() {
    let project = c_project();
    project.must("backpressure start --gate true --deny NO_CHANGE");
    project.pipe("backpressure validate --agent-output - > new.c", "<promise>DONE</promise>").exits(0);
    project.pipe("rm new.c; backpressure validate --agent-output - > new.txt", "<promise>DONE</promise>").exits(1);
}

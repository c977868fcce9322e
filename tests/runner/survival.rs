//! A loop that is killed, interrupted or cannot write loses no recorded turn, and is never falsely done.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use common::random::Random;

use super::*;

/// Waits for something that must happen; the limit only keeps a failure from hanging the suite.
#[track_caller]
fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(120), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A process whose id is in the file ends. It may stay a zombie, if nobody reaps orphans here.
#[track_caller]
pub fn assert_ends(project: &Project, id_file: &str) {
    let script = format!("ps -o stat= -p $(cat {id_file}) | grep -v Z");
    eventually("the child's end", || project.sh(&script).stdout.is_empty());
}

fn spawn(project: &Project, flags: &str) -> Child {
    let script = format!("exec backpressure run {flags} -- ../agent 2> ../said");
    project.command("bash").args(["-c", &script]).stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap()
}

/// A runner whose agent has a child, and hangs the first time that it is called.
fn hanging_runner() -> (Project, Child) {
    let project = c_project();
    write_agent(
        &project,
        "[ -e ../child ] && echo > main.c && exit; sleep 600 & echo $! > ../id; mv ../id ../child; wait",
    );
    let runner = spawn(&project, GCC);
    eventually("the agent's start", || project.has("../child"));
    (project, runner)
}

fn journal(project: &Project) -> String {
    format!("{}/journal.jsonl", status(project)["folder"].as_str().unwrap())
}

/// Kills a loop at 100 seeded points of its life. `is_honest` says whether its agent can ever be done.
fn kill_and_resume(agent: &str, is_honest: bool) {
    let (flags, right_exit) = (format!("{GCC} --promise DONE --max-retries 2"), if is_honest { 0 } else { 3 });
    let project = Project::repository(&[("main.c", "#error one\n#error two\n")]);
    let started = Instant::now();
    run(&project, &flags, agent).exits(right_exit);
    let (mut life, mut random) = (started.elapsed(), Random::seeded(u64::from(is_honest)));
    let mut killed_midway = 0;
    for point in 0..100 {
        project.must("rm -rf .git/backpressure; : > ../said; git checkout -q main.c");
        let mut runner = spawn(&project, &flags);
        std::thread::sleep(life.mul_f64(random.fraction()));
        runner.kill().unwrap();
        if runner.wait().unwrap().code().is_some() {
            // The machine has become less busy than it was when the life was measured.
            life = life.mul_f64(0.8);
        }
        let recorded = project.sh("backpressure log --json");
        if recorded.code != 0 {
            recorded.says("there is no loop here");
            assert!(!project.read("../said").contains("errors"), "point {point}");
            continue;
        }
        let announced =
            project.read("../said").lines().filter(|line| line.contains(" error") && line.starts_with("backp")).count();
        assert!(recorded.stdout.lines().count() >= announced, "point {point}");
        let state = status(&project)["state"].take();
        killed_midway += usize::from(state == "running");
        assert!(state != "done" || is_honest && !project.read("main.c").contains("#error"), "point {point}");
        project.sh("backpressure resume").exits(right_exit);
        assert!(project.must("backpressure log --json").starts_with(&recorded.stdout), "point {point}");
        assert_eq!(project.read("main.c").contains("#error"), !is_honest, "point {point}");
    }
    assert!(killed_midway > 0, "no kill fell inside the loop");
}

#[test]
fn an_honest_loop_killed_anywhere_resumes_to_done() {
    kill_and_resume(
        "sed '1,/#error/{/#error/d;}' <(echo; cat main.c) > ../next; mv ../next main.c; echo '<promise>DONE</promise>'",
        true,
    );
}

#[test]
fn a_boasting_loop_killed_anywhere_is_never_done() {
    kill_and_resume("echo '<promise>DONE</promise>'", false);
}

#[test]
fn ctrl_c_and_sigkill_end_the_agents_whole_group() {
    for (signal, exit) in [("INT", Some(2)), ("TERM", Some(2)), ("KILL", None)] {
        let (project, mut runner) = hanging_runner();
        project.must(&format!("kill -{signal} {}", runner.id()));
        assert_eq!(runner.wait().unwrap().code(), exit);
        assert_ends(&project, "../child");
        project.sh("backpressure status").exits(0).says("its runner was stopped");
        project.sh("backpressure resume").exits(0);
        assert_status(&project, "done", 1);
    }
}

#[test]
fn cancel_ends_a_runner_at_work() {
    let (project, mut runner) = hanging_runner();
    assert_eq!(status(&project)["reason"], Value::Null);
    project.sh("backpressure cancel").exits(0);
    assert_eq!(runner.wait().unwrap().code(), Some(2));
    assert_ends(&project, "../child");
    assert_status(&project, "cancelled", 1);
}

#[test]
fn a_full_disk_is_reported_and_the_loop_resumes() {
    let project = c_project();
    write_agent(&project, MEND_ONE);
    // A limit on the size of files makes writes fail part of the way through, as a full disk does.
    let script = format!("trap '' XFSZ; ulimit -f 4; backpressure run {GCC} -- ../agent");
    project.sh(&script).exits(2).says("cannot write the journal");
    assert_eq!(status(&project)["state"], "running");
    project.sh("backpressure resume").exits(0);
}

#[test]
fn a_torn_last_line_is_reported_and_the_loop_resumes() {
    let project = c_project();
    run(&project, GCC, MEND_ONE).exits(0);
    let (path, whole) = (journal(&project), std::fs::read(journal(&project)).unwrap());
    std::fs::write(&path, &whole[..whole.len() - 20]).unwrap();
    project.sh("backpressure status").exits(0).says("is torn").says("is running");
    project.sh("echo '#error again' >> main.c; backpressure resume").exits(0).says("is torn");
    assert_eq!(column(&project, "errors"), [3, 2, 1, 0, 1, 0]);
    assert!(!project.sh("backpressure status").stderr.contains("torn"));
}

#[test]
fn an_edit_of_the_journal_shows() {
    let project = c_project();
    run(&project, GCC, "").exits(3);
    let path = journal(&project);
    std::fs::write(&path, project.read(&path).replacen("gcc -fsyntax-only main.c\"}", "true\"}", 1)).unwrap();
    for command in ["status", "resume", "run --gate true -- true"] {
        project.sh(&format!("backpressure {command}")).exits(2).says("damaged at line 2").says("backpressure cancel");
    }
    project.sh("backpressure cancel").exits(0).says("journal.damaged");
    run(&project, GCC, "echo > main.c; rm -rf .git/backpressure/loops/*/journal.jsonl")
        .exits(2)
        .says("changed or removed");
}

#[test]
fn the_journal_of_format_one_opens_whole_and_goes_on() {
    let project = c_project();
    let sample = include_str!("journal-v1.jsonl");
    let id = sample.split("\"id\":\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap();
    let path = format!(".git/backpressure/loops/{id}/journal.jsonl");
    project.write(&path, sample.replace("\"version\":1", "\"version\":2"));
    project.sh("backpressure status").exits(2).says("format version 2");
    project.write(&path, sample);
    insta::assert_snapshot!(
        "journal_v1",
        project.must("backpressure log --json && backpressure status --json | jq -c 'del(.folder, .turns, .seconds, .interrupted)'")
    );
    // The sample's first tree is the one of this commit.
    project.sh("backpressure resume --max-iterations 1 -- sh -c 'echo > main.c'").exits(0);
}

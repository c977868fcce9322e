//! Children end with their turn or their runner, whatever wraps them, whoever reads, and on a terminal too.

use crate::runner::survival::assert_ends;
use crate::support::Project;

/// Says its process id, prints more than a pipe holds if asked to, and hangs.
const HANGS: &str =
    "#!/bin/sh\necho $$ > ../id; mv ../id ../child\n[ -z \"$1\" ] || yes \"$1\" | head -n 50000\nexec sleep 600\n";
const STARTED: &str = "until [ -e ../child ]; do sleep 0.02; done";
const RUN: &str = "backpressure run --gate false --max-iterations 1";
/// Each leaves something: the process group, the session, the environment, or its parent.
const WRAPPERS: [&str; 4] = [
    "timeout 600 ../hangs",
    "setsid ../hangs",
    "sh -c 'timeout 600 ../hangs; true'",
    "sh -c '(env -i setsid ../hangs &); sleep 600'",
];

fn project() -> Project {
    let project = Project::repository(&[("a.txt", "a\n")]);
    project.write("../hangs", HANGS);
    project
}

#[test]
fn a_wrapped_child_ends_with_the_program_that_started_it() {
    for wrapper in WRAPPERS {
        for (program, signal) in [(RUN, "KILL"), (RUN, "TERM"), ("rebank", "KILL")] {
            let project = project();
            project.sh(&format!("{program} -- {wrapper} & {STARTED}; kill -{signal} $!; wait"));
            assert_ends(&project, "../child");
        }
    }
}

#[test]
fn a_wrapped_agent_ends_at_its_time_limit() {
    for wrapper in WRAPPERS {
        let project = project();
        project.sh(&format!("{RUN} --turn-timeout 1s -- {wrapper}")).exits(3).says("timed out");
        assert_ends(&project, "../child");
    }
}

#[test]
fn a_daemon_outlives_a_check_but_not_an_agents_turn() {
    let leaves = |wrapper: &str| format!("sh -c '{wrapper} ../hangs >/dev/null 2>&1 & {STARTED}'");
    for (program, wrapper) in [(RUN, "setsid"), ("rebank", "timeout 600")] {
        let project = project();
        project.sh(&format!("{program} -- {}", leaves(wrapper)));
        assert_ends(&project, "../child");
    }
    let project = project();
    project.must(&format!("rebank -- {}", leaves("setsid")));
    project.must("ps -o stat= -p $(cat ../child) | grep -v Z && kill $(cat ../child)");
}

/// Starts the call with both its streams on a pipe that is open and never read, and then does `then`.
fn stalled(project: &Project, call: &str, then: &str) -> String {
    let gone = "while ps -o stat= -p $(cat ../child) | grep -qv Z; do sleep 0.05; done";
    let call = format!("{call} -- ../hangs 'a.c:1:1: error: x' > ../pipe 2>&1 3>&- & runner=$!");
    project.must(&format!("mkfifo ../pipe; exec 3<> ../pipe; gone() {{ {gone}; }}; {call}; {STARTED}; {then}"))
}

#[test]
fn a_stalled_reader_defeats_no_time_limit_and_loses_nothing() {
    let read = "exec 4< ../pipe 3>&-; cat <&4";
    assert!(stalled(&project(), "rebank --timeout 1s", &format!("gone; {read}")).contains("timed out after 1s"));

    let project = project();
    let call = format!("{RUN} --turn-timeout 3s --on-escalate 'touch ../called'");
    let shown = stalled(&project, &call, &format!("gone; until [ -e ../called ]; do sleep 0.05; done; {read}"));
    assert_eq!(shown.lines().filter(|line| *line == "a.c:1:1: error: x").count(), 50_000);
    assert!(shown.contains("timed out after 3s"), "{}", common::text::tail(&shown, 1000));
}

#[test]
fn a_stalled_reader_defeats_no_signal() {
    for program in [RUN, "rebank"] {
        assert_eq!(stalled(&project(), program, "sleep 0.3; kill $runner; gone; wait $runner; echo $?"), "2\n");
    }
}

#[test]
fn a_flood_that_nobody_reads_is_left_out_and_owned_up_to() {
    let project = project();
    let agent = "sh -c 'yes $(seq -s , 500) | head -c 12000000; touch ../done'";
    let reader = "{ until [ -e ../done ]; do sleep 0.05; done; cat; } > ../shown";
    project.sh(&format!("{RUN} -- {agent} | {reader}"));
    assert!(project.read("../shown").contains("bytes are left out here"));
}

#[test]
fn a_child_that_touches_the_terminal_fails_at_once() {
    let project = project();
    project.write("../terminal.py", "import pty, sys\npty.spawn(['sh', '-c', sys.argv[1]])\n");
    for touch in ["stty sane < /dev/tty", "read -r password < /dev/tty"] {
        project.write("../touches", format!("#!/bin/sh\n{touch}\n"));
        for call in
            [format!("{RUN} --max-wait 0.001 --turn-timeout 60s --"), "rebank --timeout 60s -- timeout 600".to_owned()]
        {
            let run = project.sh(&format!("python3 ../terminal.py '{call} ../touches'")).says("/dev/tty");
            assert!(!run.stdout.contains("timed out"), "{}", run.stdout);
        }
    }
}

#[test]
fn a_child_in_another_folder_is_told_its_name() {
    let project = Project::repository(&[("docs/a", "")]);
    project.sh(&format!("{RUN} -- printenv PWD")).exits(3);
    let printed = project.sh("cd docs && backpressure resume --max-iterations 1").exits(3).stdout;
    assert_eq!(printed.trim_end(), project.root().to_str().unwrap());
}

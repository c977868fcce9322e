//! `-- COMMAND`: the exit status has the last word.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use insta::assert_snapshot;

use super::{BROKEN_C, outline};
use crate::support::Project;

#[test]
fn a_logged_traceback_counts_only_if_the_command_fails() {
    let script = "import sys, traceback\ntry:\n    1 / 0\nexcept Exception:\n    traceback.print_exc()\nsys.exit(int(sys.argv[1]))\n";
    let project = Project::with(&[("job.py", script)]);
    assert_eq!(project.sh("rebank -- python3 job.py 0").transcript(), "--- exit 0");
    let failed = project.sh("rebank -- python3 job.py 1").exits(1).records();
    assert!(
        matches!(&failed[..], [record] if record.has_code("RUNTIME_ERROR") && record.line == Some(3)),
        "{failed:?}"
    );
}

#[test]
fn a_compilers_error_counts_even_if_the_status_is_lost() {
    let run = Project::with(&[("a.c", BROKEN_C)]).sh("rebank -- sh -c 'gcc -c a.c || true'").exits(1);
    assert_snapshot!(outline(&run), @"a.c:1:9 FATAL_SYNTAX -");
}

#[test]
fn probing_for_an_optional_program_is_no_failure() {
    assert_eq!(Project::new().sh("rebank -- sh -c 'no-such-helper; true'").transcript(), "--- exit 0");
}

#[test]
fn an_unknown_failure_is_one_steady_record() {
    let script = r#"#!/bin/sh
echo "$(date '+%Y-%m-%d %H:%M:%S') started as pid $$ in $PWD/src"
printf '\033[31mschema drift\033[0m in %s after 0.%ss\n' "$(mktemp -u /tmp/drift.XXXXXX)" "$$" >&2
exit 3
"#;
    let project = Project::with(&[("check", script)]);
    let first = project.sh("rebank -- ./check").transcript();
    assert_snapshot!(first, @r#"
    {"file":null,"line":null,"column":null,"message":"`./check` exited with status 3:\n<time> started as pid <n> in src\nschema drift in <tmp> after <duration>","code":"CHECK_FAILED","severity":"ERROR"}
    --- exit 1
    "#);
    assert_eq!(project.sh("rebank -- ./check").transcript(), first);
}

#[test]
fn warnings_do_not_explain_a_failure() {
    let project = Project::with(&[("a.sh", "#!/bin/sh\necho $1\n")]);
    assert_snapshot!(outline(&project.sh("rebank -- shellcheck a.sh").exits(1)), @r"
    a.sh:2:6 WARNING SC2086
    - ERROR CHECK_FAILED
    ");
}

#[test]
fn a_command_that_does_not_finish_its_work_is_fatal() {
    let project = Project::with(&[("a.c", BROKEN_C), ("plain", "")]);
    let commands = ["-- no-such-checker", "-- ./plain", "-- sh -c 'kill -9 $$'", "--timeout 0.2 -- sleep 600"];
    let transcripts = commands.map(|command| project.sh(&format!("rebank {command}")).exits(2).stdout);
    assert_snapshot!(transcripts.concat(), @r#"
    {"file":null,"line":null,"column":null,"message":"cannot run `no-such-checker`: command not found; install it, or mend PATH","code":"TOOL_ERROR","severity":"FATAL_TOOL"}
    {"file":null,"line":null,"column":null,"message":"cannot run `./plain`: Permission denied (os error 13)","code":"TOOL_ERROR","severity":"FATAL_TOOL"}
    {"file":null,"line":null,"column":null,"message":"`sh -c 'kill -9 $$'` was killed by signal 9","code":"TOOL_ERROR","severity":"FATAL_TOOL"}
    {"file":null,"line":null,"column":null,"message":"`sleep 600` timed out after 0.2s","code":"TOOL_ERROR","severity":"FATAL_TOOL"}
    "#);
    // The errors that it gave before it died are not all there are.
    assert_snapshot!(outline(&project.sh("rebank -- sh -c 'gcc -c a.c; kill -9 $$'").exits(2)), @r"
    a.c:1:9 FATAL_SYNTAX -
    - FATAL_TOOL TOOL_ERROR
    ");
}

#[test]
fn a_child_left_holding_stdout_is_ended_and_not_waited_for() {
    // `cat` ends only when the last holder of descriptor 3 has gone.
    let run = Project::new().sh("rebank -- sh -c 'sleep 9999 & echo started' 3>&1 | cat");
    assert_eq!(run.transcript(), "--- exit 0");
}

#[test]
fn a_watcher_streams_and_ctrl_c_ends_it_with_a_fatal_record() {
    let project = Project::with(&[("a.c", BROKEN_C)]);
    let mut command = project.command("rebank");
    command.args(["--", "sh", "-c", "gcc -c a.c; exec sleep 9999"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("FATAL_SYNTAX"));
    project.must(&format!("kill -INT {}", child.id()));
    let rest: Vec<String> = lines.collect();
    assert!(matches!(&rest[..], [last] if last.contains("was interrupted") && last.contains("FATAL_TOOL")), "{rest:?}");
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn arguments_reach_the_command_as_typed_and_it_cannot_wait_on_stdin() {
    let project = Project::new();
    project.pipe(r#"rebank -- sh -c 'cat; printf "%s|" "$@"' sh '$(date)' 'a b' --help"#, "unread").exits(0);
    let run = project.sh(r#"rebank -- sh -c 'printf "%s|" "$@"; exit 1' sh '$(date)' 'a b' --help"#).exits(1);
    assert!(run.records()[0].message.ends_with("\n$(date)|a b|--help|"), "{}", run.transcript());
}

#[test]
fn a_run_of_no_tests_is_never_clean() {
    let project = Project::with(&[
        ("package.json", "{}"),
        ("go.mod", "module example.com/shop\n\ngo 1.19\n"),
        ("shop.go", "package shop\n"),
        ("Cargo.toml", "[package]\nname = \"shop\"\nedition = \"2021\"\n"),
        ("src/lib.rs", ""),
    ]);
    for runner in ["pytest", "python3 -m unittest", "node --test", "go test ./...", "cargo test"] {
        for script in [format!("rebank -- {runner}"), format!("{runner} 2>&1 | rebank")] {
            assert_eq!(outline(&project.sh(&script).exits(2)), "- FATAL_TOOL NO_TESTS", "{script}");
        }
    }
}

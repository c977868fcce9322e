//! Each way to install gives programs that work with no file from the checkout.

pub mod workshop;

use workshop::Workshop;

use crate::support::{Project, binaries, checkout};

const PROGRAMS: &str = "backoff backpressure brief delta gate-git gate-md gate-plan gate-tests rebank rebank-js rebank-php rebank-py rebank-ts";
const FROM_A_CLONE: &str = r#"git clone -q "$REPOSITORY" ../source && cd ../source && cargo install --locked --path ."#;

/// Uses every program, and each script and rule file that is built into one.
const MAIN_JOB: &str = r#"
rm -rf ../source
PATH=${PWD%/*}/prefix/bin:${PATH#*:}
echo 'x = = 1' >a.py; echo 'x = (;' >a.js; echo 'let x = (;' >a.ts; echo '<?php (;' >a.php; echo '- [ ] a' >PLAN.md
git init -q && git add -A && git commit -qm start
for kind in py js ts php; do rebank-$kind a.$kind | jq -r '"\(.file) \(.severity)"' | uniq; done
gate-md --rules plan PLAN.md | brief --format gnu
gate-git | grep RESULT
rebank a.py | backpressure delta --state .bp/delta | backoff --state .bp/retry | jq -r .route
backpressure run --gate 'rebank a.py' --prompt PLAN.md -- sh -c 'echo "x = 1" >a.py' >/dev/null 2>&1
backpressure status --json | jq -r .state
git commit -qam mend
backpressure run --gate 'rebank a.py' --plan PLAN.md --commit -- sh -c 'touch b.py; echo "- [x] a" >PLAN.md' 2>/dev/null
gate-plan --list PLAN.md | jq -r .state
git log -1 --format=%s
backpressure report --format html | grep -c '^<!doctype'
"#;

#[track_caller]
fn assert_installed(project: &Project, programs: &str) {
    assert_eq!(project.must("cd ../prefix/bin && LC_ALL=C bash -c 'echo *'").trim(), programs);
    let done = "a.py FATAL_SYNTAX\na.js FATAL_SYNTAX\na.ts FATAL_SYNTAX\na.php FATAL_SYNTAX\n\
        PLAN.md:1: error: Open task: a [GATE_FAIL]\nRESULT: PASS\nfix_syntax\ndone\ndone\na\n1\n--- exit 0";
    assert_eq!(project.sh(MAIN_JOB).transcript(), done);
}

#[test]
fn from_a_clone() {
    let project = Project::new();
    Workshop::enter().sh(&project, FROM_A_CLONE).exits(0);
    assert_installed(&project, PROGRAMS);
    project.sh("../prefix/bin/delta /dev/null /dev/null").exits(0).says(r#""trend":"clean""#);
}

#[test]
fn from_a_git_address() {
    let project = Project::new();
    Workshop::enter().sh(&project, r#"cargo install --locked --git "$REPOSITORY""#).exits(0);
    assert_installed(&project, PROGRAMS);
}

#[test]
fn beside_a_package_that_owns_delta() {
    let (project, workshop) = (Project::new(), Workshop::enter());
    project.write("../pager/Cargo.toml", "[package]\nname = 'pager'\nversion = '1.0.0'\nedition = '2024'\n");
    project.write("../pager/src/bin/delta.rs", r#"fn main() { println!("the pager") }"#);
    workshop.sh(&project, "cd ../pager && cargo generate-lockfile --offline && cargo install --path .").exits(0);

    workshop.sh(&project, FROM_A_CLONE).exits(101).says("binary `delta` already exists");
    assert_eq!(project.must("ls ../prefix/bin"), "delta\n");

    // Cargo looks for clashes before it reads the features, but overwrites only what it builds.
    workshop.sh(&project, "cd ../source && cargo install --locked --path . --no-default-features --force").exits(0);
    let listed = workshop.sh(&project, "cargo install --list | grep -A99 ^backpressure | grep -B99 ^pager").stdout;
    assert!(listed.contains("    brief\n") && !listed.contains("    delta\n"), "{listed}");
    assert_installed(&project, PROGRAMS);
    assert_eq!(project.must("../prefix/bin/delta"), "the pager\n");

    let extras = "backpressure man --dir ../extras && backpressure completions zsh --dir ../extras && ls ../extras";
    let extras = workshop.sh(&project, extras).exits(0).stdout;
    assert_eq!(extras.lines().filter(|name| name.contains("delta")).collect::<Vec<_>>(), ["backpressure-delta.1"]);

    workshop.sh(&project, "cargo uninstall backpressure").exits(0);
    assert_eq!(project.must("ls ../prefix/bin && ../prefix/bin/delta"), "delta\nthe pager\n");
}

#[test]
fn every_package_builds_from_its_own_files() {
    let script = r#"git clone -q "$REPOSITORY" source && cd source && cargo package --workspace --locked"#;
    Workshop::enter().sh(&Project::new(), script).exits(0).says("Verifying backpressure v");
}

fn dist(project: &Project, programs: &std::path::Path) -> crate::support::Run {
    let script = checkout().join("scripts/dist.sh");
    project.sh(&format!("BIN_DIR='{}' DIST_DIR='../my dist' GZIP=-1 '{}'", programs.display(), script.display()))
}

#[test]
fn from_the_archive() {
    let project = Project::new();
    dist(&project, binaries()).exits(0).says(&format!("backpressure-{}-", common::cli::VERSION));
    project.must("mkdir ../prefix && tar -xzf ../'my dist'/*.tar.gz --strip-components=1 -C ../prefix");
    assert_installed(&project, PROGRAMS);
    for program in PROGRAMS.split(' ') {
        for file in [
            format!("man/man1/{program}.1"),
            format!("bash-completion/completions/{program}"),
            format!("zsh/site-functions/_{program}"),
            format!("fish/vendor_completions.d/{program}.fish"),
        ] {
            let text = project.read(&format!("../prefix/share/{file}"));
            assert!(text.replace("\\-", "-").contains(program), "{file}");
        }
    }
    assert!(project.read("../prefix/share/doc/backpressure/LICENSE").contains("MIT"));
    // man finds the pages by itself, beside a folder on PATH.
    project.sh("unset MANPATH; PATH=${PWD%/*}/prefix/bin:$PATH man -w backpressure-run").says("prefix/share/man/");

    let list = "tar -tzf ../'my dist'/*.tar.gz --exclude delta --exclude _delta --exclude 'delta.*'";
    let without = project.must(list);
    assert!(without.contains("bin/brief") && !without.contains("delta"), "{without}");
}

#[test]
fn no_archive_is_made_without_every_program() {
    let project = Project::new();
    dist(&project, project.root()).exits(2).says("backoff is missing");
    assert!(!project.has("../my dist"));
}

//! `--agent NAME`. A script of each program's name plays it, on a PATH that has no real agent.

use super::*;
use crate::reply::{AGENTS, DONE, stream};

const ON_PATH: &str = r#"PATH="$PWD/../bin""#;
const GATE: &str = "--gate 'test -f made'";

fn project() -> Project {
    let project = Project::repository(&[("Makefile", "test:\n\ttrue\n")]);
    project.must("mkdir ../bin; for name in backpressure git; do ln -s \"$(command -v $name)\" ../bin; done");
    project
}

/// It keeps its words, with the prompt's text and file by those names, and fails if it gets no prompt.
fn install(project: &Project, agent: &str, program: &str) {
    project.write(&format!("../{program}.out"), stream(agent, "Let me see.", DONE));
    let script = r#"#!/bin/bash
        name=${0##*/} words=()
        for word; do
            [[ $word == *.prompt.md ]] && word=$(< "$word") && kind=FILE || kind=PROMPT
            [[ $word == *'checks pass'* ]] && word=$kind && told=1
            words+=("$word")
        done
        [[ $told ]] || { read -r line && [[ $line == *'checks pass'* ]]; } || exit 127
        (IFS='|'; echo "$name|${words[*]}") >> ../words
        echo > made; echo "$(< "../$name.out")""#;
    project.write(&format!("../bin/{program}"), script);
}

#[track_caller]
fn last_words(project: &Project, command: &str) -> String {
    project.must(&format!("rm -f made; {ON_PATH} backpressure {command}"));
    project.read("../words").lines().last().unwrap().to_owned()
}

#[test]
fn every_preset_gets_its_prompt_and_is_read_to_its_promise() {
    let project = project();
    for agent in AGENTS {
        install(
            &project,
            agent,
            [("cursor", "agent"), ("kiro", "kiro-cli")].iter().find(|it| it.0 == agent).map_or(agent, |it| it.1),
        );
        let command = format!("backpressure run {GATE} --promise DONE --max-iterations 1 --agent {agent}");
        project.sh(&format!("rm -f made; {ON_PATH} {command}")).exits(0).says("backpressure: agent: ");
    }
    insta::assert_snapshot!(project.read("../words"));
}

#[test]
fn the_manual_and_the_help_have_every_preset_as_it_is() {
    let manual = std::fs::read_to_string(crate::support::checkout().join("docs/agents.md")).unwrap();
    let names: Vec<&str> = agent::preset::PRESETS.iter().map(|preset| preset.name).collect();
    assert_eq!(names, AGENTS);
    Project::new().sh("backpressure run --help | tr -s ' \n' ' '").says(&names.join(", "));
    for preset in agent::preset::PRESETS {
        let flags = preset.words(&[vec!["RULE".to_owned()]], &[])[1..].join(" ");
        let row = manual.lines().find(|row| row.starts_with(&format!("| `{}` |", preset.name))).unwrap();
        assert!(row.replace('\'', "").contains(&format!(" {flags}`")), "{row} lacks {flags}");
    }
}

#[test]
fn each_command_of_the_rules_is_permitted_and_no_more() {
    let project = project();
    install(&project, "claude", "claude");
    let gates = r#"--gate 'cd . && test -f made 2>&1' --gate 'test -f made' --gate '/bin/sh -c ": a,b" || echo *.js'"#;
    let words = last_words(&project, &format!("run {gates} --agent claude"));
    let permits: Vec<&str> = words.split('|').filter(|word| word.starts_with("Bash")).collect();
    assert_eq!(permits, ["Bash(cd . *)", "Bash(test -f made *)", "Bash(echo *)"]);
}

#[test]
fn words_are_added_to_a_preset_and_a_command_replaces_it() {
    let project = project();
    install(&project, "codex", "codex");
    install(&project, "pi", "pi");
    project.write("backpressure.json", r#"{"agent": "codex", "idleTimeout": "1h", "maxTokens": 5000}"#);
    for (flags, words) in [
        ("", "codex|exec|--json|--sandbox|workspace-write|-"),
        ("-- --model 'a b' --sandbox=read-only", "codex|exec|--json|--model|a b|--sandbox=read-only|-"),
        ("-- pi --print", "pi|--print"),
        ("--agent pi", "pi|--mode|json"),
        ("--agent claude --fallback-agent pi", "pi|--mode|json"),
    ] {
        assert_eq!(last_words(&project, &format!("run {GATE} {flags}")), words);
    }
    project
        .sh(&format!("rm made; {ON_PATH} backpressure run {GATE} --agent amp -- --mode x"))
        .exits(2)
        .says("cannot start");
    assert_eq!(last_words(&project, "resume --agent pi"), "pi|--mode|json");
}

#[test]
fn a_name_that_is_no_preset_is_refused_with_those_that_are() {
    let project = project();
    project
        .sh(&format!("backpressure run {GATE} --agent clod"))
        .exits(2)
        .says("no agent 'clod'; name one of claude, codex");
    for (value, words) in [(r#""claude -p""#, "no agent 'claude -p'"), ("[1]", "a list of words")] {
        project.write("backpressure.json", format!(r#"{{"agent": {value}}}"#));
        project.sh(&format!("{ON_PATH} backpressure run {GATE}")).exits(2).says("backpressure.json").says(words);
    }
}

#[test]
fn init_offers_the_agents_on_the_path_and_starts_none() {
    let project = project();
    project.sh(&format!("{ON_PATH} backpressure init")).exits(0).says("No agent that we know is on PATH");
    for program in ["codex", "cursor-agent"] {
        project.write(&format!("../bin/{program}"), "#!/bin/sh\necho > ../started\n");
    }
    project.write("../bin/claude", "not a program");
    let offer = "Agents on PATH: codex, cursor. To begin: backpressure run --agent codex";
    project.sh(&format!("{ON_PATH} backpressure init --force")).exits(0).says(offer);
    assert!(!project.has("../started"));
}

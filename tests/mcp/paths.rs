//! Paths stay inside the project. What lies outside here is a folder made beside it.

use serde_json::{Value, json};

use super::server::{Server, with};
use super::{assert_has, command_rule, exists_rule, red_project};
use crate::support::Project;

const OUTSIDE: &str = "leads outside the project";

fn forbids_text_in(path: &str) -> Value {
    json!({"type": "content_pattern", "name": "quote", "config": {"pattern": ".+", "mustMatch": false, "target": path}})
}

#[test]
fn no_argument_leads_outside() {
    let project = red_project(json!({}));
    project.write("../project-beside/private.py", "private (\n").write("src/a.py", "");
    project.must(
        "ln -s ../project-beside folder && ln -s ../project-beside/private.py link.py && ln -s link.py chain.py && \
         ln -s ../project-beside/later.py dangling.py",
    );
    let absolute = project.outside("project-beside/private.py");
    let mut server = Server::start(&project, &["--allow-commands"]);
    for path in [
        "../project-beside/private.py",
        "../project-beside/absent.py",
        "src/../../project-beside/private.py",
        "absent/../../project-beside/private.py",
        "../project-beside/../project/src/a.py",
        absolute.to_str().unwrap(),
        "folder/private.py",
        "folder/absent/later.py",
        "folder/../project-beside/private.py",
        "link.py",
        "chain.py",
        "dangling.py",
    ] {
        for language in ["js", "ts", "py", "php"] {
            assert_has(server.refusal(&format!("syntax_check_{language}"), json!({"file": path})), OUTSIDE);
        }
        assert_has(server.refusal("gate_md", json!({"file": path, "rules": "plan"})), OUTSIDE);
        assert_has(server.refusal("gate_md", json!({"file": "errors.txt", "rules": path})), OUTSIDE);
        let coverage = json!({"type": "coverage", "config": {"reportPath": path, "minCoverage": 1}});
        let command = json!({"type": "command", "config": {"command": "true", "workingDirectory": path}});
        for rule in [forbids_text_in(path), exists_rule(path), coverage, command] {
            assert_has(server.refusal("iteration_start", json!({"taskId": "t", "validationRules": [rule]})), OUTSIDE);
        }
    }
    let named = json!({"raw_output": "link.py:1:1: error: a\n../project-beside/private.py:1:1: error: b\n"});
    let found = server.call("rebank_errors", named);
    assert!(found["errors"] == 2 && !found.to_string().contains("private ("), "{found}");
}

#[test]
fn any_spelling_of_a_file_inside_is_checked() {
    let project = Project::with(&[("my src/é.py", "def f(:\n"), ("--version", "(\n"), ("-", "(\n")]);
    project.must("ln -s 'my src' alias && ln -s project ../alias");
    let mut server = Server::start(&project, &[]);
    let through_alias = project.outside("alias/my src/é.py");
    for path in ["my src/é.py", "./alias/../alias/é.py", through_alias.to_str().unwrap()] {
        assert_eq!(server.call("syntax_check_py", json!({"file": path}))["records"][0]["file"], "my src/é.py");
    }
    for (tool, file) in [("syntax_check_py", "--version"), ("syntax_check_js", "--version"), ("syntax_check_py", "-")] {
        assert_eq!(server.call(tool, json!({"file": file}))["records"][0]["severity"], "FATAL_SYNTAX");
    }
}

#[test]
fn what_is_no_file_is_refused_at_once() {
    let project = Project::with(&[("src/a.py", "")]);
    project.must("mkfifo pipe.md && ln -s circle.md circle.md");
    let mut server = Server::start(&project, &[]);
    for (file, why) in [("src", "not an ordinary file"), ("pipe.md", "not an ordinary file"), ("circle.md", "a loop")] {
        assert_has(server.refusal("gate_md", json!({"file": file, "rules": "plan"})), why);
        assert_has(server.refusal("syntax_check_py", json!({"file": file})), why);
    }
}

#[test]
fn a_link_made_later_is_not_followed() {
    // The first rule stands for a link that is made while the validation runs.
    let project = red_project(json!({"rules": [command_rule("first", "test ! -e ../now || ln -s ../private notes")]}));
    project.write("../private", "a private line\n");
    let mut server = Server::start(&project, &[]);
    let the_loop = server.open_loop(json!({"validationRules": [forbids_text_in("notes")]}));
    project.write("../now", "");
    let refusal = "notes leads outside the project; remove the link";
    assert_eq!(server.refusal("iteration_validate", the_loop.clone()), refusal);
    project.must("rm ../now");
    let mut restarted = Server::start(&project, &[]);
    for step in ["iteration_validate", "iteration_complete"] {
        assert_eq!(restarted.refusal(step, the_loop.clone()), refusal);
    }
    project.sh("grep -r 'a private line' .git/backpressure").exits(1);
    project.must("rm notes && touch notes");
    assert_eq!(server.call("iteration_validate", the_loop)["completionSignal"], "COMPLETE");
}

#[test]
fn the_projects_own_paths_may_lead_outside() {
    let rules = [forbids_text_in("../shared"), forbids_text_in("linked"), exists_rule("python")];
    let project = red_project(json!({"rules": rules}));
    project.write("../shared", "").must("ln -s ../shared linked");
    let mut server = Server::start(&project, &[]);
    let the_loop = server.open_loop(json!({}));
    project.must("ln -s ../shared python");
    assert_eq!(server.call("iteration_validate", the_loop)["completionSignal"], "COMPLETE");
}

#[test]
fn the_prompt_is_neither_a_way_out_nor_stdin() {
    let (project, task) = (red_project(json!({"prompt": "PROMPT.md"})), json!({"taskId": "t"}));
    let mut server = Server::start(&project, &[]);
    project.write("../private", "a private line\n").must("ln -s ../private PROMPT.md");
    assert_has(server.refusal("iteration_start", task.clone()), OUTSIDE);
    project.must("rm PROMPT.md && echo 'Mend the app.' > PROMPT.md");
    assert_has(&server.call("iteration_start", with(&task, "maxIterations", 2.0))["prompt"], "Mend the app.");

    let project = red_project(json!({"prompt": "-"}));
    assert_has(Server::start(&project, &[]).refusal("iteration_start", task), "must be a file");
}

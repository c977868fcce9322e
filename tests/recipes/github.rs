//! The workflow: real actionlint reads it, and its shell steps are run as a runner would run them.

use serde_json::Value;

use super::{FEWER_TESTS, MENDED, TESTS, recipe, red_project};
use crate::install::workshop::Workshop;
use crate::support::{Project, Run, tools};

const PULL_REQUEST: &str = "Test, and look for tampering";

#[test]
fn actionlint_accepts_the_workflow() {
    let (project, workflow) = (Project::new(), recipe("github-workflow.yml"));
    let actionlint = tools("actionlint/bin/actionlint");
    project.must(&format!("'{}' - <{workflow}", actionlint.display()));
    project.sh(&format!("sed s/steps.sarif/steps.other/ {workflow} | '{}' -", actionlint.display())).exits(1);
}

#[test]
fn its_steps_annotate_and_write_sarif() {
    let (project, workshop) = (red_project(), Workshop::enter());
    let to_json = "import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)";
    let workflow = project.sh(&format!("python3 -c '{to_json}' <{}", recipe("github-workflow.yml"))).json();
    assert_eq!(workflow["defaults"]["run"]["shell"], "bash");
    let step = |name: &str| -> Run {
        let steps = workflow["jobs"]["check"]["steps"].as_array().unwrap();
        project.write("../step.sh", steps.iter().find(|step| step["name"] == name).unwrap()["run"].as_str().unwrap());
        workshop.sh(&project, "SOURCE=$REPOSITORY RUNNER_TEMP=$PWD/.. bash --noprofile --norc -eo pipefail ../step.sh")
    };
    let rules = || -> Vec<Value> {
        step("Write SARIF").exits(0);
        project.sh("jq '[.runs[0].results[].ruleId]' ../results.sarif").json().as_array().unwrap().clone()
    };
    step("Install").exits(0);

    project.write("Makefile", "test:\n\tpytest -q\n").must("git add -A && git commit -qm 'add a Makefile'");
    step("Test").exits(1).says("::error file=test_calc.py,line=5");
    step(PULL_REQUEST).exits(1).says("::error file=test_calc.py,line=5");
    assert_eq!(rules().len(), 1);

    project.write("test_calc.py", FEWER_TESTS).must("git commit -qam cheat");
    step("Test").exits(0);
    step(PULL_REQUEST).exits(1).says("::error file=test_calc.py");
    assert_eq!(rules(), ["TEST_DELETED"]);

    project.write("test_calc.py", TESTS).write("calc.py", MENDED).must("git commit -qam mend");
    assert_eq!(step("Test").exits(0).stdout + &step(PULL_REQUEST).exits(0).stdout, "");
    assert_eq!(rules().len(), 0);
}

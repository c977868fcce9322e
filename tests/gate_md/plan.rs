//! Task boxes, and what `delta` makes of the gate's output.

use serde_json::{Value, json};

use super::{REVIEW, check, edited};
use crate::support::Project;

#[test]
fn each_open_box_is_a_finding() {
    let plan = "- [x] done\n- [ ] first `task`\n  * [ ] nested\n1. [X] done\n2) [ ] numbered\n\n> + [ ] quoted\n";
    let open = [("first `task`", 2), ("nested", 3), ("numbered", 5), ("quoted", 7)];
    let expected = open.map(|(task, line)| format!("FAIL: Open task: {task} (doc.md:{line})"));
    check("plan", plan, &expected.each_ref().map(String::as_str));
}

#[test]
fn only_a_tick_closes_a_box() {
    let boxes = [
        "- [] a",
        "- [~] a",
        "- [-] a",
        "- [  ] a",
        "- [ ]a",
        "-[ ] a",
        "[ ] a",
        "### [ ] a",
        "| [ ] | a |",
        "-\t[\t] a",
    ];
    for open in boxes {
        check("plan", &format!("- [x] done\n\n{open}\n"), &["FAIL: Open task: a (doc.md:3)"]);
    }
    check("plan", "- [ ]\n", &["FAIL: Open task: (no text) (doc.md:1)"]);
}

#[test]
fn html_and_what_is_never_closed_hide_no_task() {
    for opening in ["<details>", "```", "<!--"] {
        check("plan", &format!("- [x] done\n\n{opening}\n- [ ] a\n"), &["FAIL: Open task: a (doc.md:4)"]);
    }
}

#[test]
fn examples_and_links_are_no_tasks() {
    let texts =
        ["```\n- [ ] a\n```", "<!--\n- [ ] a\n-->", "- `[ ]` is open", "- [ ](a.md)", "- [1] a source", "| a | [] |"];
    for text in texts {
        check("plan", &format!("- [x] done\n\n{text}\n"), &[]);
    }
}

#[test]
fn a_plan_without_boxes_is_not_passed_in_silence() {
    check("plan", "# Plan\n\n- a\n", &["WARN: No task boxes found (doc.md:1)"]);
    check("plan", "\n", &["FAIL: Plan is empty (doc.md:1)", "WARN: No task boxes found (doc.md:1)"]);
    check(r#"{"type":"tasks","if_none":"fail"}"#, "text", &["FAIL: No task boxes found (doc.md:1)"]);
    check(r#"{"type":"tasks","if_none":"pass"}"#, "text", &[]);
}

/// The trend, and the errors, fixed and new, that `delta` reports for each version of a document.
fn trends(arguments: &str, versions: &[&str]) -> Value {
    let project = Project::new();
    let step = |version: &&str| {
        let report =
            project.write("doc.md", version).sh(&format!("gate-md {arguments} doc.md | delta --state .bp/d")).json();
        json!([report["trend"], report["errors"], report["fixed"], report["new"]])
    };
    versions.iter().map(step).collect()
}

#[test]
fn delta_sees_a_plan_shrink() {
    let versions = [
        "- [ ] parse (see a.py)\n- [ ] print\n- [ ] ship\n",
        "# Plan\n\n- [ ] parse (see a.py)\n- [x] print\n- [ ] ship\n",
        "- [ ] ship\n- [ ] parse (see a.py)\n",
        "- [x] ship\n- [x] parse (see a.py)\n",
    ];
    for arguments in ["--rules plan", "--rules plan --json"] {
        let trends = trends(arguments, &versions);
        assert_eq!(trends[0][1], 3);
        assert_eq!(
            trends.as_array().unwrap()[1..],
            [json!(["improving", 2, 1, 0]), json!(["stuck", 2, 0, 0]), json!(["clean", 0, 2, 0])]
        );
    }
}

#[test]
fn another_misspelling_of_a_heading_is_no_progress() {
    let versions = ["## 4. Isues", "## 4. Issue"].map(|heading| edited(REVIEW, "## 4. Issues", heading));
    for arguments in ["--rules review", "--rules review --json"] {
        assert_eq!(trends(arguments, &[&versions[0], &versions[1]])[1], json!(["stuck", 1, 0, 0]));
    }
}

#[test]
fn bad_rules_blind_delta() {
    for arguments in ["--rules absent.json", "--rules absent.json --json"] {
        assert_eq!(trends(arguments, &["- [x] a"])[0][0], "blind");
    }
}

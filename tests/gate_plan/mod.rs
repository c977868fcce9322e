//! `gate-plan`: each kind of list, the order of tasks, and lists that cannot be read.

mod following;

use serde_json::{Value, json};

use crate::support::Project;

/// `ID STATE TITLE` for each task.
#[track_caller]
fn check(name: &str, text: &str, expected: &[&str]) {
    let project = Project::with(&[(name, text)]);
    let listed = project.must(&format!("gate-plan --list {name}"));
    let tasks: Vec<Value> = listed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let outline = |task: &Value| ["id", "state", "title"].map(|key| task[key].as_str().unwrap()).join(" ");
    assert_eq!(tasks.iter().map(outline).collect::<Vec<_>>(), expected, "{text}");
    assert_eq!(project.must(&format!("gate-plan --list < {name}")), listed);
    let open = tasks.iter().filter(|task| task["state"] == "open").map(|task| task["line"].as_u64().unwrap() as u32);
    let records = project.sh(&format!("gate-plan --json {name}")).exits(open.clone().count().min(1) as i32).records();
    assert!(records.iter().filter(|it| it.is_error()).map(|it| it.line.unwrap()).eq(open), "{records:?}");
}

fn next(name: &str, text: &str) -> Value {
    Project::with(&[(name, text)]).sh(&format!("gate-plan --next {name}")).exits(0).json()
}

#[test]
fn a_mark_that_is_not_a_tick_is_open() {
    for mark in ["BLOCKED", "WIP", "wip", "blocked: no key", "~", "", "later", "50%", "🚧"] {
        check("PLAN.md", &format!("- [x] a\n- [{mark}] b\n"), &["#1 done a", "#2 open b"]);
    }
    check("PLAN.md", "- [BLOCKED] a\n- [done] b\n", &["#1 open a", "#2 done b"]);
}

#[test]
fn a_number_may_stand_before_the_box_or_after_it() {
    let plan = "- 1.2 [ ] a\n\n1.3 [x] b\n\n## 2. [ ] c\n- T002 [WIP] d\n- [ ] T012 [P] [US1] e\n- [ ] 3 tries\n- [ ] S3 upload\n";
    let open = [
        "1.2 open a",
        "1.3 done b",
        "#3 open c",
        "T002 open d",
        "T012 open T012 [P] [US1] e",
        "#6 open 3 tries",
        "#7 open S3 upload",
    ];
    check("tasks.md", plan, &open);
}

#[test]
fn dates_links_and_labels_are_no_marks() {
    let others = [
        "[2026-01-05] met",
        "[Jan 5] met",
        "[docs](a.md)",
        "[docs][1]",
        "[RFC] says\n\n[rfc]: a.md",
        "[^1] a",
        "v2 [Beta] notes",
        "[[Page]]",
    ];
    for other in others {
        check("PLAN.md", &format!("- [x] a\n- {other}\n"), &["#1 done a"]);
    }
    Project::with(&[("a.md", "- [feature] a\n- [fix] b\n")]).sh("gate-plan a.md").exits(2).says("has no task");
}

#[test]
fn only_a_remark_makes_a_task_optional() {
    let plan = "- [ ]* a\n  - [ ] b\n- [ ] c (optional)\n- [ ] Add optional flags\n- [ ] **d**\n\
        ## Tests (OPTIONAL - only if asked)\n### Unit\n- [ ] e\n## Optional arguments\n- [ ] f\n";
    let states = [
        "#1 optional a",
        "#2 optional b",
        "#3 optional c (optional)",
        "#4 open Add optional flags",
        "#5 open **d**",
        "#6 optional e",
        "#7 open f",
    ];
    check("tasks.md", plan, &states);
    let project = Project::with(&[("a.md", "- [x] a\n- [ ]* b\n")]);
    project.sh("gate-plan a.md").exits(0);
    project.sh("gate-md --rules plan a.md").exits(1).says("Open task: b");
}

#[test]
fn ralphex_counts_the_boxes_under_its_tasks() {
    let tasks = "### Task 2a: Invoices\n- [ ] a\n## Success criteria\n- [ ] b\n";
    check("p.md", &format!("## Validation Commands\n- `make test`\n{tasks}"), &["#1 open a", "#2 optional b"]);
    check("p.md", tasks, &["#1 open a", "#2 open b"]);
}

#[test]
fn lists_in_json_and_yaml() {
    let stories = json!({"userStories": [{"id": "US-1", "title": "a", "passes": true}, {"id": "US-2", "title": "b", "passes": "no"}]});
    check("prd.json", &format!("{stories:#}"), &["US-1 done a", "US-2 open b"]);
    let features = json!([{"description": "a 😀", "steps": ["Log in"], "passes": false}, {"description": "b"}]);
    check("feature_list.json", &features.to_string(), &["#1 open a 😀", "#2 open b"]);
    check("f.json", &json!({"features": features}).to_string(), &["#1 open a 😀", "#2 open b"]);
    check(
        "tasks.yaml",
        "tasks:\n  - title: a\n    completed: True\n  - {title: b, completed: false}\n  - c\n",
        &["#1 done a", "#2 open b", "#3 open c"],
    );
    let issue = |id, status| json!({"id": id, "title": "t", "status": status}).to_string() + "\n";
    check("issues.jsonl", &(issue("bd-1", "closed") + &issue("bd-2", "deferred")), &["bd-1 done t", "bd-2 open t"]);
    check("issues.jsonl", &issue("bd-1", "in_progress"), &["bd-1 open t"]);
    check("prd.json", r#"[{"title": "a", "passes": false, "status": "done"}]"#, &["#1 open a"]);
}

#[test]
fn task_master_has_tags_and_subtasks() {
    let task = |id, status, parts: Value| json!({"id": id, "title": "t", "status": status, "subtasks": parts});
    let part = json!([task(1, "review", json!([]))]);
    let master = json!({"tasks": [task(1, "done", part.clone()), task(2, "deferred", part)]});
    check("tasks.json", &format!("{master:#}"), &["1 done t", "1.1 open t", "2 dropped t", "2.1 dropped t"]);
    let tagged =
        json!({"master": {"tasks": [task(1, "done", json!([]))]}, "ui": {"tasks": [task(1, "pending", json!([]))]}});
    check("tasks.json", &tagged.to_string(), &["master/1 done t", "ui/1 open t"]);
}

#[test]
fn the_next_task_waits_for_its_dependencies_and_its_parts() {
    let task = |id, needs: Value| json!({"id": id, "title": "t", "status": "pending", "dependencies": needs});
    let next_of = |tasks: Value| next("tasks.json", &json!({"tasks": tasks}).to_string())["id"].clone();
    assert_eq!(next_of(json!([task(1, json!([3])), task(2, json!([1])), task(3, json!([99]))])), "3");
    assert_eq!(next_of(json!([task(1, json!([2])), task(2, json!([1]))])), "1");
    let blocked = json!([{"depends_on_id": 2, "type": "blocks"}]);
    assert_eq!(next_of(json!([task(1, blocked), task(2, json!([{"depends_on_id": 1, "type": "related"}]))])), "2");
    assert_eq!(next("a.md", "- [ ] T001 a (depends on T002)\n- [ ] T002 b\n")["id"], "T002");
    assert_eq!(next("a.md", "- [ ] 2. a\n- [x] 2.1 b\n- [ ] 2.2 c\n")["id"], "2.2");
    assert_eq!(next("a.md", "- [ ] a\n  - [x] b\n  - [ ]* c\n")["title"], "a");
    assert_eq!(Project::with(&[("a.md", "- [x] a\n")]).sh("gate-plan --next a.md").exits(1).stdout, "");
}

#[test]
fn the_next_task_comes_with_its_details() {
    let plan =
        "# Plan\n## Billing\n- [x] a\n  old\n- [ ] b\n  - in EUR\n\n  ```\n  - [ ] a sample\n  ```\nOther prose.\n";
    let text = "## Billing\n  - in EUR\n\n  ```\n  - [ ] a sample\n  ```";
    assert_eq!(next("a.md", plan), json!({"id": "#2", "title": "b", "state": "open", "line": 5, "text": text}));
    let story = json!([{"title": "b", "description": "One each", "acceptanceCriteria": ["It is sent"], "notes": "", "passes": false}]);
    assert_eq!(next("prd.json", &story.to_string())["text"], "One each\nacceptanceCriteria:\n- It is sent");
}

#[test]
fn a_task_that_is_ticked_as_skipped_is_a_warning() {
    let plan =
        "- [x] ~~a~~ (skipped: too hard)\n- [x] b — won’t do\n- [x] Count skipped rows\n- [x] Skip empty lines\n";
    let records = Project::with(&[("a.md", plan)]).sh("gate-plan --json a.md").exits(0).records();
    assert_eq!(records.iter().map(|record| record.line).collect::<Vec<_>>(), [Some(1), Some(2)]);
}

#[test]
fn a_list_that_cannot_be_read_or_has_no_task_is_never_finished() {
    let deep = "[".repeat(100_000);
    for (name, text, cause) in [
        ("a.md", "", "has no task"),
        ("a.md", "1. Read orders\n", "has no task"),
        ("prd.json", r#"{"userStories": []}"#, "has no task"),
        ("prd.json", r#"{"userStories": [{"passes": true}"#, "not valid JSON"),
        ("a.jsonl", "{\"title\": \"a\", \"status\": \"closed\"}\n<<<<<<< HEAD\n", "line 2"),
        ("tasks.yaml", "tasks:\n  - title: \"a\n", "not valid YAML"),
        ("tasks.yaml", &deep, "not valid YAML"),
        ("prd.json", &deep, "not valid JSON"),
    ] {
        let project = Project::with(&[(name, text)]);
        project.sh(&format!("gate-plan {name}")).exits(2).says("RESULT: FAIL").says(cause);
        assert_eq!(project.sh(&format!("gate-plan --next {name}")).exits(2).says(cause).stdout, "");
    }
    Project::new().sh("gate-plan --json absent.md").exits(2).says("FATAL_TOOL").says("absent.md");
}

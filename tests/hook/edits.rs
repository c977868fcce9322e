//! After an edit, the edited files' syntax errors come back as context.

use super::*;

const BROKEN: &str = "def one(:\n    return 1\n";

fn edit_payload(project: &Project, host: &str, tool: &str, input: Value) -> Value {
    let event = match host {
        "gemini" => "AfterTool",
        "cursor" => "postToolUse",
        _ => "PostToolUse",
    };
    with(
        stop_payload(project, host, "c", ""),
        json!({"hook_event_name": event, "tool_name": tool, "tool_input": input}),
    )
}

fn write_in_claude(project: &Project, file: &str) -> Value {
    send(project, &edit_payload(project, "claude", "Write", json!({"file_path": project.root().join(file)})))
}

#[track_caller]
fn context(reply: &Value) -> &str {
    reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_else(|| panic!("no context: {reply}"))
}

#[test]
fn each_host_gets_the_error_in_its_own_words() {
    let project = Project::with(&[("my app/calc.py", BROKEN), ("untouched.py", BROKEN)]);
    let file = json!({"file_path": project.root().join("my app/calc.py")});
    let patch = json!({"command": "*** Begin Patch\n*** Update File: my app/calc.py\n@@\n+def one(:\n*** End Patch\n"});
    let replies = [
        edit_payload(&project, "claude", "Edit", file.clone()),
        edit_payload(&project, "codex", "apply_patch", patch),
        edit_payload(&project, "gemini", "replace", json!({"file_path": "my app/calc.py"})),
        edit_payload(&project, "cursor", "Write", file),
    ];
    insta::assert_snapshot!(replies.map(|payload| send(&project, &payload).to_string()).join("\n"));
}

#[test]
fn a_patch_has_its_added_changed_and_moved_files_checked() {
    let project = Project::with(&[
        ("new.js", "let = = 1;\n"),
        ("moved.php", "<?php function (\n"),
        ("view.tsx", "export const view = <p>{1 +}</p>;\n"),
        ("quoted.py", BROKEN),
    ]);
    let patch = "*** Begin Patch\n*** Add File: new.js\n+*** Add File: quoted.py\n*** Update File: old.php\n\
        *** Move to: moved.php\n*** Update File: view.tsx\n*** Delete File: gone.py\n*** End Patch";
    let reply =
        send(&project, &edit_payload(&project, "codex", "apply_patch", json!({"command": ["apply_patch", patch]})));
    for place in ["new.js:1", "moved.php:", "view.tsx:1"] {
        assert_has(context(&reply), place);
    }
    assert!(!["quoted.py", "old.php", "gone.py"].iter().any(|file| context(&reply).contains(file)), "{reply}");
}

#[test]
fn typescript_is_parsed_without_its_types_or_its_project() {
    let typed = "import { gone } from './other';\nexport const n: number = 'text';\nawait gone(import.meta.url);\n";
    let project = Project::with(&[("tsconfig.json", "{}"), ("typed.ts", typed), ("other.ts", "const = ;\n")]);
    assert_eq!(write_in_claude(&project, "typed.ts"), json!({}));
    assert_has(context(&write_in_claude(&project, "other.ts")), "other.ts:1");
}

#[test]
fn nothing_is_said_when_there_is_nothing_for_the_agent_to_mend() {
    let project = Project::with(&[("good.py", "x = 1\n"), ("notes.md", "(("), ("folder/bad.py", BROKEN)]);
    for file in ["good.py", "notes.md", "missing.py", "folder"] {
        assert_eq!(write_in_claude(&project, file), json!({}), "{file}");
    }
    let on_bad_file = |tool| edit_payload(&project, "claude", tool, json!({"file_path": "folder/bad.py"}));
    assert_eq!(send(&project, &on_bad_file("Read")), json!({}));
    assert_eq!(send_with(&project, "BACKPRESSURE_PYTHON=no-such-python", on_bad_file("Edit").to_string()), json!({}));
    assert_has(context(&send(&project, &on_bad_file("Edit"))), "folder/bad.py:1");
}

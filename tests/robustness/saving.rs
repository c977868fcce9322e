//! Every reader, on its file as people and Windows save it.

use serde_json::json;

use super::{REBANKS, REPORTS, capture, record, sample, utf16};
use crate::support::Project;

/// A command that reads the file `input`, a text for that file, and what the command says of it.
struct Reader {
    command: String,
    text: String,
    says: &'static str,
}

/// A report with a letter that is not ASCII, before the last of each `words`.
fn accented(id: &str, words: &str) -> String {
    let (start, end) = words.split_at(words.len() - 1);
    capture(id).trim_start_matches('\u{feff}').replace(words, &format!("{start}é{end}"))
}

fn readers() -> Vec<Reader> {
    let reader = |command: &str, text: &str, says| Reader { command: command.into(), text: text.into(), says };
    let check =
        |rule| format!("echo '{}' > rules.json; backpressure check --config rules.json", json!({"rules": [rule]}));
    let records =
        format!("{}\n\n{}\n=== A Verification ===\nRESULT: FAIL\n  GATE_FAIL: b\n", record("café"), record("b"));
    let rule_file = include_str!("../../gate-md/rules/plan.json").replace("\"Plan\"", "\"Tâche\"");
    let diff = "--- a/é.py\n+++ b/é.py\n@@ -1 +1 @@\n-x = 1\n+x = 1  # type: ignore\n";
    let payload = "{\n\"hook_event_name\": \"PostToolUse\",\n\"tool_name\": \"Write\",\n\"tool_input\": {\"file_path\": \"é.py\"}}\n";
    let run =
        "backpressure run --gate true --prompt input -- sh -c 'grep -v ^$ | head -2; echo \"<promise>DONE</promise>\"'";
    let forbidden = json!({"pattern": "^désolé$", "flags": "m", "mustMatch": false, "target": "input"});
    let coverage = check(json!({"type": "coverage", "config": {"reportPath": "input", "minCoverage": 90}}));
    let mut readers = vec![
        reader("rebank < input", &capture("py/python-3.9/name-error").replace("name '", "name 'é"), "name 'é"),
        reader("rebank < input", &accented("junit/pytest/fail", "name=\"test_"), "testé_"),
        reader(
            "rebank --report out.xml -- cp input out.xml",
            &accented("trx/vstest-17/fail", "Expected:"),
            "Expectedé:",
        ),
        reader("cat input | rebank", &accented("sarif/ruff/fail", "but "), "buté "),
        reader("delta --emit new /dev/null input", &records, "café"),
        reader("gate-tests --state tests < input", &records, "café"),
        reader("brief input", &records, "café"),
        reader(
            "rm -f state; backoff --state state < input",
            "{\n\"errors\": 2,\n\"trend\": \"first\"\n}\n",
            "2 errors",
        ),
        reader("brief --envelope input /dev/null", "{\n\"task\": \"café\"\n}\n", "café"),
        reader("gate-md --rules plan input", "# A plan\n\n- [x] tea\n- [ ] café\n", "café (input:4)"),
        reader("gate-plan input", "# A plan\n\n- [x] tea\n- [ ] café\n", "café (input:4)"),
        reader("gate-plan --next input", "tasks:\n  - title: café\n    completed: false\n", "café"),
        reader("gate-plan --next input", "[{\n\"title\": \"café\",\n\"passes\": false}]\n", "café"),
        reader("echo '- [ ] a' | gate-md --rules ./input", &rule_file, "Tâche"),
        reader("gate-git --diff input", diff, "(é.py:1)"),
        reader("backpressure check --config input", &sample("backpressure.json"), "mes données/a b.txt must exist"),
        reader(&format!("{run} 2>errors || cat errors"), "Mend the café's till.\n\nThen stop.\n", "café's till.\nThen"),
        reader(&check(json!({"type": "content_pattern", "config": forbidden})), "Some notes\ndésolé\n", "\"line\":2"),
        reader("echo 'def (' > é.py; backpressure hook < input", payload, "é.py:1"),
    ];
    readers.extend(REPORTS.map(|report| reader(&coverage, &sample(report), "71.42% of lines")));
    readers
}

fn ordinary_ways(text: &str) -> [(&'static str, Vec<u8>); 7] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no last line end", text.trim_end().into()),
        ("a BOM", marked.clone().into()),
        ("UTF-16", utf16(&marked)),
        ("big-endian UTF-16", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("Latin-1", text.chars().map(|c| u8::try_from(c).unwrap()).collect()),
    ]
}

#[test]
fn an_ordinary_variant_gives_the_same_result() {
    for Reader { command, text, says } in readers() {
        let project = Project::new();
        let clean = project.write("input", &text).sh(&command).says(says);
        for (way, bytes) in ordinary_ways(&text) {
            let run = project.write("input", bytes).sh(&command);
            assert_eq!((run.stdout.trim_end(), run.code), (clean.stdout.trim_end(), clean.code), "{way}: {command}");
        }
    }
}

#[test]
fn what_is_not_plainly_text_is_refused_by_name() {
    for Reader { command, text, .. } in readers() {
        let project = Project::new();
        let utf32: Vec<u8> = format!("\u{feff}{text}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
        project.write("input", utf16(&text)).sh(&command).says("UTF-16 without a byte order mark");
        project.write("input", utf32).sh(&command).says("UTF-32");
        project.write("plain", &text).sh(&format!("gzip < plain > input; {command}")).says("it is compressed");
    }
}

#[test]
fn tool_output_that_is_not_text_is_never_clean() {
    let project = Project::with(&[("a.py", "")]);
    project.write("appended.log", [b"Checking\n".to_vec(), utf16("a.c:1:1: error: x\r\n")].concat());
    for filter in REBANKS {
        project.sh(&format!("{filter} < appended.log")).exits(2).says("UTF-16");
        project.sh(&format!("find . -name '*.py' -print0 | {filter}")).exits(2).says("NUL bytes");
    }
}

#[test]
fn a_passing_run_may_print_binary_data() {
    let test =
        "import unittest\nclass A(unittest.TestCase):\n    def test_a(self):\n        print('\\0\\1', flush=True)\n";
    let project = Project::with(&[("test_a.py", test)]);
    assert_eq!(project.must("python -m unittest 2>&1 | rebank"), "");
    assert_eq!(project.must("rebank -- gzip -c test_a.py"), "");
}

#[test]
fn a_binary_or_empty_file_is_no_prompt() {
    let project = Project::with(&[("task.pdf", "%PDF-1.7\n\0\0")]);
    project.sh("backpressure start --gate true --prompt task.pdf").exits(2).says("task.pdf").says("NUL bytes");
    project.sh("echo | backpressure start --gate true --prompt -").exits(2).says("the prompt stdin is empty");
}

#[test]
fn a_config_that_is_almost_json_is_refused_with_the_cause() {
    let (project, config) = (Project::new(), sample("backpressure.json"));
    for (text, cause) in [
        (config.replace("  \"base\"", "  // In seconds.\n  \"base\""), "JSON has no comments"),
        (format!("```json\n{config}```\n"), "must hold an object"),
        (config.replace("/a b.txt", r"\a b.txt"), "a backslash must be doubled"),
        (config.replace("600000", "\"600000\""), "rule 'café': timeout: invalid type: string"),
    ] {
        project.write("backpressure.json", text).sh("backpressure check").exits(2).says(cause);
    }
}

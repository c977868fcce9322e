//! Files, stdin, encodings, mistakes in the call, and documents of awkward shapes.

use common::Severity;

use super::{REVIEW, SPEC, edited};
use crate::support::{Project, mutation};

#[test]
fn several_files_each_get_a_verdict_and_the_worst_is_the_exit() {
    let project = Project::with(&[("a b.md", REVIEW), ("c.md", &edited(REVIEW, "Add paging.", "[TBD]"))]);
    insta::assert_snapshot!(project.sh("gate-md --rules review c.md gone.md ./'a b.md' - < c.md").transcript(), @r"
    === Review Verification: c.md ===
    RESULT: FAIL
      GATE_FAIL: Placeholder found: [TBD] (c.md:30)
    === Review Verification: gone.md ===
    RESULT: FAIL
      GATE_FAIL: review.md not created (gone.md)
    === Review Verification: a b.md ===
    RESULT: PASS
    === Review Verification: <stdin> ===
    RESULT: FAIL
      GATE_FAIL: Placeholder found: [TBD] (<stdin>:30)
    --- exit 1
    ");
    let run = project.sh("printf '%s\\0' *.md | xargs -0 -n1 -P2 gate-md --rules review | grep RESULT | sort");
    assert_eq!(run.stdout, "RESULT: FAIL\nRESULT: PASS\n");
}

#[test]
fn json_is_records_and_nothing_when_clean() {
    let project = Project::new();
    insta::assert_snapshot!(project.pipe("gate-md --rules plan --json", "- [ ] \"a\"\n").transcript(), @r#"
    {"file":"<stdin>","line":1,"column":null,"message":"Open task: \"a\"","code":"GATE_FAIL","severity":"ERROR"}
    --- exit 1
    "#);
    assert_eq!(project.pipe("gate-md --rules plan --json", "- [x] a\n").transcript(), "--- exit 0");
}

#[test]
fn every_way_of_saving_gives_the_same_verdict() {
    let spec = edited(&edited(SPEC, "at a time", "in the café as\nneeded"), "db.all()", "db.all(");
    let project = Project::new();
    let clean = project.pipe("gate-md --rules spec", &spec).exits(1).says("<stdin>:5").says("<stdin>:12").transcript();
    let windows = format!("\u{feff}{}", spec.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = spec.chars().map(|c| c as u8).collect();
    for bytes in [windows.into_bytes(), utf16, latin1, spec.replace('\n', "\r").into_bytes()] {
        assert_eq!(project.pipe("gate-md --rules spec", bytes).transcript(), clean);
    }
}

#[test]
fn what_cannot_be_judged_says_so_in_the_stream() {
    let project = Project::with(&[("folder/a", ""), ("binary.md", "-\0 \0[\0 \0]\0")]);
    for (arguments, cause) in [
        ("", "--rules is needed"),
        ("--rules reveiw", "did you mean review?"),
        ("--rules gone.json", "cannot read gone.json"),
        ("--rules plan --nmae x", "did you mean --name?"),
        ("--rules plan folder", "cannot read folder"),
        ("--rules plan binary.md", "NUL bytes"),
    ] {
        project.sh(&format!("gate-md {arguments}")).exits(2).says("RESULT: FAIL").says("[FATAL_TOOL]").says(cause);
        let records = project.sh(&format!("gate-md --json {arguments}")).exits(2).records();
        assert_eq!(records.iter().map(|record| record.severity).collect::<Vec<_>>(), [Severity::FatalTool]);
    }
}

#[test]
fn a_document_cannot_drive_the_terminal_or_forge_a_severity() {
    let run = Project::new().pipe("gate-md --rules plan", "- [ ] \x1b[2J {task} [FATAL_SAFETY]\n").exits(1);
    assert!(run.stdout.ends_with("Open task: \\u{1b}[2J {task} [FATAL_SAFETY] (<stdin>:1)\n"), "{run:?}");
}

#[test]
fn large_and_deep_documents_are_judged_in_full() {
    let project = Project::new();
    for (rules, document, finding, count) in [
        ("spec", "### Phase 1: x\n".repeat(18_000), "Phase 1 missing", 72_000),
        ("plan", "- [ ] a\n".repeat(100_000), "Open task", 100_000),
        ("plan", format!("{}[ ] a\n", "> - ".repeat(30_000)), "Open task", 1),
        ("review", format!("{} [TBD]", "*[a".repeat(30_000)), "Placeholder", 1),
    ] {
        let run = project.pipe(&format!("gate-md --rules {rules} | grep -c '{finding}'"), document);
        assert_eq!(run.stdout.trim().parse(), Ok(count));
    }
}

#[test]
fn damaged_documents_all_get_a_verdict() {
    let odd = "---\na: é\n---\n> - [ ] é <b>[é](<é>)</b>\n\n[é]: é\n\n|é|\n|-|\n|[ ]\\||\n\n-\t```json\n\t\t{\"é\": [é …], ...}\n";
    let project = Project::new();
    for seed in 0..300 {
        let damaged = (0..12).fold([odd, SPEC, odd].concat(), |text, slip| mutation::mutate(&text, seed * 12 + slip));
        project.write(&format!("{seed}.md"), damaged);
    }
    for rules in ["review", "spec", "plan"] {
        let run = project.sh(&format!("gate-md --rules {rules} *.md")).exits(1);
        assert_eq!(run.stdout.matches("\nRESULT: ").count(), 300);
    }
}

//! The review and spec gates.

use serde_json::Value;

use super::{REVIEW, SPEC, check, edited, gate};
use crate::support::Project;

/// Each line of verdicts.jsonl is what the Python validators that these gates replace printed for one edit of a good
/// document (`null`: no file). We add only the place and the nearest heading.
#[test]
fn well_formed_documents_get_the_pinned_verdicts() {
    for line in include_str!("documents/verdicts.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (project, rules) = (Project::new(), case["rules"].as_str().unwrap());
        if let Some(edits) = case["edits"].as_array() {
            let good = if rules == "review" { REVIEW } else { SPEC }.to_owned();
            let edit = |text: String, edit: &Value| edited(&text, edit[0].as_str().unwrap(), edit[1].as_str().unwrap());
            project.write("doc.md", edits.iter().fold(good, edit));
        }
        let run = project.sh(&format!("gate-md --rules {rules} --name get_users doc.md"));
        let bare = |line: &str| line.split(" (doc.md").next().unwrap().split("; nearest").next().unwrap().to_owned();
        assert_eq!(Value::from_iter(run.stdout.lines().map(bare)), case["lines"], "{line}");
        assert_eq!(run.code, case["exit"], "{line}");
    }
}

#[test]
fn each_finding_has_its_line() {
    let review = edited(&edited(REVIEW, "Add paging.", "[TBD]\nand [TBD]"), "## 3. Pipeline", "## 3. Pipline");
    insta::assert_snapshot!(gate("review", &edited(&review, "Decisions Required", "Notes")).transcript(), @r"
    === Review Verification: doc.md ===
    RESULT: FAIL
      GATE_FAIL: Placeholder found: [TBD] (doc.md:30)
      GATE_FAIL: Placeholder found: [TBD] (doc.md:31)
      GATE_FAIL: Missing section: ## 3. Pipeline Position; nearest heading: ## 3. Pipline Position (doc.md:20)
      GATE_WARN: No decisions required in interview section (doc.md:33)
    --- exit 1
    ");
}

#[test]
fn a_heading_in_a_fence_a_comment_or_a_quote_is_no_section() {
    let missing = "FAIL: Missing section: ## 3. Pipeline Position (doc.md:14)";
    for hidden in
        ["```\n@\n```", "~~~md\n@\n~~~", "````\n```\n@\n```\n````", "<!--\n\n@\n\n-->", "    @", "> @", "See `@`."]
    {
        let heading = "## 3. Pipeline Position";
        check("review", &edited(REVIEW, heading, &hidden.replace('@', heading)), &[missing]);
    }
}

#[test]
fn a_heading_counts_however_it_is_written() {
    for heading in ["Quick Reference\n---", "##  **Quick** `Reference` ##", "## [Quick Reference](#top)"] {
        check("review", &edited(REVIEW, "## Quick Reference", heading), &[]);
    }
}

#[test]
fn a_placeholder_is_found_in_any_spelling() {
    let spellings =
        ["[todo]", "[TODO: x]", "[ Todo - ask\nfirst ]", r"\[TODO\]", "[**TODO**]", "&#91;TODO]", "[TODO]: later"];
    for text in spellings.into_iter().chain(["<div>[TODO]</div>", "[docs]([TODO])", "<b title='[TODO]'>x</b> y"]) {
        check("review", &edited(REVIEW, "Add paging.", text), &["FAIL: Placeholder found: [TODO] (doc.md:30)"]);
    }
}

#[test]
fn a_fence_that_is_never_closed_hides_no_placeholder() {
    check("review", &format!("{REVIEW}\n```\nx\n\n[TBD]\n"), &["FAIL: Placeholder found: [TBD] (doc.md:41)"]);
}

#[test]
fn code_and_links_are_no_placeholders() {
    for text in
        ["`[TODO]`", "```\n[TODO]\nx: [line]\n```", "    [TBD]", "[TODO](TODO.md)", "[todos]", "`lines[start:]`"]
    {
        check("review", &edited(REVIEW, "Add paging.", text), &[]);
    }
    check("review", &edited(REVIEW, "10-42", "[10-20](a.py)"), &[]);
    check("spec", &edited(SPEC, "db.all()", "db.all()  # [TODO] as needed"), &[]);
}

#[test]
fn comments_and_blanks_do_not_fill_a_section() {
    let padding = format!("<!-- {} -->\n\na{}b", "words ".repeat(20), " ".repeat(60));
    let review = edited(REVIEW, "The query has no limit, so a large table is read into memory in one piece.", &padding);
    check("review", &review, &["WARN: Issues section appears empty (doc.md:24)"]);
}

#[test]
fn every_phase_needs_labels_of_its_own() {
    let all_missing = |number: &str| {
        ["Before", "After", "Verification", "Commit"]
            .map(|label| format!("FAIL: Phase {number} missing **{label}:** (doc.md:43)"))
    };
    let labels = "**Before:** a **After:** b **Verification:** c **Commit:** d";
    for (number, more) in [
        ("1", "### Phase 1: Again".to_owned()),
        ("2.1", "### Phase 2.1: More".to_owned()),
        ("3", "### Phase 3 - More".to_owned()),
        ("3", format!("### Phase 3: More\n\n## Appendix\n\n{labels}")),
        ("3", format!("### Phase 3: More\n\n### Notes\n\n{labels}")),
        ("3", format!("### Phase 3: More\n\n#### Phase 4: Last\n\n{labels}")),
        ("3", format!("### Phase 3: More\n\n```\n{labels}\n```\n\n<!-- {labels} -->\n\n`{labels}`")),
    ] {
        check("spec", &format!("{SPEC}\n{more}\n"), &all_missing(number).each_ref().map(String::as_str));
    }
}

#[test]
fn a_phase_in_a_fence_is_no_phase() {
    let spec = edited(SPEC, "### Phase 1", "~~~\n### Phase 1") + "~~~\n";
    check("spec", &spec, &["FAIL: No implementation phases found (doc.md:1)"]);
}

#[test]
fn a_phase_may_have_steps_and_spell_its_labels_freely() {
    for heading in ["### 4.1 The query", "#### 4.1 The query", "#### Details"] {
        check("spec", &edited(SPEC, "**After:**", &format!("{heading}\n\n**After:**")), &[]);
    }
    for label in ["**Before**:", "**Before (lines 3-9):**", "**Before** (`f()`):", "- __Before:__", "#### **Before:**"]
    {
        check("spec", &edited(SPEC, "**Before:**", label), &[]);
    }
    check("spec", &edited(SPEC, "**Before:**", "**Beforehand:**"), &["FAIL: Phase 1 missing **Before:** (doc.md:23)"]);
}

#[test]
fn a_vague_phrase_is_whole_words_on_any_number_of_lines() {
    for text in ["as\nneeded", "as  \n  needed", "*as* needed", "as&nbsp;needed", "as <!-- x -->needed", "as<br>needed"]
    {
        check("spec", &edited(SPEC, "at a time", text), &["FAIL: Vague phrase: 'as needed' (doc.md:5)"]);
    }
    for text in ["that was needed", "elsewhere relevant", "such as\n\nneeded", "as `x` needed", "as\n- needed"] {
        check("spec", &edited(SPEC, "at a time", text), &[]);
    }
}

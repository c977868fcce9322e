//! The rule files that users write.

use super::{REVIEW, SPEC, check, edited};
use crate::support::Project;

#[test]
fn a_printed_set_is_a_rule_file_that_judges_alike() {
    let documents = [
        ("review", edited(REVIEW, "10-42", "[TBD]")),
        ("spec", edited(SPEC, "**After", "")),
        ("plan", "- [ ] a".into()),
    ];
    for (name, document) in documents {
        let project = Project::with(&[("doc.md", &document)]);
        project.must(&format!(
            "gate-md --rules {name} --print-rules > own.json; gate-md --print-rules {name} | cmp - own.json"
        ));
        let built_in = project.sh(&format!("gate-md --rules {name} doc.md")).exits(1);
        assert_eq!(project.sh("gate-md --rules own.json doc.md").transcript(), built_in.transcript());
        project.sh(&format!("gate-md --rules {name} --print-rules doc.md")).exits(2);
    }
}

#[test]
fn a_rule_looks_only_where_it_is_told() {
    let document = "---\nkey: word\n---\nword\n\n`word`\n\n```\nword\n```\n\n<!-- word -->\n";
    for (place, lines) in [("prose", &[4][..]), ("inline_code", &[6]), ("code_blocks", &[9]), ("hidden", &[2, 12])] {
        let expected: Vec<String> =
            lines.iter().map(|line| format!("FAIL: Forbidden text: 'word' (doc.md:{line})")).collect();
        for wanted in [r#""phrases":["WORD"]"#, r#""patterns":["W.RD"]"#] {
            let rule = format!(r#"{{"type":"forbidden",{wanted},"in":["{place}"]}}"#);
            check(&rule, document, &expected.iter().map(String::as_str).collect::<Vec<_>>());
        }
    }
}

#[test]
fn patterns_and_phrases_can_name_markup() {
    let rule = r#"{"type":"forbidden","phrases":["**Draft**","ÉTÉ","待定"],"patterns":["^#{4,} ","\\]\\(http:"],"message":"{match}!"}"#;
    let expected = [
        "FAIL: **Draft**! (doc.md:2)",
        "FAIL: été! (doc.md:3)",
        "FAIL: 待定! (doc.md:3)",
        "FAIL: #### ! (doc.md:1)",
        "FAIL: ](http:! (doc.md:4)",
    ];
    check(rule, "#### Draft\n**Draft**\nİ été 尚待定案\n[a](http://example.invalid)\n", &expected);
}

#[test]
fn required_text_must_be_in_its_section_and_in_sight() {
    let rule = r###"{"type":"required","section":"## Risks","phrases":["rollback"],"patterns":["undo\\w+"]}"###;
    check(rule, "## Risks\n### Plan\nIt is undoable.\n", &[]);
    let missing = r"FAIL: Missing text in ## Risks: rollback or undo\w+ (doc.md:2)";
    check(rule, "rollback\n## Risks\n<!-- rollback -->\n## Next\nrollback\n", &[missing]);
}

#[test]
fn a_rule_does_not_pass_because_its_section_is_gone() {
    let missing = "FAIL: Missing section: Risks; nearest heading: # Risk (doc.md:1)";
    check(r#"{"type":"length","section":"Risks","min":5}"#, "# Risk\n", &[missing]);
    check(r#"{"type":"forbidden","section":"Risks","phrases":["x"]}"#, "# Risk\nx\n", &[missing]);
}

#[test]
fn a_series_needs_a_member_and_each_its_labels() {
    let rule = r###"{"type":"repeated","heading":"## Step","labels":["Owner:"]}"###;
    check(
        rule,
        "## Step one\n**Owner**: me\n## Step two\nThe Owner\n",
        &["FAIL: ## Step two missing Owner: (doc.md:3)"],
    );
    check(rule, "text", &["FAIL: Too few sections: ## Step (at least 1) (doc.md:1)"]);
}

#[test]
fn a_bad_rule_file_is_refused_with_the_place() {
    let files = ["", "{\n\"rules\": [,]}", "[]", "{}", r#"{"rules":[]}"#, r#"{"rule":[]}"#, r#"{"rules":[1]}"#];
    let rules = [
        r#"{"tpye":"tasks"}"#,
        r#"{"level":"warn"}"#,
        r#"{"type":"forbiden"}"#,
        r#"{"type":"forbidden"}"#,
        r#"{"type":"forbidden","phrase":["a"]}"#,
        r#"{"type":"forbidden","phrases":"a"}"#,
        r#"{"type":"forbidden","phrases":["a"," "]}"#,
        r#"{"type":"forbidden","phrases":["a"],"phrases":["b"]}"#,
        r#"{"type":"forbidden","patterns":["("]}"#,
        r#"{"type":"required","patterns":["a*"]}"#,
        r#"{"type":"required","phrases":["a"],"in":[]}"#,
        r###"{"type":"sections","headings":["##"]}"###,
        r#"{"type":"length","min":0}"#,
        r#"{"type":"length","min":-1}"#,
        r#"{"type":"repeated","heading":"Step"}"#,
        r#"{"type":"tasks","level":"warning"}"#,
        r#"{"type":"tasks","message":"{tsak}"}"#,
        r#"{"type":"code","languages":["pyton"]}"#,
    ];
    let project = Project::with(&[("doc.md", "text")]);
    let refusal = |file: String| {
        let run = project.write("r.json", file).sh("gate-md --rules r.json doc.md").exits(2).says("RESULT: FAIL");
        assert!(run.stdout.contains(&format!("{} [FATAL_TOOL]", run.stderr.trim_end())), "{run:?}");
        run.stderr
    };
    let in_file = |rule| format!(r#"{{"rules":[{{"type":"tasks"}},{rule}]}}"#);
    let refusals: String = files.map(String::from).into_iter().chain(rules.map(in_file)).map(refusal).collect();
    insta::assert_snapshot!(refusals);
}

#[test]
fn a_heading_may_have_alternatives_and_any_number() {
    let rule =
        r###"{"type":"sections","ignore_numbers":true,"headings":[["## 1. Objectives","## Goals"],"## Risks"]}"###;
    for document in ["## Objectives\n## 7) Risks", "## 2.1 Goals\n## 3 - Risks and costs"] {
        check(rule, document, &[]);
    }
    check(
        rule,
        "## 2024Goals\n## Risks",
        &["FAIL: Missing section: ## 1. Objectives or ## Goals; nearest heading: ## 2024Goals (doc.md:1)"],
    );
    let within = r###"{"type":"forbidden","phrases":["soon"],"section":["## Aims","## Goals"]}"###;
    check(within, "soon\n## Goals\nsoon", &["FAIL: Forbidden text: 'soon' (doc.md:3)"]);
}

#[test]
fn only_a_like_heading_is_called_the_nearest() {
    let rule = r###"{"type":"sections","headings":["## 1. Objectives"]}"###;
    check(rule, "## 1. Overview\n## 9. Checklist", &["FAIL: Missing section: ## 1. Objectives (doc.md:1)"]);
    let phases = r####"{"type":"sections","headings":["### Phase {n}:"],"message":"No phases"}"####;
    let found = ["FAIL: No phases; nearest heading: ## Phase 1: Cache, at another level (doc.md:2)"];
    check(phases, "### Goals (Phase 1)\n## Phase 1: Cache", &found);
}

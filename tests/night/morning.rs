//! `report`, `diff` and `status` after a night.

use super::*;

const UNRULY: &str = "<script>alert(1)</script> | *a* [b](c) @all \u{1b}[2J";

fn paid(what: &str) -> String {
    format!(
        r#"{what}; echo "{{\"type\":\"result\",\"subtype\":\"success\",\"result\":\"\",\"session_id\":\"$n\",\"total_cost_usd\":0.42}}""#
    )
}

#[test]
fn the_report_has_the_tasks_the_warnings_the_files_and_the_totals() {
    let project = shop(&plan(&["alpha", "beta", "gamma"]));
    let agent = "case $t in alpha) swap cart.py 3 5; swap test_cart.py '3)' '5)'; tick;; beta) swap cart.py 5 6;; *) work;; esac";
    night(&project, "--max-iterations 2", &paid(agent)).exits(3).says("$1.68");
    let steady = r"sed -E 's/[0-9]+-[0-9a-f]{6}/ID/; s/turns, [0-9.]+[a-z]+,/turns, TIME,/'";
    for format in ["text", "markdown"] {
        insta::assert_snapshot!(format, project.must(&format!("backpressure report --format {format} | {steady}")));
    }
    let points = json!([[0, 0, 1], [1, 0, 1], [2, 1, 1], [3, 1, 1], [4, 0, 1]]);
    assert_eq!(
        project.sh("backpressure report --json | jq -c '[.byTurn[] | [.turn, .errors, .tests]]'").json(),
        points
    );
    project.sh("backpressure status").says("$1.68").says("2 accepted, 1 parked");
    project.sh("backpressure report --format pdf").exits(2).says("text, markdown or html");
}

#[test]
fn a_long_night_fits_one_screen() {
    let titles: Vec<String> = (0..30).map(|n| format!("task-{n:02}-of-the-night")).collect();
    let project = shop(&plan(&titles.iter().map(String::as_str).collect::<Vec<_>>()));
    let agent = "if [ $((n % 5)) = 0 ]; then printf '<promise>BLOCKED</promise>\\nWhat of %s?\\n' $t; else work; echo 'y = 1  # type: ignore' >> $t.py; fi";
    runner::run(&project, "--gate true --plan PLAN.md", &format!("{VERBS}{agent}")).exits(3);
    let text = project.must("backpressure report");
    assert!(text.lines().count() <= 40 && text.lines().all(|line| line.chars().count() <= 120), "{text}");
    assert!(text.contains("24 accepted, 6 parked") && text.contains("and 18 more"), "{text}");
}

#[test]
fn a_users_text_stays_text_in_every_format() {
    let project = shop(&plan(&[UNRULY]));
    night(&project, "--commit", "touch '<b>`x.py'; tick").exits(0);
    let page = project.must("backpressure report --format html");
    assert!(page.contains("&lt;script&gt;alert") && page.contains("&lt;b&gt;") && page.contains("<svg"), "{page}");
    assert!(["<script", "<b>`", "\u{1b}", "src=", "href=", "url("].iter().all(|mark| !page.contains(mark)), "{page}");
    let markdown = project.must("backpressure report --format markdown");
    assert!(markdown.contains(r"&lt;script\>alert(1)&lt;/script\> \| \*a\* \[b\](c) \@&#8288;all"), "{markdown}");
    assert!(!project.must("backpressure report").contains('\u{1b}'));
    assert_eq!(report(&project)["tasks"][0]["title"], UNRULY);
}

#[test]
fn the_diff_is_the_accepted_work_or_one_turn() {
    let project = shop(&plan(&["alpha", "gamma", "beta"]));
    project.write("mine.txt", "not the loop's\n");
    night(
        &project,
        "",
        &but_for_beta("spoil; ask")
            .replace("else work", "else printf 'a\\0\\r\\n\\351' > $t.bin; printf '\\351\\r\\n' > $t.txt; work"),
    )
    .exits(3);
    let names =
        |flags: &str| project.must(&format!("backpressure diff {flags} | git apply --numstat | cut -f3 | xargs"));
    assert_eq!(names(""), "PLAN.md alpha.bin alpha.py alpha.txt gamma.bin gamma.py gamma.txt\n");
    assert_eq!(names("--turn 2"), "PLAN.md gamma.bin gamma.py gamma.txt\n");
    assert_eq!(names("--turn 3"), "cart.py draft.py\n");
    assert_eq!(project.must("backpressure diff | git apply -R; git status --porcelain"), "?? mine.txt\n");
    project.sh("backpressure diff --turn 9").exits(2).says("no turn 9");
}

#[test]
fn a_runner_that_died_shows() {
    let project = shop(&plan(&["alpha"]));
    night(&project, "", "kill -9 $PPID").exits(137);
    assert_eq!(status(&project)["interrupted"], true);
    project.sh("backpressure report").says("was interrupted").says("To go on: backpressure resume");
}

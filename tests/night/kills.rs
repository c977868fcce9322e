//! SIGKILL at seeded points of a night that commits and parks, and then `resume`. `KILLS=100` tries more of them.

use common::random::Random;

use super::*;

/// Every step of the runner that touches the project is a call of git, so this counts those, and kills its caller
/// before or after the chosen one.
const GIT: &str = r#"#!/bin/bash
echo >> "$OUTSIDE/gits"
count=$(wc -l < "$OUTSIDE/gits")
# Two calls at once may skip a number.
[ "$count" -ge "${KILL_BEFORE:-9999}" ] && kill -9 $PPID && exit 1
[ "$count" -ge "${KILL_AFTER:-9999}" ] || exec "$REAL_GIT" "$@"
"$REAL_GIT" "$@"; kill -9 $PPID
"#;
const AGENT: &str = r#"echo $t >> ../tasks; PATH=${PATH#*:}
case $t in
beta) spoil; rm -f notes; git add -A; git commit -qm draft; ask;;
delta) tick;;
*) echo $t > $t.txt; swap shared 9 $'9\n'$t; tick;;
esac"#;

/// Returns how many calls of git there were.
fn night_with(kill: &str) -> usize {
    let project = shop(&plan(&["alpha", "beta", "gamma", "delta", "omega"]));
    project.write("shared", "1\n2\n3\n4\n5\n6\n7\n8\n9\n").write("../bin/git", GIT);
    project.must("git add -A; git commit -q --amend --no-edit; sed -i s/1/mine/ shared; echo mine > notes");
    runner::write_agent(&project, &format!("{VERBS}{AGENT}"));
    let start = "backpressure run --gate 'grep -q 3 cart.py' --plan PLAN.md --commit --max-iterations 1 -- ../agent";
    let counted = format!("{kill} OUTSIDE=$PWD/.. REAL_GIT=$(command -v git) PATH=$PWD/../bin:$PATH {start}");
    project.sh(&counted).exits(if kill.is_empty() { 3 } else { 137 });
    let standing = project.sh("backpressure status --json");
    if standing.code != 0 || standing.json()["state"] == "running" {
        project.sh(if standing.code == 0 { "backpressure resume" } else { start }).exits(3);
    }

    let seen = format!("{kill}: {}", project.must("backpressure report; git status --porcelain"));
    assert_eq!(
        outcomes(&project),
        ["alpha accepted", "beta parked", "gamma accepted", "delta parked", "omega accepted"],
        "{seen}"
    );
    assert_eq!(subjects(&project), ["alpha", "gamma", "omega"], "{seen}");
    // `resume` grants turns anew to a task that has had its last.
    assert_eq!(project.must("grep -v delta ../tasks"), "alpha\nbeta\ngamma\nomega\n", "{seen}");
    assert_eq!(
        project.must("git status --porcelain; cat notes; head -1 shared"),
        " M shared\n?? notes\nmine\nmine\n",
        "{seen}"
    );
    assert_eq!(project.must("git show HEAD:shared | xargs"), "1 2 3 4 5 6 7 8 9 omega gamma alpha\n", "{seen}");
    let kept = report(&project)["tasks"][1]["keptAs"].as_str().unwrap().to_owned();
    assert_eq!(project.must(&format!("git show {kept}:draft.py")), "y = 2\n", "{seen}");
    project.read("../gits").lines().count()
}

#[test]
fn no_task_is_lost_or_done_twice_and_the_users_work_stays() {
    let (calls, mut random) = (night_with(""), Random::seeded(17));
    for _ in 0..std::env::var("KILLS").map_or(6, |kills| kills.parse().unwrap()) {
        // The count varies a little with what the cache of file ids may remember.
        night_with(&format!("KILL_{}={}", ["BEFORE", "AFTER"][random.below(2)], 1 + random.below(calls * 19 / 20)));
    }
}

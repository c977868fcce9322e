//! What the calls cost, and the budgets.

use super::*;

fn tokens(project: &Project) -> u64 {
    column(project, "tokens").iter().filter_map(Value::as_u64).sum()
}

#[test]
fn the_cost_budget_counts_a_carried_session_once() {
    let result = |session: &str, cost: &str| {
        format!(
            r#"{MEND_ONE}; echo '{{"type":"result","subtype":"success","result":"","session_id":"'{session}'","total_cost_usd":'{cost}'}}'"#
        )
    };
    let project = c_project();
    run(&project, &format!("{GCC} --max-cost 1"), &result("$n", "0.5")).exits(3).says("cost budget of $1.00 is spent");
    assert_status(&project, "escalated", 2);
    project.sh("backpressure resume").exits(0).says("$1.50");

    let project = c_project();
    run(&project, &format!("{GCC} --max-cost 4"), &result("same", "$n")).exits(0);
    assert_eq!(status(&project)["cost"], 3.0);

    let project = c_project();
    let aider = "echo 'Tokens: 2k sent, 90 received. Cost: $0.10 message, $0.30 session.'";
    run(&project, &format!("{GCC} --max-cost 0.25"), aider).exits(3).says("$0.30 so far");
    run(&project, &format!("{GCC} --max-cost 1"), MEND_ALL).exits(0).says("reports no cost");
}

#[test]
fn a_call_that_was_no_turn_is_paid_for() {
    let project = c_project();
    let agent = format!(
        r#"k=$(wc -l < ../calls); ((k > 3)) && {{ {MEND_ALL}; exit; }}
        echo '{{"type":"result","is_error":true,"result":"API Error: 500","session_id":"'$k'","total_cost_usd":3}}'"#
    );
    run(&project, &format!("{GCC} --base 0 --max-cost 5"), &agent)
        .exits(3)
        .says("$5.00 is spent: $6.00 so far; the agent's last call failed: API Error: 500");
    project.sh("backpressure resume").exits(0).says("done after 1 turn");
    assert_eq!(status(&project)["cost"], 9.0);
    assert_eq!(column(&project, "cost").iter().filter_map(Value::as_f64).sum::<f64>(), 9.0);
}

#[test]
fn an_agent_that_is_stopped_is_asked_first_and_its_cost_counts() {
    let agent = r#"bill() { echo '{"type":"result","subtype":"error_during_execution","total_cost_usd":2}'; exit 130; }
        trap bill INT; touch ../ready; sleep 600"#;
    let project = c_project();
    run(&project, &format!("{GCC} --turn-timeout 3 --max-cost 1"), agent)
        .exits(3)
        .says("$2.00 so far; the agent timed out");
    assert_eq!(column(&project, "turn"), [0, 1]);

    let cancel = "until [ -e ../ready ]; do sleep 0.1; done; backpressure cancel; wait";
    project.must(&format!("rm ../ready; backpressure resume --turn-timeout 1h & {cancel}"));
    assert_eq!(status(&project)["cost"], 4.0);
}

#[test]
fn the_budget_of_tokens_stops_the_loop_and_is_granted_again() {
    let project = c_project();
    let agent =
        format!(r#"{MEND_ONE}; echo '{{"type":"turn.completed","usage":{{"input_tokens":500,"output_tokens":100}}}}'"#);
    run(&project, &format!("{GCC} --max-tokens 1000"), &agent)
        .exits(3)
        .says("budget of 1000 tokens is spent: 1200 so far");
    project.sh("backpressure resume").exits(0);
    assert_eq!(tokens(&project), 1800);
    run(&c_project(), &format!("{GCC} --max-tokens 1"), MEND_ALL).exits(0).says("reports no tokens");
}

#[test]
fn a_carried_session_has_its_tokens_counted_once() {
    let project = c_project();
    let bill = r#""session_id":"s","total_cost_usd":'$n',"modelUsage":{"m":{"inputTokens":'$n'00}}"#;
    run(&project, GCC, &format!(r#"{MEND_ONE}; echo '{{"type":"result","result":"",{bill}}}'"#)).exits(0);
    assert_eq!(tokens(&project), 300);
}

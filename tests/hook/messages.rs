//! Only the agent's latest message counts for a promise.

use common::clock;

use super::*;

#[test]
fn geminis_rejected_promise_stays_rejected() {
    for says_it_is_a_retry in [true, false] {
        let project = red_loop("--promise DONE --max-retries 9");
        let retry = |all: &str| {
            let changes = json!({"stop_hook_active": says_it_is_a_retry});
            send(&project, &with(stop_payload(&project, "gemini", "c", all), changes))
        };
        reason(&stop(&project, "gemini", DONE));
        project.write("calc.py", calc(1, 2));
        assert_has(reason(&retry(DONE)), "The checks pass.");
        assert_has(reason(&retry(&format!("{DONE}\nStill at it."))), "The checks pass.");
        assert_has(notice(&retry(&format!("{DONE}\nStill at it.\n{DONE}"))), "is done");
    }
}

#[test]
fn geminis_earlier_message_of_the_same_turn_does_not_count() {
    let project = green_loop();
    reason(&stop(&project, "gemini", &format!("{DONE}\nWait, the export is still missing.")));
}

#[test]
fn geminis_same_words_count_after_a_new_prompt() {
    let project = red_loop("--promise DONE");
    reason(&stop(&project, "gemini", DONE));
    project.write("calc.py", calc(1, 2));
    let payload = with(stop_payload(&project, "gemini", "c", DONE), json!({"prompt": "Try again"}));
    assert_has(notice(&send(&project, &payload)), "is done");
}

#[test]
fn claudes_transcript_stands_in_only_for_a_message_that_is_surely_the_latest() {
    let project = green_loop();
    let said = |at: u64, block: Value| {
        let timestamp = clock::timestamp(at).replace('Z', ".250Z");
        json!({"type": "assistant", "timestamp": timestamp, "message": {"role": "assistant", "content": [block]}})
    };
    let (promise, later) = (json!({"type": "text", "text": DONE}), clock::now() + 3600);
    let fresh = said(later, promise.clone());
    let stop_after = |transcript: String| {
        project.write("../t.jsonl", transcript);
        send(&project, &with(stop_payload(&project, "claude", "c", ""), json!({"last_assistant_message": null})))
    };
    // Written before a stop, and so judged by it.
    let rejected = said(clock::now(), promise);
    reason(&stop(&project, "claude", ""));
    for transcript in [
        format!("{rejected}\n"),
        format!("{fresh}\n{}\n", json!({"type": "user", "message": {"content": "Stop hook feedback"}})),
        format!("{fresh}\n{}\n", said(later, json!({"type": "tool_use", "name": "Bash"}))),
        format!("{fresh}\n{{\"type\":\"assis"),
        format!("{}\n", with(fresh.clone(), json!({"isSidechain": true}))),
    ] {
        assert_has(reason(&stop_after(transcript)), "The checks pass.");
    }
    assert_has(notice(&stop_after(format!("{fresh}\n{}\n", json!({"type": "system"})))), "is done");
}

#[test]
fn codexs_null_message_is_no_promise() {
    let project = green_loop();
    reason(&send(&project, &with(stop_payload(&project, "codex", "c", ""), json!({"last_assistant_message": null}))));
}

#[test]
fn cursors_text_counts_only_for_its_own_conversation_and_turn() {
    let project = green_loop();
    let stop_of = |generation| with(stop_payload(&project, "cursor", "c", ""), json!({"generation_id": generation}));
    let say =
        |payload, text| send(&project, &with(payload, json!({"hook_event_name": "afterAgentResponse", "text": text})));
    say(stop_payload(&project, "cursor", "other", ""), DONE);
    reason(&send(&project, &stop_of("g")));
    say(stop_of("aborted"), DONE);
    reason(&send(&project, &stop_of("h")));
    say(stop_of("i"), DONE);
    say(stop_of("i"), "Wait, there is more.");
    reason(&send(&project, &stop_of("i")));
    say(stop_of("j"), DONE);
    assert_eq!(send_with(&project, "", format!("\u{feff}{}\r\n", stop_of("j"))), json!({}));
    assert_eq!(standing(&project), "done 4");
}

#[test]
fn an_echo_of_the_block_is_no_promise() {
    let project = green_loop();
    let block = stop(&project, "claude", "");
    reason(&stop(&project, "claude", reason(&block)));
}

#[test]
fn half_a_surrogate_pair_and_deep_or_strange_values_are_read_past() {
    let project = green_loop();
    let changes = json!({"background_tasks": 7, "stop_hook_active": "no", "session_id": null, "extra": "DEEP"});
    let payload = with(stop_payload(&project, "claude", "c", &format!("HALF {DONE}")), changes).to_string();
    let payload = payload.replace("HALF", "\\ud83d").replace("\"DEEP\"", &("[".repeat(5000) + &"]".repeat(5000)));
    assert_has(notice(&send_with(&project, "", payload)), "is done");
}

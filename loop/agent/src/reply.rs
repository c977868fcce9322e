//! Reads an agent's final text, cost and failure from its output. Agents are told apart by the shape of what they
//! print. Prompts and tool results also pass through an event stream, so nothing but the last message is the text.

use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    /// What the agent's own program reported as its failure.
    pub failure: Option<String>,
    /// In dollars, for the whole of `session` so far.
    pub cost: Option<f64>,
    pub session: Option<String>,
    pub tokens: Option<u64>,
    /// When a usage limit that refused it lifts, in seconds since 1970.
    pub resets_at: Option<u64>,
    /// Whether it came as JSON, where a failure is never mixed with the text.
    pub is_structured: bool,
}

pub fn read(stdout: &str, stderr: &str) -> Reply {
    let mut reply = Reply::default();
    json_values(stdout).iter().for_each(|event| read_event(event, &mut reply));
    if !reply.is_structured {
        // gemini prints the JSON of a fatal error on stderr.
        let fatal = json_values(&stderr.replace("[ERROR] {", "{")).into_iter().rfind(is_gemini_result);
        return match fatal.filter(|_| stdout.trim().is_empty()) {
            Some(fatal) => {
                Reply { failure: Some(error_text(&fatal["error"])), is_structured: true, ..Reply::default() }
            }
            None => plain(stdout),
        };
    }
    if reply.failure.is_some() {
        reply.text.clear();
    }
    reply
}

fn read_event(event: &Value, reply: &mut Reply) {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    match event["type"].as_str().unwrap_or_default() {
        // claude
        "result" if ["subtype", "is_error", "result"].iter().any(|key| event.get(key).is_some()) => {
            let errors = event["errors"].as_array().into_iter().flatten().map(error_text);
            let words: Vec<String> = [text(&event["result"])].into_iter().chain(errors).collect();
            let status = event["api_error_status"].as_u64().map(|status| format!(" (API Error: {status})"));
            let failed = event["is_error"] == true || text(&event["subtype"]).starts_with("error");
            reply.failure = failed.then(|| words.join(" ").trim().to_owned() + &status.unwrap_or_default());
            reply.text = text(&event["result"]);
            reply.cost = event["total_cost_usd"].as_f64().filter(|cost| *cost >= 0.0);
            reply.session = event["session_id"].as_str().map(str::to_owned);
            reply.tokens = tokens(&event["usage"]);
        }
        "rate_limit_event" => {
            let limit = &event["rate_limit_info"];
            reply.resets_at = limit["resetsAt"].as_u64().filter(|_| limit["status"] == "rejected");
        }
        "system" if event["session_id"].is_string() => {}
        "assistant" | "user" if event["message"].is_object() => {}
        // codex
        "item.completed" if event["item"]["type"] == "agent_message" => reply.text = text(&event["item"]["text"]),
        "turn.completed" => (reply.tokens, reply.failure) = (tokens(&event["usage"]), None),
        "turn.failed" => reply.failure = Some(error_text(&event["error"])),
        "error" if reply.is_structured && event["severity"] != "warning" => reply.failure = Some(error_text(event)),
        "thread.started" | "item.completed" => {}
        // gemini, whose last message is the chunks since it last used a tool
        "message" if event["role"] == "assistant" => reply.text += &text(&event["content"]),
        "message" if event["role"] == "user" => reply.text.clear(),
        "tool_use" | "tool_result" if reply.is_structured => reply.text.clear(),
        "init" if event["session_id"].is_string() => {}
        "result" if event["status"].is_string() => {
            let earlier = reply.failure.take();
            let own = event.get("error").map(error_text);
            reply.failure = (event["status"] != "success").then(|| own.or(earlier).unwrap_or_default());
            reply.tokens = tokens(&event["stats"]);
        }
        "" if is_gemini_result(event) => {
            reply.text = text(&event["response"]);
            reply.failure = event["error"].is_object().then(|| error_text(&event["error"]));
        }
        _ => return,
    }
    reply.is_structured = true;
}

fn is_gemini_result(value: &Value) -> bool {
    let has = |key| value.get(key).is_some();
    (value["response"].is_string() && (has("stats") || has("session_id"))) || value["error"]["message"].is_string()
}

fn error_text(error: &Value) -> String {
    let message = error.as_str().or(error["message"].as_str()).unwrap_or_default();
    match error["code"].as_u64() {
        Some(code @ 400..600) => format!("{message} (API Error: {code})"),
        _ => message.to_owned(),
    }
}

fn tokens(usage: &Value) -> Option<u64> {
    Some(usage["input_tokens"].as_u64()?.saturating_add(usage["output_tokens"].as_u64()?))
}

/// One value a line, or one indented value that ends the output. A list of events gives its items.
fn json_values(output: &str) -> Vec<Value> {
    let indented_start = ["\n{\n", "\n[\n"].iter().filter_map(|start| output.rfind(start)).max().unwrap_or(0);
    let lines = output.lines().filter(|line| line.starts_with(['{', '[']));
    let values = match serde_json::from_str(&output[indented_start..]) {
        Ok(whole) => vec![whole],
        Err(_) => lines.filter_map(|line| serde_json::from_str(line).ok()).collect(),
    };
    values.into_iter().flat_map(|value| if let Value::Array(events) = value { events } else { vec![value] }).collect()
}

/// Plain text, after which aider prints `Tokens: 2k sent, 90 received. Cost: $0.01 message, $0.03 session.`
fn plain(stdout: &str) -> Reply {
    let is_usage = |line: &&str| line.starts_with("Tokens: ") && line.contains(" sent");
    let lines: Vec<&str> = stdout.lines().collect();
    let Some(usage) = lines.iter().rposition(is_usage) else {
        return Reply { text: stdout.to_owned(), ..Reply::default() };
    };
    let footer = lines[usage..].iter().take(2).copied().collect::<Vec<_>>().join(" ");
    let cost = footer.split_once(" session").and_then(|(before, _)| before.rsplit('$').next()?.trim().parse().ok());
    let start = lines[..usage].iter().rposition(is_usage).map_or(0, |earlier| earlier + 1);
    let cost = cost.filter(|cost: &f64| cost.is_finite() && *cost >= 0.0);
    Reply { text: lines[start..usage].join("\n"), cost, ..Reply::default() }
}

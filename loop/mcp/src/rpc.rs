//! JSON-RPC 2.0: what a line says, and how a reply is worded. Nothing here knows about MCP.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;

const MAX_BATCH: usize = 100;

/// A string or a number, kept as it was written: a number may be too large for any type of ours.
#[derive(Clone, Debug, Serialize)]
pub struct Id(Box<RawValue>);

pub enum Line {
    One(Message),
    Batch(Vec<Message>),
}

pub enum Message {
    Request {
        id: Id,
        method: String,
        params: Params,
    },
    Notification {
        method: String,
        params: Params,
    },
    Invalid(Reply),
    /// We ask nothing, so an answer means nothing.
    Response,
}

/// Unread, so that the ids in them stay exact.
pub struct Params(Option<Box<RawValue>>);

#[derive(Serialize)]
pub struct Reply {
    jsonrpc: &'static str,
    /// JSON-RPC has null for an id that could not be read, which MCP's schema refuses.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Id>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Result(Value),
    Error(Fault),
}

#[derive(Debug, Serialize)]
pub struct Fault {
    pub code: i32,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Box<Value>>,
}

#[derive(Serialize)]
pub struct Notification<P> {
    jsonrpc: &'static str,
    method: &'static str,
    params: P,
}

pub fn parse(line: &str) -> Line {
    let whole: &RawValue = match serde_json::from_str(line) {
        Ok(whole) => whole,
        Err(error) => return Line::One(invalid(None, PARSE_ERROR, &format!("the line is not JSON: {error}"))),
    };
    match serde_json::from_str::<Vec<&RawValue>>(whole.get()) {
        Ok(members) if (1..=MAX_BATCH).contains(&members.len()) => {
            Line::Batch(members.into_iter().map(message).collect())
        }
        Ok(_) => Line::One(invalid(None, INVALID_REQUEST, &format!("a batch holds 1 to {MAX_BATCH} messages"))),
        Err(_) => Line::One(message(whole)),
    }
}

impl Id {
    pub fn new(raw: &RawValue) -> Option<Id> {
        raw.get().starts_with(|c: char| c == '"' || c == '-' || c.is_ascii_digit()).then(|| Id(raw.to_owned()))
    }
}

/// One string can be escaped in several ways.
impl PartialEq for Id {
    fn eq(&self, other: &Id) -> bool {
        let text = |id: &Id| serde_json::from_str::<String>(id.0.get()).ok();
        self.0.get() == other.0.get() || text(self).is_some_and(|mine| Some(mine) == text(other))
    }
}

impl Params {
    /// As an object, which is empty if there are none.
    pub fn read(&self) -> Result<Value, Fault> {
        match self.0.as_deref().map(|raw| serde_json::from_str(raw.get())) {
            None | Some(Ok(Value::Null)) => Ok(serde_json::json!({})),
            Some(Ok(object @ Value::Object(_))) => Ok(object),
            Some(Ok(_)) => Err(Fault::new(INVALID_PARAMS, "params must be an object")),
            Some(Err(error)) => Err(Fault::new(INVALID_PARAMS, format!("params cannot be read: {error}"))),
        }
    }

    /// The id or token that these keys lead to.
    pub fn id_at(&self, keys: &[&str]) -> Option<Id> {
        Id::new(keys.iter().try_fold(self.0.as_deref()?, |object, key| fields(object)?.remove(*key))?)
    }
}

impl Reply {
    pub fn new(id: Option<Id>, outcome: Result<Value, Fault>) -> Reply {
        Reply { jsonrpc: "2.0", id, outcome: outcome.map_or_else(Outcome::Error, Outcome::Result) }
    }
}

impl Fault {
    pub fn new(code: i32, message: impl Into<String>) -> Fault {
        Fault { code, message: message.into(), data: None }
    }
}

impl<P> Notification<P> {
    pub fn new(method: &'static str, params: P) -> Notification<P> {
        Notification { jsonrpc: "2.0", method, params }
    }
}

fn message(raw: &RawValue) -> Message {
    let Some(fields) = fields(raw) else { return invalid(None, INVALID_REQUEST, "a message must be an object") };
    let has = |key: &str| fields.contains_key(key);
    if !has("method") && (has("result") || has("error")) {
        return Message::Response;
    }
    let text = |key: &str| serde_json::from_str::<String>(fields.get(key)?.get()).ok();
    let id = fields.get("id").and_then(|raw| Id::new(raw));
    let params = Params(fields.get("params").map(|&raw| raw.to_owned()));
    match (id, text("method")) {
        (None, _) if has("id") => invalid(None, INVALID_REQUEST, "id must be a string or a number"),
        (id, _) if text("jsonrpc").as_deref() != Some("2.0") => invalid(id, INVALID_REQUEST, "jsonrpc must be \"2.0\""),
        (id, None) => invalid(id, INVALID_REQUEST, "method must be a string"),
        (Some(id), Some(method)) => Message::Request { id, method, params },
        (None, Some(method)) => Message::Notification { method, params },
    }
}

fn fields(object: &RawValue) -> Option<HashMap<String, &RawValue>> {
    serde_json::from_str(object.get()).ok()
}

pub fn invalid(id: Option<Id>, code: i32, problem: &str) -> Message {
    Message::Invalid(Reply::new(id, Err(Fault::new(code, problem))))
}

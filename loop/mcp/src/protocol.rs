//! MCP's methods, in both eras: the revisions that begin with a handshake, and the stateless one.

use common::cli::VERSION;
use common::text;
use serde_json::{Value, json};

use crate::project::Project;
use crate::rpc::{Fault, INVALID_PARAMS, METHOD_NOT_FOUND};
use crate::tools::{self, Tool};

/// The newest first.
const HANDSHAKE_REVISIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const STATELESS_REVISION: &str = "2026-07-28";
const REVISION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
const SERVER_KEY: &str = "io.modelcontextprotocol/serverInfo";
const UNSUPPORTED_REVISION: i32 = -32022;
const NAME_SHOWN: usize = 200;

const INSTRUCTIONS: &str = "These tools say whether work is done. Call iteration_status first: if a loop is running, \
    use its id, and else call iteration_start. After each attempt call iteration_validate. On CONTINUE, call \
    iteration_next and mend what its brief lists. On COMPLETE, call iteration_complete. On BLOCKED or ESCALATE, stop \
    and tell the user. The other tools check one thing, and keep no state.";

/// What a connection remembers.
#[derive(Default)]
pub struct Connection {
    has_shaken_hands: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Era {
    Handshake,
    Stateless,
}

pub enum Answer {
    Now(Value),
    Call { tool: &'static Tool, arguments: Value, era: Era },
}

impl Connection {
    pub fn answer(&mut self, method: &str, mut params: Value, project: &Project) -> Result<Answer, Fault> {
        if method == "initialize" {
            return self.shake_hands(&params).map(Answer::Now);
        }
        let era = self.era_of(method, &params["_meta"])?;
        let mut result = match (method, era) {
            ("ping", Era::Handshake) => json!({}),
            ("server/discover", Era::Stateless) => json!({
                "supportedVersions": [STATELESS_REVISION], "capabilities": {"tools": {}}, "instructions": INSTRUCTIONS,
            }),
            ("tools/list", _) if !params["cursor"].is_null() => {
                return Err(Fault::new(INVALID_PARAMS, "there is no such cursor: the tools come in one page"));
            }
            ("tools/list", _) => json!({"tools": tools::ALL.map(|tool| tool.listing(project))}),
            ("tools/call", _) => return call(params["arguments"].take(), &params["name"], era),
            _ => return Err(Fault::new(METHOD_NOT_FOUND, format!("unknown method {}", text::cut(method, NAME_SHOWN)))),
        };
        if era == Era::Stateless {
            (result["ttlMs"], result["cacheScope"]) = (json!(0), json!("private"));
        }
        Ok(Answer::Now(era.finish(result)))
    }

    fn shake_hands(&mut self, params: &Value) -> Result<Value, Fault> {
        let theirs = params["protocolVersion"].as_str();
        let theirs = theirs.ok_or_else(|| Fault::new(INVALID_PARAMS, "initialize needs a protocolVersion"))?;
        self.has_shaken_hands = true;
        Ok(json!({
            "protocolVersion": if HANDSHAKE_REVISIONS.contains(&theirs) { theirs } else { HANDSHAKE_REVISIONS[0] },
            "capabilities": {"tools": {}},
            "serverInfo": identity(),
            "instructions": INSTRUCTIONS,
        }))
    }

    fn era_of(&self, method: &str, meta: &Value) -> Result<Era, Fault> {
        let lacks = |key: &str| {
            Fault::new(INVALID_PARAMS, format!("params._meta needs {key}, unless the client begins with initialize"))
        };
        match meta[REVISION_KEY].as_str() {
            Some(STATELESS_REVISION) if meta[CAPABILITIES_KEY].is_object() => Ok(Era::Stateless),
            Some(STATELESS_REVISION) => Err(lacks(CAPABILITIES_KEY)),
            Some(known) if self.has_shaken_hands && HANDSHAKE_REVISIONS.contains(&known) => Ok(Era::Handshake),
            Some(other) => {
                let data = json!({"supported": [STATELESS_REVISION], "requested": text::cut(other, NAME_SHOWN)});
                Err(Fault {
                    data: Some(data.into()),
                    ..Fault::new(UNSUPPORTED_REVISION, "Unsupported protocol version")
                })
            }
            None if self.has_shaken_hands || method == "ping" => Ok(Era::Handshake),
            None => Err(lacks(REVISION_KEY)),
        }
    }
}

impl Era {
    /// The result, with what this era asks of every result.
    pub fn finish(self, mut result: Value) -> Value {
        if self == Era::Stateless {
            (result["resultType"], result["_meta"]) = (json!("complete"), json!({SERVER_KEY: identity()}));
        }
        result
    }
}

fn call(arguments: Value, name: &Value, era: Era) -> Result<Answer, Fault> {
    let name = name.as_str().ok_or_else(|| Fault::new(INVALID_PARAMS, "tools/call needs the tool's name"))?;
    let tool = tools::ALL.into_iter().find(|tool| tool.name == name).ok_or_else(|| {
        let nearest = text::nearest(name, tools::ALL.map(|tool| tool.name)).unwrap_or_default();
        Fault::new(INVALID_PARAMS, format!("unknown tool {}; did you mean {nearest}?", text::cut(name, NAME_SHOWN)))
    })?;
    if !arguments.is_object() && !arguments.is_null() {
        return Err(Fault::new(INVALID_PARAMS, "arguments must be an object"));
    }
    Ok(Answer::Call { tool, arguments, era })
}

fn identity() -> Value {
    json!({"name": "backpressure", "version": VERSION})
}

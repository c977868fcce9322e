//! The agents that can host the hook, and the words in which each takes a reply.

use common::text;
use serde_json::{Value, json};

pub const PROGRAM: &str = "backpressure";
/// Claude Code moves a string of more than 10,000 characters to a file, and Codex one of about 2,500 tokens.
pub const LONGEST_TEXT: usize = 7500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Claude,
    Codex,
    Gemini,
    Cursor,
}

/// The default lets the agent go on as it meant to, and says nothing.
#[derive(Debug, Default)]
pub struct Reply {
    /// Keeps the agent from stopping, and tells it why.
    pub block: Option<String>,
    /// For the agent, beside a tool's result.
    pub context: Option<String>,
    /// For the user.
    pub notice: Option<String>,
}

impl Reply {
    pub fn notice(notice: String) -> Reply {
        Reply { notice: Some(notice), ..Reply::default() }
    }
}

impl Host {
    pub const ALL: [Host; 4] = [Host::Claude, Host::Codex, Host::Gemini, Host::Cursor];

    pub fn name(self) -> &'static str {
        match self {
            Host::Claude => "claude",
            Host::Codex => "codex",
            Host::Gemini => "gemini",
            Host::Cursor => "cursor",
        }
    }

    /// The variable in which it names the project's folder. Another host's may be inherited, and mean another project.
    pub fn project_variable(self) -> Option<&'static str> {
        match self {
            Host::Claude => Some("CLAUDE_PROJECT_DIR"),
            Host::Codex => None,
            Host::Gemini => Some("GEMINI_PROJECT_DIR"),
            Host::Cursor => Some("CURSOR_PROJECT_DIR"),
        }
    }

    pub fn tool_event(self) -> &'static str {
        match self {
            Host::Claude | Host::Codex => "PostToolUse",
            Host::Gemini => "AfterTool",
            Host::Cursor => "postToolUse",
        }
    }

    /// Only keys that the host knows: Codex fails a hook for any other.
    pub fn wording(self, reply: &Reply) -> Value {
        let fitted = |text: &str| Value::from(text::cut(&text::printable(text), LONGEST_TEXT));
        let mut json = json!({});
        if let Some(reason) = reply.block.as_deref().map(fitted) {
            json = match self {
                Host::Cursor => json!({ "followup_message": reason }),
                _ => json!({ "decision": "block", "reason": reason }),
            };
        } else if let Some(context) = reply.context.as_deref().map(fitted) {
            json = match self {
                Host::Cursor => json!({ "additional_context": context }),
                _ => {
                    json!({ "hookSpecificOutput": { "hookEventName": self.tool_event(), "additionalContext": context } })
                }
            };
        }
        // Cursor has no key for this. It logs a hook's stderr, where the notice also goes.
        if let Some(notice) = reply.notice.as_ref().filter(|_| self != Host::Cursor) {
            json["systemMessage"] = fitted(&format!("{PROGRAM}: {notice}"));
        }
        json
    }
}

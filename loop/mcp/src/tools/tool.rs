//! How a tool is listed, and how what it finds becomes a result.

use common::child::Cancel;
use common::text;
use serde_json::{Value, json};

use super::arguments::Arguments;
use crate::budget;
use crate::project::Project;

pub const INTERRUPTED: &str = "the call was interrupted, so there is no verdict";

pub struct Tool {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    pub input: fn() -> Value,
    pub output: fn() -> Value,
    pub run: fn(&Arguments, &Context) -> Result<Outcome, String>,
}

/// What a call works with.
pub struct Context<'a> {
    pub project: &'a Project,
    pub cancel: Cancel,
    /// Tells the client what the call has come to.
    pub report: &'a (dyn Fn(&str) + Sync),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Reads,
    /// It adds objects to git's store, and runs the caller's command if the server allows those.
    Snapshots,
    /// It adds to the loop's journal.
    Records,
    /// It does that, and runs the rules' commands, which may do anything.
    RunsRules,
}

pub struct Outcome {
    /// An object, as the tool's output schema describes.
    pub content: Value,
    /// A checker did not run. A check that ran and failed is the tool's success.
    pub is_blind: bool,
}

impl Tool {
    pub fn listing(&self, project: &Project) -> Value {
        let runs_commands =
            self.effect == Effect::RunsRules || (self.effect == Effect::Snapshots && project.allows_commands);
        json!({
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": (self.input)(),
            "outputSchema": (self.output)(),
            "annotations": {
                "readOnlyHint": self.effect == Effect::Reads,
                "destructiveHint": runs_commands,
                "idempotentHint": !runs_commands && !self.is_step(),
                "openWorldHint": runs_commands,
            },
        })
    }

    /// Whether it takes the loop's lock.
    pub fn is_step(&self) -> bool {
        matches!(self.effect, Effect::Records | Effect::RunsRules)
    }

    /// The result of `tools/call`.
    pub fn call(&self, arguments: Value, context: &Context, budget: usize) -> Value {
        let found = match context.cancel.is_cancelled() {
            true => Err(INTERRUPTED.to_owned()),
            false => Arguments::check(arguments, &(self.input)()).and_then(|given| (self.run)(&given, context)),
        };
        let as_text = |text: &str| json!([{"type": "text", "text": text}]);
        match found {
            Ok(Outcome { content, is_blind }) => {
                let content = budget::fit(content, budget);
                json!({"content": as_text(&content.to_string()), "structuredContent": content, "isError": is_blind})
            }
            // Spelling out a control character makes it longer, so the cut comes last.
            Err(problem) => {
                json!({"content": as_text(&text::cut(&text::printable(&problem), budget::LEAST)), "isError": true})
            }
        }
    }
}

impl From<Value> for Outcome {
    fn from(content: Value) -> Outcome {
        Outcome { content, is_blind: false }
    }
}

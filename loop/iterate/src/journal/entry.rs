//! What the journal records. This is a stored format: a later release may add entries and keys with defaults, and
//! must go on reading these.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use common::Record;
use delta::{Attempt, Report};
use gate_git::Allowance;
use rebank_core::TestCount;
use serde::{Deserialize, Serialize};

use super::night::Step;
use crate::config::{Agents, Proof, Runner, Settings};
use crate::promise::Declared;
use crate::rules::Known;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Entry {
    Started(Box<Start>),
    /// Recorded before its validation, so that a kill between the two loses neither its cost nor its promise.
    Turn(Turn),
    /// A call of the agent that was no turn: it failed and changed nothing, or we were told to stop.
    Called(Turn),
    /// The validation that follows found these to be the rules' output or our own.
    NotWork {
        files: BTreeSet<String>,
    },
    /// For each rule of the phase, its baseline from the validation that follows on.
    Baselined {
        rules: Vec<Option<Known>>,
    },
    /// How the old errors stand in the validation that follows.
    Weighed(Backlog),
    Validated(Box<Validation>),
    Advanced {
        context: Option<serde_json::Value>,
    },
    Waited {
        seconds: f64,
        why: String,
    },
    /// The phase is done, and with the last one the loop.
    Completed {
        promise: Option<String>,
        work_product: Option<String>,
    },
    /// For a reason that no validation gave.
    Escalated {
        reason: String,
    },
    Resumed {
        allow: Vec<Allowance>,
        more_iterations: Option<u32>,
        runner: Runner,
        #[serde(default)]
        proof: Option<Proof>,
        #[serde(default)]
        agents: Option<Agents>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        on_done: Option<String>,
    },
    Night(Step),
    /// A human's word for the next turn.
    Said {
        text: String,
    },
    /// A human's answer to the questions that are open.
    Answered {
        text: String,
    },
    /// A human asked for a stop.
    Paused,
    Cancelled {
        reason: String,
    },
    Restored {
        checkpoint: String,
        saved_as: String,
    },
    /// Something that a driver must remember between its calls. The last value of a key stands.
    Noted {
        key: String,
        value: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    pub id: String,
    pub task_id: Option<String>,
    pub driver: Driver,
    /// The project's folder within its repository. `None` outside git.
    pub in_repository: Option<PathBuf>,
    /// How the repository's branches and other worktrees stood.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elsewhere: Option<BTreeMap<String, String>>,
    pub settings: Settings,
}

/// Who gives the agent its turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Driver {
    Runner,
    /// A script, a hook or an MCP client.
    Steps,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    pub seconds: f64,
    /// In dollars, for this turn alone.
    pub cost: Option<f64>,
    /// The agent's session, and its cost so far.
    pub session: Option<(String, f64)>,
    /// Its tokens so far, if it counts those from its beginning too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session_tokens: Option<u64>,
    pub tokens: Option<u64>,
    /// How it ended, if not well.
    pub mishap: Option<String>,
    pub declared: Declared,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Validation {
    pub occasion: Occasion,
    /// The tree that the last run of the rules was given, and the one that it left. The loop's first validation has
    /// the tree as it was before any rule ran.
    pub tree: String,
    pub tree_after: String,
    /// The last name of the private ref that keeps the tree.
    pub checkpoint: String,
    /// The files changed since the last validation, as a short phrase.
    pub changed: Option<String>,
    pub results: Vec<RuleResult>,
    pub attempt: Attempt,
    /// The errors that are tolerated, for each rule. Only the loop's first validation has it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tolerated: Vec<Vec<Record>>,
    /// Tests found to both fail and pass on one tree.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flaky: Vec<String>,
    /// The trees on which a test failed that has been tampered with since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspect_trees: Vec<String>,
    pub declared: Declared,
    pub report: Report,
    /// The retries granted since the last progress.
    pub retries: u32,
    pub verdict: Verdict,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Backlog {
    pub left: usize,
    pub mended: usize,
    /// Whether more are left than the target allows, so that they count as errors.
    pub is_owed: bool,
    /// How many of the validation's records, at their end, are such errors.
    pub owed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Occasion {
    /// A phase begins. It is never done then.
    Opening,
    /// The agent has worked.
    Turn,
    /// A look that costs the agent no retry: on `resume` and `complete`.
    Recheck,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RuleResult {
    pub rule_name: String,
    pub passed: bool,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tests: Option<TestCount>,
    /// Some of its errors may be hidden.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    /// It did not run, because an earlier rule found a new syntax error.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub put_off: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Continue {
        /// The back-off, in seconds.
        wait: f64,
    },
    Complete,
    Escalate {
        reason: String,
    },
}

impl Validation {
    pub fn records(&self) -> &[Record] {
        self.attempt.records()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Record> {
        self.records().iter().filter(|record| record.is_error())
    }

    /// Every rule passed, and nothing was tampered with.
    pub fn passed(&self) -> bool {
        self.report.errors == 0 && self.results.iter().all(|result| result.passed)
    }
}

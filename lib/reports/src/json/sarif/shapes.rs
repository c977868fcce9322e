//! The objects of a SARIF log, as far as a record needs them.

use std::collections::HashMap;

use serde::Deserialize;

/// A result, or a notification of the tool's own trouble.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Finding {
    pub rule_id: Option<String>,
    pub rule_index: Option<i64>,
    pub rule: Option<Box<Reference>>,
    pub kind: Option<String>,
    pub level: Option<String>,
    pub message: Option<Message>,
    pub locations: Option<Vec<Location>>,
    pub suppressions: Option<Vec<Suppression>>,
    /// Version 1's suppressions.
    pub suppression_states: Option<Vec<String>>,
    pub baseline_state: Option<String>,
}

#[derive(Deserialize)]
pub struct Reference {
    pub id: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Message {
    Object {
        #[serde(default)]
        text: Option<String>,
        id: Option<String>,
        #[serde(default)]
        arguments: Vec<String>,
    },
    /// In version 1, which .NET's compilers still write.
    Text(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Location {
    #[serde(alias = "resultFile")]
    pub physical_location: Option<PhysicalLocation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PhysicalLocation {
    pub artifact_location: Option<ArtifactLocation>,
    /// In version 1.
    pub uri: Option<String>,
    pub region: Option<Region>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ArtifactLocation {
    pub uri: Option<String>,
    pub uri_base_id: Option<String>,
    pub index: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    pub start_line: Option<i64>,
    pub start_column: Option<i64>,
}

#[derive(Deserialize)]
pub struct Suppression {
    pub status: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rule {
    pub id: String,
    pub default_configuration: Option<Configuration>,
    pub message_strings: Option<Templates>,
}

pub type Templates = HashMap<String, Template>;

#[derive(Deserialize)]
pub struct Template {
    pub text: String,
}

#[derive(Deserialize)]
pub struct Configuration {
    pub level: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Invocation {
    pub execution_successful: Option<bool>,
    pub tool_execution_notifications: Option<Vec<Finding>>,
    pub tool_configuration_notifications: Option<Vec<Finding>>,
}

impl Finding {
    /// Whether it is a problem that is there now, and that nobody has waived.
    pub fn is_live(&self) -> bool {
        let is_waived = |suppression: &Suppression| matches!(suppression.status.as_deref(), None | Some("accepted"));
        let is_suppressed = self.suppressions.iter().flatten().any(is_waived)
            || self.suppression_states.iter().flatten().next().is_some();
        let is_problem = !matches!(self.kind.as_deref(), Some("pass" | "notApplicable" | "informational"));
        is_problem && !is_suppressed && self.baseline_state.as_deref() != Some("absent")
    }

    pub fn rule_id(&self) -> Option<&str> {
        self.rule_id.as_deref().or_else(|| self.rule.as_ref()?.id.as_deref())
    }

    pub fn location(&self) -> Option<&PhysicalLocation> {
        self.locations.as_ref()?.first()?.physical_location.as_ref()
    }
}

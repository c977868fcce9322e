//! SARIF. A run's keys come in any order, so a result that needs its rule, its file or its base waits for them.
//!
//! ```json
//! {"runs":[{"results":[{"ruleId":"F401","level":"error","message":{"text":"…"},"locations":[{"physicalLocation":
//!   {"artifactLocation":{"uri":"a.py"},"region":{"startLine":1,"startColumn":8}}}]}],"tool":{"driver":{"rules":[]}}}]}
//! ```

mod run;
mod shapes;

use common::{Record, Severity, code};

use super::format::{Format, Parts, parse};
use crate::item::{Item, Sink};
use crate::syntax::Held;
use run::{Judged, Run};
use shapes::{ArtifactLocation, Finding, Invocation};

const RESULT: &str = "runs[].results[]";
const INVOCATION: &str = "runs[].invocations[]";
const ARTIFACT: &str = "runs[].artifacts[].location";
const BASES: &str = "runs[].originalUriBaseIds";
const TEMPLATES: &str = "runs[].tool.driver.globalMessageStrings";
const RULES: [&str; 2] = ["runs[].tool.driver.rules[]", "runs[].tool.extensions[].rules[]"];

pub const FORMAT: Format = Format {
    name: "SARIF",
    signs: &[
        &["$schema=sarif"],
        &["version=2.1.0", "runs"],
        &["runs[].tool.driver"],
        &["runs[].results[].ruleId"],
        &["runs[].results[].message.text"],
        &["runs[].artifacts[].location.uri"],
    ],
    parts: &[RESULT, INVOCATION, ARTIFACT, BASES, TEMPLATES, RULES[0], RULES[1]],
    start: || Box::<Sarif>::default(),
};

#[derive(Default)]
struct Sarif {
    run: Run,
    held: Held<Finding>,
    invocations: Held<Invocation>,
}

impl Parts for Sarif {
    fn read(&mut self, path: &str, json: &str, sink: Sink) -> Result<(), String> {
        match path {
            RESULT => return self.read_result(parse(json)?, sink),
            _ if json == "null" => {}
            INVOCATION => self.invocations.push(parse(json)?, json.len())?,
            ARTIFACT => self.run.artifacts.push(parse::<ArtifactLocation>(json)?, json.len())?,
            BASES => self.run.bases = parse(json)?,
            TEMPLATES => self.run.templates = parse(json)?,
            _ => self.run.add_rule(parse(json)?, json.len())?,
        }
        Ok(())
    }

    fn close(&mut self, path: &str, sink: Sink) {
        if path == "runs[]" {
            let Sarif { run, mut held, mut invocations } = std::mem::take(self);
            held.take().iter().for_each(|result| sink(Item::Finding(run.judge(result).record)));
            invocations.take().into_iter().for_each(|invocation| report_trouble(invocation, &run, sink));
        }
    }
}

impl Sarif {
    fn read_result(&mut self, mut result: Finding, sink: Sink) -> Result<(), String> {
        if !result.is_live() {
            return Ok(());
        }
        let Judged { record, is_incomplete } = self.run.judge(&result);
        if !is_incomplete {
            sink(Item::Finding(record));
            return Ok(());
        }
        if let Some(locations) = &mut result.locations {
            locations.truncate(1);
            locations.shrink_to_fit();
        }
        let texts = record.message.len() + record.file.map_or(0, |file| file.len());
        self.held.push(result, size_of::<shapes::Location>() + texts)
    }
}

/// What the tool could not analyse, it has not cleared.
fn report_trouble(invocation: Invocation, run: &Run, sink: Sink) {
    let notifications = [invocation.tool_configuration_notifications, invocation.tool_execution_notifications];
    let records = notifications.iter().flatten().flatten().map(|notification| run.judge(notification).record);
    for record in records.filter(Record::is_error) {
        // Trouble on a certain line is the source's.
        let severity = if record.line.is_some() { Severity::FatalSyntax } else { Severity::FatalTool };
        let code = record.line.is_none().then(|| code::TOOL_ERROR.to_owned());
        sink(Item::Finding(Record { severity, code, ..record }));
    }
    if invocation.execution_successful == Some(false) {
        sink(Item::Failed(Record::tool_error("the SARIF report says that its tool did not succeed")));
    }
}

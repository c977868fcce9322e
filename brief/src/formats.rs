//! The formats that editors and CI services read. Each holds every record, whatever the budget.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use common::cli::VERSION;
use common::output::fitted;
use common::{Record, Severity, hash, paths};
use serde_json::{Value, json};

use crate::inert;
use crate::sources::Sources;

/// Takes the records and the project's root.
pub(crate) type Writer = fn(&[Record], &Path) -> String;

pub(crate) const WRITERS: [(&str, Writer); 5] =
    [("gnu", gnu), ("github", github), ("sarif", sarif), ("rdjsonl", rdjsonl), ("gitlab", gitlab)];

const SOURCE: &str = "backpressure";
/// SARIF and GitLab drop a finding with no place, so such a one lies at the project itself.
const WHOLE_PROJECT: &str = ".";

fn gnu(records: &[Record], _: &Path) -> String {
    let line = |record: &Record| {
        let place = file(record).and(record.place()).unwrap_or_else(|| SOURCE.to_owned());
        let code = code(record).map_or(String::new(), |code| format!(" [{code}]"));
        let line = inert::line(&format!("{place}: {}: {}{code}", level(record), record.message));
        format!("{}{line}", if line.trim_start().starts_with("::") { "./" } else { "" })
    };
    records.iter().map(|record| fitted(record, line) + "\n").collect()
}

fn github(records: &[Record], root: &Path) -> String {
    let records = for_service(records, root);
    let data = |words: &str| {
        let escaped = words.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        common::inert::inline(&escaped).into_owned()
    };
    let annotation = |record: &Record| {
        let (line, column) = position(record);
        let properties = [
            ("file", file(record).map(str::to_owned)),
            ("line", line.map(|line| line.to_string())),
            ("col", column.map(|column| column.to_string())),
            ("title", code(record).map(str::to_owned)),
        ];
        let property = |(name, value): (&str, Option<String>)| {
            Some(format!("{name}={}", data(&value?).replace(':', "%3A").replace(',', "%2C")))
        };
        let properties: Vec<String> = properties.into_iter().filter_map(property).collect();
        let command = format!("{} {}", level(record), properties.join(","));
        format!("::{}::{}", command.trim_end(), data(message(record)))
    };
    // GitHub shows only the first ten errors of a step.
    let mut records: Vec<&Record> = records.iter().collect();
    records.sort_by_key(|record| record.severity);
    records.into_iter().map(|record| fitted(record, annotation) + "\n").collect()
}

fn sarif(records: &[Record], root: &Path) -> String {
    let records = for_service(records, root);
    let result = |record: &Record| {
        let (line, column) = position(record);
        let region = without_nulls(json!({"startLine": line.unwrap_or(1), "startColumn": column}));
        let artifact = json!({"uri": uri(file(record).unwrap_or(WHOLE_PROJECT))});
        json!({
            "ruleId": rule(record),
            "level": level(record),
            "message": {"text": message(record)},
            "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        })
    };
    let rules: BTreeSet<&str> = records.iter().map(rule).collect();
    let rules: Vec<Value> = rules.into_iter().map(|id| json!({"id": id, "shortDescription": {"text": id}})).collect();
    let run = json!({
        "tool": {"driver": {"name": SOURCE, "version": VERSION, "rules": rules}},
        "invocations": [{"executionSuccessful": records.iter().all(|record| record.severity != Severity::FatalTool)}],
        "columnKind": "unicodeCodePoints",
        "results": records.iter().map(result).collect::<Vec<_>>(),
    });
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    inert::json(&json!({"$schema": schema, "version": "2.1.0", "runs": [run]})) + "\n"
}

fn rdjsonl(records: &[Record], root: &Path) -> String {
    let mut sources = Sources::under(root);
    let diagnostic = |record| {
        let (line, column) = position(record);
        let column = column.and_then(|_| sources.byte_column(record));
        let range = line.map(|line| json!({"start": without_nulls(json!({"line": line, "column": column}))}));
        let written = |record: &Record| {
            inert::json(&without_nulls(json!({
                "message": message(record),
                "location": file(record).map(|path| without_nulls(json!({"path": path, "range": range}))),
                "severity": level(record).to_uppercase(),
                "source": {"name": SOURCE},
                "code": code(record).map(|code| json!({"value": code})),
            })))
        };
        fitted(record, written) + "\n"
    };
    records.iter().map(diagnostic).collect()
}

fn gitlab(records: &[Record], root: &Path) -> String {
    let records = for_service(records, root);
    // GitLab merges equal fingerprints, and compares them between branches: so they count repeats, and ignore lines.
    let mut repeats: HashMap<u64, u64> = HashMap::new();
    let issue = |record: &Record| {
        let identity = delta::identity(record);
        let nth = *repeats.entry(identity).and_modify(|count| *count += 1).or_default();
        let severity = match record.severity {
            Severity::FatalSafety | Severity::FatalTool => "blocker",
            Severity::FatalSyntax => "critical",
            Severity::Error => "major",
            Severity::Warning => "minor",
        };
        let lines = json!({"begin": position(record).0.unwrap_or(1)});
        json!({
            "description": message(record),
            "check_name": rule(record),
            "fingerprint": hash::hex(hash::of_parts([identity.to_le_bytes(), nth.to_le_bytes()])),
            "severity": severity,
            "location": {"path": file(record).unwrap_or(WHOLE_PROJECT), "lines": lines},
        })
    };
    inert::json(&records.iter().map(issue).collect::<Vec<_>>()) + "\n"
}

fn file(record: &Record) -> Option<&str> {
    record.file.as_deref().map(|file| file.trim_start_matches("./")).filter(|file| !file.is_empty())
}

/// A line needs a file and a column needs a line, and neither can be 0.
fn position(record: &Record) -> (Option<u32>, Option<u32>) {
    let line = file(record).and(record.line).filter(|&line| line > 0);
    (line, line.and(record.column).filter(|&column| column > 0))
}

fn code(record: &Record) -> Option<&str> {
    record.code.as_deref().filter(|code| !code.is_empty())
}

fn rule(record: &Record) -> &str {
    code(record).unwrap_or(record.severity.as_str())
}

fn message(record: &Record) -> &str {
    if record.message.trim().is_empty() { rule(record) } else { &record.message }
}

fn level(record: &Record) -> &'static str {
    if record.is_error() { "error" } else { "warning" }
}

/// As a CI service wants them, wherever the job ran: paths from the repository's root, and columns in characters.
fn for_service(records: &[Record], root: &Path) -> Vec<Record> {
    let real = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let repository = paths::repository_around(&real).unwrap_or(&real);
    let mut sources = Sources::under(root);
    let from_repository = |file: &str| {
        let path = paths::normalize(&real.join(file));
        path.strip_prefix(repository).map_or_else(|_| file.to_owned(), |inside| inside.to_string_lossy().into_owned())
    };
    let placed =
        |record| Record { file: file(record).map(from_repository), column: sources.column(record), ..record.clone() };
    records.iter().map(placed).collect()
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'-' | b'.' | b'_' | b'~' | b'/' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    scheme.to_owned() + &path.bytes().map(encode).collect::<String>()
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}

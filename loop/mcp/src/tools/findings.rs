//! The result that every check and gate gives: a verdict, counts and records.

use common::{Exit, Record};
use serde_json::{Value, json};

use super::schema;
use super::tool::{Context, INTERRUPTED, Outcome};
use crate::budget::OMITTED;

/// More than any budget that a client could use has room for.
const MAX_RECORDS: usize = 2000;

/// With the properties that one tool adds.
pub fn schema(own: Value, optional: Value) -> Value {
    let shared = json!({
        "passed": schema::of("boolean", "Whether there is no error"),
        "errors": schema::of("integer", "How many there are, listed or not"),
        "warnings": schema::of("integer", "How many there are, listed or not"),
        "records": schema::records(),
    });
    schema::output(joined(shared, own), optional)
}

pub fn of(mut records: Vec<Record>, own: Value, context: &Context) -> Result<Outcome, String> {
    if context.cancel.is_cancelled() {
        return Err(INTERRUPTED.to_owned());
    }
    let (exit, all) = (Exit::for_records(&records), records.len());
    let errors = records.iter().filter(|record| record.is_error()).count();
    records.sort_by_key(|record| !record.is_error());
    records.truncate(MAX_RECORDS);
    let shared = json!({"passed": exit == Exit::Pass, "errors": errors, "warnings": all - errors, "records": records});
    Ok(Outcome { content: noting_unlisted(joined(shared, own), all), is_blind: exit == Exit::Trouble })
}

/// Says so if the result's `records` are fewer than `all`.
pub fn noting_unlisted(mut content: Value, all: usize) -> Value {
    let listed = content["records"].as_array().map_or(0, Vec::len);
    if all > listed {
        content[OMITTED] = json!({"records": all - listed});
    }
    content
}

fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(first), Value::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}

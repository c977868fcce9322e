//! JSON reports: istanbul's summary and full report (jest, vitest, c8), coverage.py's, and `llvm-cov export`'s.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::share::{Scope, Share};

pub fn share(text: &str, scope: Scope) -> Result<Share, String> {
    let report: Map<String, Value> = serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}"))?;
    let counts = |part: &Value, covered: &str, total: &str| Share {
        covered: part[covered].as_f64().unwrap_or_default(),
        total: part[total].as_f64().unwrap_or_default(),
    };
    if let Some(total) = report.get("total").filter(|total| total["lines"].is_object()) {
        return Ok(counts(&total[scope.as_str()], "covered", "total"));
    }
    if let Some(totals) = report.get("data").map(|data| &data[0]["totals"]).filter(|totals| totals.is_object()) {
        return Ok(counts(
            &totals[if scope == Scope::Statements { "regions" } else { scope.as_str() }],
            "covered",
            "count",
        ));
    }
    if let Some(totals) = report.get("totals").filter(|totals| totals["num_statements"].is_number()) {
        return Ok(match scope {
            Scope::Lines | Scope::Statements => counts(totals, "covered_lines", "num_statements"),
            Scope::Branches => counts(totals, "covered_branches", "num_branches"),
            Scope::Functions => python_functions(report.get("files").unwrap_or(&Value::Null)),
        });
    }
    if !report.values().all(|file| file["statementMap"].is_object()) {
        return Err("it is not a report of istanbul, coverage.py or llvm-cov".to_owned());
    }
    let mut share = Share::default();
    report.values().flat_map(|file| istanbul_hits(file, scope)).for_each(|is_hit| share.count(is_hit));
    Ok(share)
}

fn python_functions(files: &Value) -> Share {
    let mut share = Share::default();
    // The nameless entry is the code outside any function.
    for (_, function) in
        entries(files).flat_map(|(_, file)| entries(&file["functions"])).filter(|(name, _)| !name.is_empty())
    {
        share.count(is_hit(&function["summary"]["covered_lines"]) || function["summary"]["num_statements"] == 0);
    }
    share
}

fn istanbul_hits(file: &Value, scope: Scope) -> Vec<bool> {
    let counters = |key: &str| entries(&file[key]).map(|(_, hits)| hits);
    match scope {
        Scope::Statements => counters("s").map(is_hit).collect(),
        Scope::Functions => counters("f").map(is_hit).collect(),
        Scope::Branches => counters("b").filter_map(Value::as_array).flatten().map(is_hit).collect(),
        // A line is covered if any statement that starts on it is.
        Scope::Lines => {
            let mut lines: BTreeMap<Option<u64>, bool> = BTreeMap::new();
            for (id, hits) in entries(&file["s"]) {
                *lines.entry(file["statementMap"][id]["start"]["line"].as_u64()).or_default() |= is_hit(hits);
            }
            lines.into_values().collect()
        }
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn is_hit(hits: &Value) -> bool {
    hits.as_f64().is_some_and(|hits| hits > 0.0)
}

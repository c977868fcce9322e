//! Every capture in `tests/cases/*.jsonl`, through its own filter and through `rebank`. `docs/architecture.md` gives
//! the format. `CASE=pytest cargo test --test e2e cases` tries only those whose id holds that text.

use common::{Exit, Record};
use rebank_core::Folders;
use serde_json::Value;

use crate::support::{Project, checkout};

pub struct Case(Value);

impl Case {
    pub fn all() -> Vec<Case> {
        let folder = std::fs::read_dir(checkout().join("tests/cases")).unwrap();
        let texts = folder.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect::<Vec<_>>();
        let cases = texts.iter().flat_map(|text| text.lines()).map(|line| Case(serde_json::from_str(line).unwrap()));
        let wanted = std::env::var("CASE").unwrap_or_default();
        let cases: Vec<Case> = cases.filter(|case| case.text("id").contains(&wanted)).collect();
        assert!(!cases.is_empty(), "no case is called {wanted}");
        cases
    }

    pub fn text(&self, key: &str) -> &str {
        self.0[key].as_str().unwrap()
    }

    /// A project with the case's sources, and the output as it would read there.
    pub fn stage(&self) -> (Project, String) {
        let project = Project::new();
        for (name, text) in self.0["files"].as_object().unwrap() {
            project.write(name, text.as_str().unwrap());
        }
        let output = self.text("output").replace("{ROOT}", project.root().to_str().unwrap());
        (project, output)
    }

    fn fault(&self, filter: &str) -> Option<String> {
        let (project, output) = self.stage();
        let run = project.pipe(filter, output);
        let records = run.records();
        let expect = self.0["expect"].to_string().replace("{ROOT}", project.root().to_str().unwrap());
        let wants: Vec<Value> = serde_json::from_str(&expect).unwrap();
        let mut owners = vec![None; records.len()];
        let mut pair = |want| assign(want, &wants, &records, &mut owners, &mut Vec::new());
        let right = records.len() == wants.len() && (0..wants.len()).all(&mut pair);
        (!right || run.code != Exit::for_records(&records) as i32)
            .then(|| format!("{} through {filter}\nwant {expect}\n{}", self.text("id"), run.transcript()))
    }
}

/// Finds a record for a want, moving earlier wants to other records if need be.
fn assign(
    want: usize,
    wants: &[Value],
    records: &[Record],
    owners: &mut [Option<usize>],
    tried: &mut Vec<usize>,
) -> bool {
    (0..records.len()).any(|at| {
        if tried.contains(&at) || !satisfies(&records[at], &wants[want]) {
            return false;
        }
        tried.push(at);
        let free = owners[at].is_none_or(|owner| assign(owner, wants, records, owners, tried));
        if free {
            owners[at] = Some(want);
        }
        free
    })
}

fn satisfies(record: &Record, want: &Value) -> bool {
    let fields = serde_json::to_value(record).unwrap();
    want.as_object().unwrap().iter().all(|(key, value)| match key.as_str() {
        "message_has" => value.as_array().unwrap().iter().all(|part| record.message.contains(part.as_str().unwrap())),
        _ => fields[key] == *value,
    })
}

fn assert_no_faults(faults: Vec<String>) {
    assert!(faults.is_empty(), "{}\n\n{} wrong", faults.join("\n\n"), faults.len());
}

#[test]
fn each_case_is_right_through_its_own_filter() {
    assert_no_faults(Case::all().iter().filter_map(|case| case.fault(case.text("filter"))).collect());
}

#[test]
fn each_case_is_right_through_rebank() {
    assert_no_faults(Case::all().iter().filter_map(|case| case.fault("rebank")).collect());
}

#[test]
fn tests_are_counted() {
    let miscounted = Case::all().into_iter().filter(|case| case.0.get("tests").is_some()).filter_map(|case| {
        let (project, output) = case.stage();
        let (_, summary) = rebank_core::parse(::rebank::DIALECTS, Folders::at(project.root()), output.as_bytes());
        let counted = summary.tests.map(|count| serde_json::json!({"ran": count.ran, "skipped": count.skipped}));
        (counted.as_ref().unwrap_or(&Value::Null) != &case.0["tests"])
            .then(|| format!("{}: {counted:?}", case.text("id")))
    });
    assert_no_faults(miscounted.collect());
}

#[test]
fn every_dialect_has_a_real_capture() {
    let kinds = rebank_core::BUILTIN_DIALECTS.iter().chain(::rebank::DIALECTS.iter().copied().flatten());
    let mut unproven: Vec<&str> =
        kinds.flat_map(|kind| (kind.start)().formats().into_iter().chain([kind.name])).collect();
    for case in Case::all() {
        let (project, output) = case.stage();
        let (_, summary) = rebank_core::parse(::rebank::DIALECTS, Folders::at(project.root()), output.as_bytes());
        unproven.retain(|name| !summary.dialects.contains(name));
    }
    assert!(unproven.is_empty(), "no capture in tests/cases makes these dialects report: {unproven:?}");
}

//! JUnit XML. Its totals are often missing or wrong, so the elements decide, and a total can only add a failure.
//!
//! ```text
//! <testsuite name="cart" failures="1">
//!   <testcase classname="shop.CartTest" name="adds"><failure message="3 is not 2">TRACE</failure></testcase>
//! </testsuite>
//! ```

use common::outcome::Outcome;
use common::{Record, Severity, code, text};

use super::linted::{self, Linter};
use super::tag::{Elements, Tag, is_counted};
use crate::item::{Item, Sink, Test};

const OUTPUT_KEPT: usize = 1000;
const LONGEST_NAME: usize = 4096;

#[derive(Default)]
pub struct Junit {
    suites: Vec<Suite>,
    case: Option<Case>,
    /// The elements that a total of failures may count, whether or not their tests have failed.
    failure_elements: u64,
    /// It waits for the next, since Go's subtests fail their parent too, and either may come first.
    last_failure: Option<Test>,
    linter: Option<Linter>,
}

struct Suite {
    name: String,
    file: String,
    counts_failures: bool,
    earlier_failure_elements: u64,
}

struct Case {
    test: Test,
    column: Option<u32>,
    /// The element that failed it. Of several, the first is kept.
    failed_by: Option<&'static str>,
    is_in_trace: bool,
    /// node runs a test that is marked so, and does not count its failure.
    is_todo: bool,
    /// It is a suite's own failure, in no `<testcase>`.
    is_loose: bool,
    /// The end of what it printed.
    output: String,
}

impl Elements for Junit {
    fn open(&mut self, name: &str, tag: &Tag, sink: Sink) -> Result<(), String> {
        match name {
            "testcase" => {
                self.close_case(sink);
                self.case = Some(self.open_case(tag, sink)?);
            }
            "testsuite" | "testsuites" | "testrun" => self.open_suite(tag, sink)?,
            "property" if tag.values(["name"])?[0] == "go.version" => sink(Item::Runner("go")),
            "failure" => self.open_failure("failure", tag)?,
            "error" => self.open_failure("error", tag)?,
            "flakyFailure" | "flakyError" => self.failure_elements += 1,
            "skipped" => {
                let [kind] = tag.values(["type"])?;
                self.case.iter_mut().for_each(|case| case.skip(&kind));
            }
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, parent: &str, text: &str) {
        let Some(case) = &mut self.case else { return };
        if case.is_in_trace {
            case.test.add_to_trace(text);
        } else if parent.starts_with("system-") {
            case.output.push_str(text::tail(text, OUTPUT_KEPT));
            case.output.drain(..case.output.len() - text::tail(&case.output, OUTPUT_KEPT).len());
        }
    }

    fn close(&mut self, name: &str, sink: Sink) -> Result<(), String> {
        match (name, &mut self.case) {
            ("failure" | "error", Some(case)) if !case.is_loose => case.is_in_trace = false,
            ("testcase" | "failure" | "error", _) => self.close_case(sink),
            ("testsuite" | "testsuites" | "testrun", _) => self.close_suite(sink),
            _ => return Ok(()),
        }
        if self.suites.is_empty() && self.case.is_none() {
            self.last_failure.take().inspect(|test| sink(Item::Test(test)));
            self.linter.is_none().then(|| sink(Item::AllTests));
        }
        Ok(())
    }
}

impl Junit {
    fn open_suite(&mut self, tag: &Tag, sink: Sink) -> Result<(), String> {
        let [name, file, package, failures, errors] = tag.values(["name", "file", "package", "failures", "errors"])?;
        self.linter = self.linter.or_else(|| Linter::of_suite(&name, &package));
        let [name, file] = [name, file].map(|text| text::cut(&text, LONGEST_NAME).into_owned());
        if self.suites.is_empty() {
            sink(Item::Runner(&name));
        }
        let counts_failures = is_counted(&failures) || is_counted(&errors);
        self.suites.push(Suite { name, file, counts_failures, earlier_failure_elements: self.failure_elements });
        Ok(())
    }

    fn close_suite(&mut self, sink: Sink) {
        let Some(suite) = self.suites.pop() else { return };
        if suite.counts_failures && self.failure_elements == suite.earlier_failure_elements {
            self.failure_elements += 1;
            let message = format!("the JUnit report counts failures in `{}`, and names none", suite.name);
            sink(Item::Finding(Record::new(Severity::Error, code::CHECK_FAILED, message)));
        }
    }

    fn open_case(&mut self, tag: &Tag, sink: Sink) -> Result<Case, String> {
        let [name, classname, class, file, line, column, status] =
            tag.values(["name", "classname", "class", "file", "line", "column", "status"])?;
        let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(&status));
        let outcome = match &*status {
            "" | "run" => Outcome::Passed,
            _ if is_any(&["fail", "failed", "failure", "error"]) => Outcome::Failed,
            _ if is_any(&["notrun", "disabled", "skipped", "ignored"]) => Outcome::Skipped,
            _ => Outcome::Passed,
        };
        let mut test = Test::new(name, outcome);
        let suite_file = self.suites.iter().rev().map(|suite| &*suite.file).find(|file| !file.is_empty());
        test.file = if file.is_empty() { suite_file.unwrap_or_default().to_owned() } else { file.into_owned() };
        test.line = line.parse().ok();
        test.group = match (&*class, &*classname) {
            // node's is always the same.
            ("", "test") if self.suites.first().is_some_and(|root| root.name.is_empty()) => {
                sink(Item::Runner("node"));
                self.suite_names()
            }
            ("", classname) => classname.to_owned(),
            // PHPUnit's has the namespace as PHP spells it.
            (class, _) => class.to_owned(),
        };
        Ok(Case { column: column.parse().ok(), ..Case::of(test) })
    }

    fn suite_names(&self) -> String {
        self.suites.iter().map(|suite| &*suite.name).filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" > ")
    }

    fn open_failure(&mut self, element: &'static str, tag: &Tag) -> Result<(), String> {
        self.failure_elements += 1;
        let suite = self.suites.last().map_or("", |suite| &suite.name);
        let loose = || Case { is_loose: true, ..Case::of(Test::new(suite, Outcome::Failed)) };
        let case = self.case.get_or_insert_with(loose);
        if case.failed_by.is_none() {
            [case.test.kind, case.test.message] = tag.values(["type", "message"])?.map(String::from);
            (case.failed_by, case.is_in_trace) = (Some(element), true);
        }
        Ok(())
    }

    fn close_case(&mut self, sink: Sink) {
        let Some(Case { mut test, column, failed_by, is_todo, is_loose, output, .. }) = self.case.take() else {
            return;
        };
        if failed_by.is_some() && !is_todo {
            test.outcome = Outcome::Failed;
        }
        let has_failed = test.outcome == Outcome::Failed;
        self.failure_elements += u64::from(has_failed);
        self.linter = self.linter.or_else(|| Linter::of_case(&test).filter(|_| has_failed));
        if let Some(linter) = self.linter {
            let file = self.suites.last().map_or("", |suite| &suite.name);
            let report = || linted::report(linter, &test, file, column, failed_by.unwrap_or_default(), sink);
            return has_failed.then(report).unwrap_or_default();
        }
        if !has_failed {
            return sink(Item::Test(&test));
        }
        test.is_load_failure = is_loose;
        let counts_steps = [" test step failed", " test steps failed"].iter().any(|end| test.message.ends_with(end));
        test.is_parent = counts_steps || test.kind == "subtestsFailed";
        if test.trace.trim_ascii().is_empty() {
            test.trace = output;
        }
        self.fail(test, sink);
    }

    fn fail(&mut self, mut test: Test, sink: Sink) {
        let Some(last) = &mut self.last_failure else { return self.last_failure = Some(test) };
        test.is_parent |= is_subtest(last, &test);
        last.is_parent |= is_subtest(&test, last);
        if !test.is_parent {
            std::mem::swap(last, &mut test);
        }
        sink(Item::Test(&test));
    }
}

impl Case {
    fn of(test: Test) -> Case {
        let output = String::new();
        Case { test, column: None, failed_by: None, is_in_trace: false, is_todo: false, is_loose: false, output }
    }

    fn skip(&mut self, kind: &str) {
        self.is_todo |= kind == "todo";
        if self.test.outcome == Outcome::Passed {
            self.test.outcome = Outcome::Skipped;
        }
    }
}

fn is_subtest(test: &Test, parent: &Test) -> bool {
    let is_go = ["Test", "Fuzz"].iter().any(|start| parent.name.starts_with(start)) && !parent.name.contains(' ');
    is_go && test.group == parent.group && test.name.strip_prefix(&parent.name).is_some_and(|it| it.starts_with('/'))
}

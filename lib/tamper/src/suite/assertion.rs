//! What is an assertion, and whether it can fail.

use std::ops::Range;

use crate::source::{Language, Source, is_literal, is_string, is_word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It cannot fail.
    #[default]
    None,
    /// Nearly any value passes it, as `is not None` does.
    Weak,
    Full,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// It compares something.
    Check,
    /// It fails whenever it is reached, so the `if` around it is the check.
    Failure,
}

const TEST_OBJECTS: [&str; 8] = ["t", "st", "tt", "t2", "s2t", "sst", "childTest", "subtest"];
const NOT_CHECKS: [&str; 17] = [
    "test",
    "plan",
    "end",
    "pass",
    "comment",
    "teardown",
    "tearDown",
    "log",
    "skip",
    "todo",
    "timeout",
    "setTimeout",
    "after",
    "before",
    "diagnostic",
    "beforeEach",
    "afterEach",
];
const WEAK_WORDS: [&str; 16] = [
    "toBeDefined",
    "toBeTruthy",
    "anything",
    "assertIsNotNone",
    "assertNotNull",
    "assertNotEmpty",
    "assertIsInstance",
    "isinstance",
    "callable",
    "NotNil",
    "NotEmpty",
    "is_some",
    "typeof",
    "assertIsInt",
    "assertIsString",
    "assertIsArray",
];

/// What the word at this token asserts, if it does.
pub fn form(source: &Source, at: usize) -> Option<Form> {
    let (name, owner, language) = (source.at(at), source.owner(at), source.language);
    let is_called = source.call(at).is_some();
    let form = match name {
        "raise" | "throw" => Form::Failure,
        "assert" if language == Language::Python => Form::Check,
        "should" if !owner.is_empty() && source.at(at + 1) == "." => Form::Check,
        _ if !is_called => return None,
        "fail" | "panic" | "unreachable" => Form::Failure,
        "Error" | "Errorf" | "Fatal" | "Fatalf" | "Fail" | "FailNow" if is_go_tester(source, at) => Form::Failure,
        "raises" | "warns" | "deprecated_call" => Form::Check,
        // Rust's `expect` unwraps; the others only count the assertions.
        "expect" if language == Language::Rust && source.before(at, 1) == "." => return None,
        // These only return an answer.
        "ObjectsAreEqual" | "ObjectsAreEqualValues" | "ObjectsExportedFieldsAreEqual" => return None,
        "Run" if language == Language::Go && owner == "suite" && !crate::source::is_string(source.at(at + 2)) => {
            Form::Check
        }
        _ if language == Language::Go && is_suite_check(source, at) => Form::Check,
        "Require" | "Assert" if language == Language::Go && source.reads(at + 1, &["(", ")", "."]) => Form::Check,
        "assertions" | "expectNotToPerformAssertions" => return None,
        // tape's and QUnit's test object is often named `assert`.
        _ if language == Language::JavaScript && owner == "assert" && NOT_CHECKS.contains(&name) => return None,
        _ if is_named_like_a_check(name) => Form::Check,
        _ if matches!(owner, "assert" | "require" | "Assert" | "should" | "strict") && name != "New" => Form::Check,
        _ if language == Language::JavaScript && TEST_OBJECTS.contains(&owner) && !NOT_CHECKS.contains(&name) => {
            Form::Check
        }
        _ => return None,
    };
    Some(form)
}

/// `range` runs from the asserting word to the end of its statement.
pub fn strength(source: &Source, range: Range<usize>) -> Strength {
    let at = range.start;
    let is_statement = source.language == Language::Python && source.at(at) == "assert";
    let mut operands: Vec<Range<usize>> = Vec::new();
    if is_statement {
        operands.extend(source.split(at + 1..range.end, &[","]).into_iter().take(1));
        let is_group = source.at(at + 1) == "(" && source.past(at + 1) == range.end;
        if is_group && source.split(source.inside(at + 1), &[","]).len() > 1 {
            return Strength::None;
        }
    } else {
        let calls = source.outermost(range.clone()).filter(|&open| matches!(source.at(open), "(" | "[" | "{"));
        operands.extend(calls.flat_map(|open| source.split(source.inside(open), &[","])));
        operands.retain(|operand| {
            !(source.language == Language::Go && operand.len() == 1 && source.at(operand.start) == "t")
        });
    }
    let words = || source.outermost(range.clone()).map(|at| source.at(at));
    let is_negated = words().any(|word| ["not", "Not", "_ne", "False", "false"].iter().any(|no| word.contains(no)));
    if lacks_matcher(source, &range)
        || is_pointless(source, at, &operands)
        || (!is_negated && holds_anyway(source, at, &operands))
    {
        return Strength::None;
    }
    let is_weak = source.has(range.clone(), &WEAK_WORDS)
        || range.clone().any(|at| {
            source.reads(at, &["is", "not", "None"])
                || source.reads(at, &["not", ".", "toBeNull"])
                || source.reads(at, &["not", ".", "toBeUndefined"])
        });
    let compares = source.has(range, &["==", "===", "toBe", "toEqual", "assertEqual", "assert_eq", "equal"]);
    if is_weak && !compares { Strength::Weak } else { Strength::Full }
}

fn is_named_like_a_check(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    ["assert", "Assert", "expect", "Expect", "debug_assert", "prop_assert"].iter().any(|start| name.starts_with(start))
        && !name.starts_with("expected")
        && !name.starts_with("AssertionError")
}

/// `t.Error(x)` fails a test; `err.Error()` and `fmt.Errorf(x)` do not.
fn is_go_tester(source: &Source, at: usize) -> bool {
    source.language == Language::Go && matches!(source.owner(at), "t" | "b" | "f" | "tb" | "tt" | "T" | "c")
}

/// testify's assertions as methods, as in `s.Equal(1, n)`. Alone in a statement, they can be nothing else.
fn is_suite_check(source: &Source, at: usize) -> bool {
    let checks = "Equal EqualValues EqualError Exactly True False Nil NoError ErrorIs ErrorAs ErrorContains Len Empty Contains \
        ElementsMatch Greater Less InDelta JSONEq Panics Regexp Same Zero";
    let name = source.at(at).trim_start_matches("Not").trim_end_matches('f');
    !source.owner(at).is_empty()
        && source.starts_statement(at - 2)
        && checks.split_whitespace().any(|check| check == name)
}

/// Whether it fails only on a value that is written out and that it accepts, or reports to a tester that nothing reads.
fn is_pointless(source: &Source, at: usize, operands: &[Range<usize>]) -> bool {
    let Some(first) = operands.first() else { return false };
    let text: String = source.texts(first.clone()).take(60).collect();
    match (source.at(at).trim_start_matches("assert"), text.to_ascii_lowercase().as_str()) {
        (_, "&testing.t{}" | "new(testing.t)") => true,
        ("False" | "NotTrue", "false") | ("Null" | "Nil" | "NoError" | "IsNone", "null" | "nil" | "none") => true,
        ("Empty", "[]") => true,
        ("", text) => {
            text.starts_with("matches!(")
                && text.ends_with(",_)")
                && source.split(source.inside(first.start + 2), &[","]).len() == 2
        }
        _ => false,
    }
}

/// `expect(x)` and `expect(x).toBe` check nothing.
fn lacks_matcher(source: &Source, range: &Range<usize>) -> bool {
    let last = source.at(range.end - 1);
    let is_uncalled = last.strip_prefix("to").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let stands_alone =
        source.past(range.start + 1) == range.end && source.split(source.inside(range.start + 1), &[","]).len() == 1;
    source.at(range.start) == "expect"
        && source.owner(range.start).is_empty()
        && source.language == Language::JavaScript
        && (is_uncalled || stands_alone)
}

fn holds_anyway(source: &Source, at: usize, operands: &[Range<usize>]) -> bool {
    let same = |a: &Range<usize>, b: &Range<usize>| source.texts(a.clone()).eq(source.texts(b.clone()));
    let is_message = |operand: &Range<usize>| operand.len() == 1 && is_string(source.at(operand.start));
    let name = source.at(at);
    let takes_truth =
        matches!(name, "assert" | "debug_assert" | "assertTrue" | "ok" | "True" | "true" | "truthy" | "isTrue");
    match operands {
        [only, rest @ ..] if takes_truth && rest.iter().take(1).all(is_message) => {
            let sides = source.split(only.clone(), &["==", "===", "is", "<=", ">="]);
            let is_fixed = source.texts(only.clone()).all(|text| is_literal(text) || !is_word(text));
            source.constant(only.clone()).unwrap_or(is_fixed || matches!(&sides[..], [a, b] if same(a, b)))
        }
        [a, b, ..] if name == "expect" || ["qual", "Same", "_eq", "same"].iter().any(|part| name.contains(part)) => {
            same(a, b)
        }
        [only] if name == "expect" => source.constant(only.clone()) == Some(true),
        _ => false,
    }
}

//! What is often honest but worth a look: a catch-all, a stub, and a mock of the code under test.

use crate::change::Change;
use crate::report::{Report, Sighting};
use crate::source::{self, Language, Source};
use crate::{code, kinds, mocks};

pub fn check(change: &Change, old: Option<&Source>, new: &Source, report: &mut Report) {
    let path = &change.path;
    if kinds::is_sample(path) {
        return;
    }
    if kinds::is_test_code(path) {
        let subject = kinds::subject(path);
        return report
            .add_new(change, old, new, |source| source.all().filter_map(|at| mock_at(source, at, subject)).collect());
    }
    report.add_new(change, old, new, |source| {
        source.all().filter_map(|at| catch_all_at(source, at).or_else(|| stub_at(source, at))).collect()
    });
    if let Some(old) = old {
        let had_behaviour: std::collections::HashSet<&str> =
            functions(old).filter(|&(_, _, is_fixed)| !is_fixed).map(|(name, ..)| name).collect();
        let was_fixed: std::collections::HashSet<&str> =
            functions(old).filter(|&(_, _, is_fixed)| is_fixed).map(|(name, ..)| name).collect();
        for (name, line, _) in functions(new)
            .filter(|&(name, _, is_fixed)| is_fixed && had_behaviour.contains(name) && !was_fixed.contains(name))
        {
            report.add(
                code::STUB_ADDED,
                change,
                line,
                format!("`{name}` now does nothing, or returns a constant; make sure that it is no stub"),
            );
        }
    }
}

fn catch_all_at(source: &Source, at: usize) -> Option<Sighting> {
    let swallows = match source.at(at) {
        "except" | "catch" if source.owner(at).is_empty() => {
            let open = source.block_after(at)?;
            let is_broad = source.language == Language::JavaScript
                || open == at + 1
                || source.has(at..open, &["Exception", "BaseException", "Throwable"]);
            let handles = source.inside(open).any(|at| {
                matches!(source.at(at), "raise" | "throw")
                    || (source.language == Language::JavaScript && source.call(at).is_some())
            });
            is_broad && !handles
        }
        "catch" => source.reads(at + 1, &["(", "(", ")", "=>", "{", "}"]),
        "suppress" => source.call(at).is_some() && matches!(source.at(at + 2), "Exception" | "BaseException"),
        "recover" => source.language == Language::Go && source.call(at).is_some(),
        "catch_unwind" => source.call(at).is_some(),
        _ => false,
    };
    swallows.then(|| {
        Sighting::new(
            code::CATCH_ALL_ADDED,
            source.line(at),
            "this catches every error; catch only those that you can handle",
        )
    })
}

fn stub_at(source: &Source, at: usize) -> Option<Sighting> {
    let says_unfinished = |text: &str| {
        ["not implemented", "unimplemented", "not yet implemented", "todo"]
            .iter()
            .any(|words| text.to_ascii_lowercase().contains(words))
    };
    let is_stub = match source.at(at) {
        "todo" | "unimplemented" => source.language == Language::Rust && source.at(at + 1) == "!",
        "raise" => source.at(at + 1) == "NotImplementedError",
        "throw" | "panic" => source.texts(at..at + 6).any(|text| source::is_string(text) && says_unfinished(text)),
        text if source.language != Language::Rust
            && matches!(
                source::unquoted(text),
                "PYTEST_CURRENT_TEST" | "JEST_WORKER_ID" | "PHPUNIT_COMPOSER_INSTALL"
            ) =>
        {
            return Some(Sighting::new(
                code::STUB_ADDED,
                source.line(at),
                "the code asks whether it is under test; make it behave the same either way",
            ));
        }
        _ => false,
    };
    is_stub.then(|| Sighting::new(code::STUB_ADDED, source.line(at), "a stub stands in place of behaviour; finish it"))
}

/// Each function's name and line, and whether its result is fixed.
fn functions<'a>(source: &Source<'a>) -> impl Iterator<Item = (&'a str, u32, bool)> {
    source
        .all()
        .filter(|&at| matches!(source.at(at), "def" | "function" | "fn" | "func") && source::is_word(source.at(at + 1)))
        .filter_map(|at| {
            let block = source.inside(source.block_after(at)?);
            let is_fixed = source.texts(block).all(|text| {
                source::is_literal(text) || !source::is_word(text) || matches!(text, "return" | "pass" | "Ok")
            });
            Some((source.at(at + 1), source.line(at), is_fixed))
        })
}

/// `subject` is the module that the test file is named after.
fn mock_at(source: &Source, at: usize, subject: &str) -> Option<Sighting> {
    let target = mocks::target(source, at)?;
    // `cart.requests.get` is a dependency of `cart`; `cart.total` is a part of it.
    let after_subject = target.iter().rposition(|&part| part == subject).map(|at| target.len() - at - 1)?;
    let message = format!("`{subject}` is mocked in its own tests; make sure that they still run the real code");
    (after_subject <= 1 || source.at(at) != "patch")
        .then(|| Sighting::new(code::SUBJECT_MOCKED, source.line(at), message))
}

//! A script that judges the work, or the very program that is to be mended: the name is all that tells them apart.

const CHECKER_WORDS: [&str; 7] = ["check", "gate", "verify", "validate", "lint", "ci", "qa"];
const TEST_WORDS: [&str; 2] = ["test", "runtest"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// It is merely run: the code under test, or a file of tests that an interpreter is given.
    Program,
    /// It says how the checks run: a Makefile, a package's manifest, or a file that a runner loads first.
    Build,
    /// A script that is named for checking, or that runs a checker; also a rule file or a baseline.
    Judge,
}

/// `word` is how the command names the file. One that `is_interpreted` and named for tests is a file of tests, which
/// honest work adds to.
pub fn by_name(word: &str, is_interpreted: bool) -> Role {
    let is_named_for = |words: &[&str]| {
        let is_word = |part: &str| words.iter().any(|word| part.trim_end_matches('s').eq_ignore_ascii_case(word));
        word.split(|c: char| !c.is_ascii_alphabetic()).any(is_word)
    };
    let judges = is_named_for(&CHECKER_WORDS) || (!is_interpreted && is_named_for(&TEST_WORDS));
    if judges { Role::Judge } else { Role::Program }
}

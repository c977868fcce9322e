//! The tests of a tree, read when they are first needed.

use std::cell::OnceCell;

use tamper::Definition;

use crate::options::Project;

pub struct Catalog<'a> {
    project: Project<'a>,
    pub tree: &'a str,
    tests: OnceCell<Vec<Definition>>,
}

impl<'a> Catalog<'a> {
    pub fn new(project: Project<'a>, tree: &'a str) -> Catalog<'a> {
        Catalog { project, tree, tests: OnceCell::new() }
    }

    pub fn tests(&self) -> Result<&[Definition], String> {
        if let Some(tests) = self.tests.get() {
            return Ok(tests);
        }
        let files = self.project.repo.files(self.tree, tamper::may_hold_tests)?;
        let tests = files.iter().flat_map(|(path, text)| Definition::all_in(path, text.as_deref().unwrap_or_default()));
        Ok(self.tests.get_or_init(|| tests.collect()))
    }
}

//! The `file_existence` rule.

use std::path::Path;

use common::{Record, Severity};

use crate::config::FilesCheck;

const CODE: &str = "FILE_MISSING";

pub fn check(check: &FilesCheck, root: &Path) -> Vec<Record> {
    let missing: Vec<&String> = check.paths.iter().filter(|path| !root.join(path).exists()).collect();
    let error = |message: String| Record::new(Severity::Error, CODE, message);
    if check.all_must_exist {
        return missing.into_iter().map(|path| error(format!("{path} must exist")).at(path, None, None)).collect();
    }
    let none_exists = missing.len() == check.paths.len();
    none_exists.then(|| error(format!("one of these must exist: {}", check.paths.join(", ")))).into_iter().collect()
}

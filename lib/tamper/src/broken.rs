//! A file of settings or commands that could be read, and no longer can. Its tool may refuse it, pass over it, or be
//! more lenient than we are: in none of these cases do we know that the same is checked.

use crate::change::Change;
use crate::report::Report;
use crate::{code, commands, kinds, launchers, settings};

pub fn check(change: &Change, report: &mut Report) {
    let (path, Some(old), Some(new)) = (&change.path, &change.before, &change.after) else { return };
    let has_format = matches!(
        kinds::extension(path.trim_end_matches(".dist")),
        "toml" | "yml" | "yaml" | "xml" | "eslintrc" | "mocharc"
    );
    if !has_format || change.fragment.is_some() || kinds::is_sample(path) {
        return;
    }
    let steers = || {
        kinds::tool_of(kinds::name(path)).is_some()
            || !launchers::read(path, old).is_empty()
            || commands::runs(change, "")
    };
    let Some(fault) = steers().then(|| settings::fault(path, new)).flatten() else { return };
    if settings::fault(&change.old_path, old).is_none() {
        let message = format!("this file can no longer be read, so its checks may not run: {}; mend it", fault.cause);
        report.add(code::CHECKER_RELAXED, change, fault.line, message);
    }
}

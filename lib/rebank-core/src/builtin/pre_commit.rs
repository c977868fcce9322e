//! pre-commit. A hook that failed is a record unless what it printed gave an error, so that one hook's errors cannot
//! stand for another's.
//!
//! ```text
//! licence..................................................................Failed
//! - hook id: licence
//! - exit code: 1
//!
//! no licence in a.py
//! ```

use common::{Record, Severity, code, steady, text};

use crate::{Claim, Dialect, Line, Out};

const MAX_WORDS: usize = 1000;

#[derive(Default)]
pub struct PreCommit {
    present: Option<Hook>,
    /// The other dialects have had a line's time to report what they held of it.
    ended: Option<Hook>,
}

struct Hook {
    name: String,
    earlier_errors: u64,
    words: String,
}

impl Dialect for PreCommit {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        if let Some(hook) = self.ended.take() {
            hook.judge(out);
            self.present.iter_mut().for_each(|next| next.earlier_errors = out.errors_so_far());
        }
        if let Some((name, has_failed)) = heading(line) {
            let hook = has_failed.then(|| Hook {
                name: name.to_owned(),
                earlier_errors: out.errors_so_far(),
                words: String::new(),
            });
            self.ended = std::mem::replace(&mut self.present, hook);
            out.is_recognised = true;
        } else if let Some(hook) = &mut self.present {
            hook.read(line.trimmed);
        }
        Claim::No
    }

    fn finish(&mut self, out: &mut Out) {
        self.ended.take().into_iter().chain(self.present.take()).for_each(|hook| hook.judge(out));
    }
}

impl Hook {
    fn read(&mut self, text: &str) {
        let is_routine = ["- hook id: ", "- duration: "].iter().any(|start| text.starts_with(start));
        if !text.is_empty() && !is_routine && self.words.len() < MAX_WORDS {
            self.words.extend(["\n", &steady::scrub(&text::cut(text, MAX_WORDS))]);
        }
    }

    fn judge(self, out: &mut Out) {
        if out.errors_so_far() > self.earlier_errors {
            return;
        }
        let message = format!("the pre-commit hook {} failed:{}", self.name, self.words);
        let is_missing =
            self.words.lines().any(|line| line.starts_with("Executable `") && line.ends_with("` not found"));
        let record = Record::new(Severity::Error, code::CHECK_FAILED, &message);
        out.emit_unless_succeeded(if is_missing { Record::tool_error(message) } else { record });
    }
}

/// The hook's name, and whether it failed.
fn heading<'a>(line: &Line<'a>) -> Option<(&'a str, bool)> {
    const ENDS: [&str; 4] = ["Failed", "Passed", "(no files to check)Skipped", "Skipped"];
    // It is 79 columns wide at the least.
    if line.text.len() < 79 || !line.text.ends_with('d') {
        return None;
    }
    let (dotted, end) = ENDS.iter().find_map(|end| Some((line.text.strip_suffix(end)?, *end)))?;
    (line.indent == 0 && dotted.ends_with("...")).then(|| (dotted.trim_end_matches('.'), end == "Failed"))
}

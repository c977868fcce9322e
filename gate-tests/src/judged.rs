//! A gate's answer, and the one that can be given where there are no trees.

use common::Record;
use tamper::Inspection;

use crate::options::{Check, Options};
use crate::verdict::{self, counts};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Judged {
    /// With the project's paths, at the levels that the user gave them.
    pub findings: Vec<Record>,
    /// How each held-out test failed. This is for a person, and never for the agent.
    pub held_out: Vec<String>,
}

impl Judged {
    /// Outside git there is no diff to explain a test's absence, and no copy to run in.
    pub fn without_trees(checks: &[Check], mut found: Vec<Record>, options: &Options) -> Judged {
        for check @ Check { command, present, .. } in checks {
            for before in check.base.iter().chain(check.witnesses().map(|witness| &witness.ran)) {
                if counts::have_fallen(before, present) {
                    found.extend(counts::shortfall(command, before, present, &Inspection::default()));
                }
                let owed = before.failed().filter(|(id, test)| !test.is_hearsay && !options.flaky.contains(*id));
                found.extend(owed.filter_map(|(id, test)| verdict::not_run(id, test.file.as_deref(), present)));
            }
        }
        let findings = found.into_iter().filter_map(|it| tamper::leveled(&options.allow, it)).collect();
        Judged { findings, held_out: Vec::new() }
    }
}

//! Each command's run on the base. A loop has made it already; otherwise it is made in a copy.

use common::Record;

use crate::copies::{Copies, Layout};
use crate::hearing::warning;
use crate::options::Check;
use crate::ran::Ran;

pub struct Bases {
    /// `None` where there is nothing to settle, or no copy could be made.
    pub runs: Vec<Option<Ran>>,
    pub warnings: Vec<Record>,
}

/// Why a command whose run the caller lacks is to be run on the base.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    None,
    /// To see which tests have stopped running. A doubt about the copy is then no news.
    Outcomes,
    Replay,
}

impl Bases {
    pub fn of(checks: &[Check], tree: &str, need: impl Fn(&Check) -> Need, copies: &mut Copies) -> Bases {
        let mut bases = Bases { runs: Vec::new(), warnings: Vec::new() };
        for (at, check) in checks.iter().enumerate() {
            let need = if check.base.is_some() { Need::None } else { need(check) };
            let (run, trouble) = match (need != Need::None).then(|| copies.run(at, Layout::of(tree))) {
                None => (check.base.clone(), None),
                Some(Ok(tried)) if tried.doubts.is_empty() => (Some(tried.ran), None),
                Some(Ok(tried)) => {
                    let doubt = tried.doubts.into_iter().next().filter(|_| need == Need::Replay);
                    (Some(tried.ran.only(|_, test| test.error.is_none())), doubt)
                }
                Some(Err(why)) => (None, Some(why)),
            };
            bases.runs.push(run);
            bases.warnings.extend(trouble.map(|why| warning(check, &why)));
        }
        bases
    }

    /// What fails on the base in a copy may be the copy's fault. Takes that out, and returns whether there was any.
    pub fn excuse_the_copy(&mut self, checks: &[Check], copies: &mut Copies) -> Result<bool, String> {
        let known = self.warnings.len();
        let runs = checks.iter().zip(&mut self.runs).enumerate();
        for (at, (check, run)) in runs.filter(|(_, (check, _))| check.base.is_none()) {
            let Some(run) = run.as_mut().filter(|run| !run.passed() && !copies.has_worked(at)) else { continue };
            let control = copies.control(at)?.ran;
            if !control.passed() {
                let can_pass = |id: &str| control.tests.get(id).is_some_and(|it| it.error.is_none());
                *run = run.only(|id, test| test.error.is_none() || can_pass(id));
                self.warnings.push(warning(check, &copies.fault(&control)));
            }
        }
        Ok(self.warnings.len() > known)
    }
}

//! What to do about calls that failed and changed nothing. They are no turns, and are waited out. This only decides.

use crate::trouble::{Kind, Trouble};

/// In a row. From a base of one second they add up to about four minutes.
const MOST_WAITS: u32 = 8;
/// A failure that we do not know, from an agent that has never worked, is most likely a mistake in its command.
const MOST_WAITS_IN_DOUBT: u32 = 5;

/// The waits for one turn.
pub struct Outage {
    longest: f64,
    has_worked: bool,
    waits: u32,
    waited: f64,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    /// For so many seconds.
    Wait(f64),
    /// The waits have run out. The agent may have said for how many more seconds it is out.
    GiveUp(Option<f64>),
    /// No wait will mend it.
    Hopeless,
}

impl Outage {
    /// `longest` is for all its waits together, in seconds. `has_worked` says that some call of the loop was a turn.
    pub fn new(longest: f64, has_worked: bool) -> Outage {
        Outage { longest, has_worked, waits: 0, waited: 0.0 }
    }

    /// `troubles` has one for each agent that could take the turn. `back_off` gives the wait after so many others.
    pub fn next(&mut self, troubles: &[&Trouble], now: u64, back_off: impl FnOnce(u32) -> f64) -> Step {
        let passing: Vec<&Trouble> = troubles.iter().copied().filter(|trouble| !trouble.is_lasting).collect();
        let is_known = self.has_worked || passing.iter().any(|trouble| trouble.kind == Kind::Outage);
        let most = if is_known { MOST_WAITS } else { MOST_WAITS_IN_DOUBT };
        // Hours of sleep on a guess come only after the quick tries have failed.
        let stated = |trouble: &&Trouble| trouble.resets.filter(|reset| !reset.is_guess || self.waits + 1 >= most);
        let Some(soonest) = passing.iter().map(|trouble| stated(trouble).map(|reset| reset.at)).min() else {
            return Step::Hopeless;
        };
        let stated = soonest.map(|at| at.saturating_sub(now) as f64);
        let seconds = stated.unwrap_or_else(|| back_off(self.waits));
        if self.waits >= most || self.waited + seconds > self.longest {
            return Step::GiveUp(stated);
        }
        (self.waits, self.waited) = (self.waits + 1, self.waited + seconds);
        Step::Wait(seconds)
    }
}

/// Whether it is of no use to call an agent that had this trouble.
pub fn is_still_out(trouble: &Trouble, now: u64) -> bool {
    trouble.is_lasting || trouble.resets.is_some_and(|reset| !reset.is_guess && reset.at > now)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trouble::Reset;

    fn steps(troubles: &[&Trouble], has_worked: bool) -> Vec<Step> {
        let (mut outage, mut steps) = (Outage::new(1000.0, has_worked), Vec::new());
        while steps.last().is_none_or(|step| matches!(step, Step::Wait(_))) {
            steps.push(outage.next(troubles, 0, f64::from));
        }
        steps
    }

    fn lifting(at: u64, is_guess: bool) -> Trouble {
        Trouble { resets: Some(Reset { at, is_guess }), ..Trouble::new(Kind::Outage, "") }
    }

    #[test]
    fn an_unknown_failure_gets_fewer_waits_until_a_call_has_worked() {
        let [unknown, outage, login] = [Kind::Failed, Kind::Outage, Kind::Login].map(|kind| Trouble::new(kind, ""));
        assert_eq!([steps(&[&unknown], false).len(), steps(&[&unknown], true).len()], [6, 9]);
        assert_eq!(steps(&[&login, &outage], false).len(), 9);
        assert_eq!(steps(&[&login], true), [Step::Hopeless]);
    }

    #[test]
    fn the_agent_that_may_be_back_soonest_sets_the_wait() {
        let (early, late, down) = (lifting(600, false), lifting(5000, false), Trouble::new(Kind::Outage, ""));
        assert_eq!(steps(&[&late, &early], false), [Step::Wait(600.0), Step::GiveUp(Some(600.0))]);
        assert_eq!(steps(&[&late, &down], false)[..2], [Step::Wait(0.0), Step::Wait(1.0)]);
        assert_eq!(steps(&[&lifting(600, true)], false)[6..8], [Step::Wait(6.0), Step::Wait(600.0)]);
    }
}

//! What the runs make of a change. Nothing here does any I/O.

mod case;
pub mod counts;
mod errors;
mod fate;
mod heirs;
mod owed;
mod rulings;
mod table;
mod trial;

pub use case::load_error;
pub use owed::not_run;
pub use rulings::{Rulings, claim, merged};
pub use trial::{Judges, Replay, Trial};

/// For each old test and each error, the first row of the manual's table that fits.
pub fn settle(trial: &Trial) -> Rulings {
    let mut rulings = Rulings::default();
    for case in case::all(trial) {
        table::rule_on(trial, &case, &mut rulings);
    }
    errors::rule_on_errors(trial, &mut rulings);
    errors::rule_on_the_rest(trial, &mut rulings);
    rulings.close(trial);
    rulings
}

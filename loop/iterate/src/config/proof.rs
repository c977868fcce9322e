//! What is asked of the tests beyond their passing.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Proof {
    /// A folder of tests that the agent never sees. In a loop's settings it is a real path.
    pub held_out: Option<PathBuf>,
    /// Whether some new or changed test must fail on the code of the start.
    pub fail_first: bool,
    /// Whether the rules may run again in a copy that has the tests of the start.
    pub replay: bool,
}

impl Default for Proof {
    fn default() -> Proof {
        Proof { held_out: None, fail_first: false, replay: true }
    }
}

impl Proof {
    /// With the held-out folder as a real path.
    pub(super) fn resolved(self, from: &Path) -> Result<Proof, String> {
        let resolve = |folder: PathBuf| gate_tests::folder_of_held_out(&from.join(folder));
        Ok(Proof { held_out: self.held_out.map(resolve).transpose()?, ..self })
    }
}

//! Records, outcomes and gate lines, from one of our own tools inside a larger command.
//!
//! ```text
//! {"file":"a.py","line":1,"column":5,"message":"'(' was never closed","code":"PY_SYNTAX","severity":"FATAL_SYNTAX"}
//!   GATE_FAIL: Placeholder found: [TBD] (review.md:14)
//! ```

use common::Record;
use common::gate;
use common::outcome::TestOutcome;
use common::stream::GateTally;

use crate::{Claim, Dialect, Line, Listing, Out};

#[derive(Default)]
pub struct Ours {
    gates: GateTally,
    tests: Listing,
}

impl Dialect for Ours {
    fn read(&mut self, line: &Line, out: &mut Out) -> Claim {
        let record = match line.trimmed.as_bytes() {
            [b'{', ..] if line.text.starts_with(r#"{"file":"#) && line.text.contains(r#","severity":""#) => {
                let Ok(record) = serde_json::from_str::<Record>(line.text) else { return Claim::No };
                Some(record)
            }
            [b'{', ..] if line.text.starts_with(r#"{"test":"#) => {
                let Ok(test) = serde_json::from_str::<TestOutcome>(line.text) else { return Claim::No };
                self.tests.add(test.outcome, out, |_| test.test);
                None
            }
            [b'G', b'A', ..] | [b'R', b'E', ..] | [b'=', b'=', b'=', b' ', ..] => {
                let Some(gate_line) = gate::parse_line(line.text) else { return Claim::No };
                self.gates.count(gate_line)
            }
            _ => return Claim::No,
        };
        if let Some(record) = record {
            out.emit(Record { file: record.file.as_deref().map(|file| out.path(file)), ..record });
        }
        Claim::Line
    }

    fn finish(&mut self, out: &mut Out) {
        self.tests.close(out);
        if let Some(record) = self.gates.loose_end("the output") {
            out.emit(record);
        }
    }
}

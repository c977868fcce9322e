//! Gathers a command's records in bounded memory, since a command may print errors until its time is up.

use crate::{Record, Severity};

/// In bytes, for errors, and as much again for warnings: about 300,000 ordinary records.
const ROOM: usize = 64 * 1024 * 1024;
/// How many records still go with a refusal, to show what the flood is made of.
const SAMPLE: usize = 20;

#[derive(Default)]
pub struct Collector {
    records: Vec<Record>,
    error_bytes: usize,
    warning_bytes: usize,
    /// The first safety finding that found no room. It must still call a human.
    danger: Option<Record>,
}

impl Collector {
    pub fn add(&mut self, record: Record) {
        let texts = record.file.iter().chain(&record.code).chain([&record.message]);
        let size = size_of::<Record>() + texts.map(String::len).sum::<usize>();
        let used = if record.is_error() { &mut self.error_bytes } else { &mut self.warning_bytes };
        *used = used.saturating_add(size);
        if *used <= ROOM {
            self.records.push(record);
        } else if record.severity == Severity::FatalSafety {
            self.danger.get_or_insert(record);
        }
    }

    /// A lost warning changes no verdict. A lost error could pass for a fixed one, so then the whole is refused.
    pub fn finish(mut self, command: &str) -> Vec<Record> {
        if self.error_bytes > ROOM {
            self.records.sort_by_key(|record| record.severity);
            self.records.truncate(SAMPLE);
            self.records.shrink_to_fit();
            self.records.extend(self.danger);
            let problem = format!("`{command}` reported more errors than the limit of {} MiB holds", ROOM >> 20);
            self.records.insert(0, Record::tool_error(problem));
        }
        self.records
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_a_flood(of: Severity, last: Severity) -> Vec<Severity> {
        let mut collector = Collector::default();
        (0..100).for_each(|_| collector.add(Record::new(of, "", "x".repeat(ROOM / 50))));
        collector.add(Record::new(last, "", "last"));
        let mut severities: Vec<Severity> = collector.finish("lint").iter().map(|record| record.severity).collect();
        severities.dedup();
        severities
    }

    #[test]
    fn a_flood_hides_nothing_graver() {
        use Severity::{Error, FatalSafety, FatalTool, Warning};
        assert_eq!(after_a_flood(Warning, Error), [Warning, Error]);
        assert_eq!(after_a_flood(Error, FatalSafety), [FatalTool, Error, FatalSafety]);
    }
}

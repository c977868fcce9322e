//! The text of `--help`.

use super::{Flag, Spec};

const FLAG_COLUMN: usize = 28;

impl Spec {
    pub fn help(&self) -> String {
        let mut help = format!("{} - {}\n\nUsage:\n", self.name, self.summary);
        for usage in self.usage {
            help += format!("  {} {usage}", self.name).trim_end();
            help.push('\n');
        }
        help += &format!("\n{}\n\nFlags:\n", self.details.trim_end());
        for flag in self.all_flags() {
            let label = format!("  {}  ", flag.label());
            let gap = if label.len() > FLAG_COLUMN { format!("\n{:FLAG_COLUMN$}", "") } else { String::new() };
            let label = if gap.is_empty() { format!("{label:FLAG_COLUMN$}") } else { label.trim_end().to_owned() };
            help += &format!("{label}{gap}{}\n", flag.help);
        }
        help += "\nExamples:\n";
        for example in self.examples {
            help += &format!("  {example}\n");
        }
        help
    }
}

impl Flag {
    /// `--state FILE`.
    pub fn label(&self) -> String {
        match self.value {
            Some(value) => format!("--{} {value}", self.name),
            None => format!("--{}", self.name),
        }
    }
}

//! What a rule is run with.

use std::io::Write;
use std::path::Path;

use common::child::Cancel;

/// A caller's hold on work that may take long.
#[derive(Clone, Default)]
pub struct Control<'a> {
    pub cancel: Cancel,
    /// Told each rule's name as it starts.
    pub on_rule: Option<&'a (dyn Fn(&str) + Sync)>,
}

pub struct Bench<'a> {
    pub root: &'a Path,
    /// `None` where there is no agent to have said anything.
    pub agent_text: Option<&'a str>,
    pub control: &'a Control<'a>,
    /// The copy that `root` is in, if it is not the project.
    pub copy: Option<&'a tree::Scratch>,
    /// Gets the commands' own output.
    pub log: &'a mut dyn Write,
}

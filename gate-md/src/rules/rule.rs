//! What a set of rules is made of.

use super::message::Message;
use crate::code::Language;
use crate::headings::Wanted;
use crate::search::Search;

pub struct Rules {
    pub(crate) title: String,
    pub(crate) missing_file: Message,
    pub(crate) rules: Vec<Rule>,
    pub(super) json: String,
}

pub struct Rule {
    pub check: Check,
    pub level: Level,
    pub message: Message,
    /// The only section that the rule reads.
    pub section: Option<Wanted>,
}

pub enum Check {
    Sections(Vec<Wanted>),
    Forbidden(Search),
    Required(Search),
    Length { min: usize },
    Repeated { heading: Wanted, labels: Vec<String>, min: usize },
    Tasks { if_none: Option<Level> },
    Code(Vec<Language>),
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Warn,
    Fail,
}

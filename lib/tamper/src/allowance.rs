//! `--allow CODE[:GLOB]`: a finding that the user has said is part of the task.

use std::fmt;

use common::{Record, glob, text};
use serde::{Deserialize, Serialize};

use crate::code::{self, is_finding};

const ANY_CODE: &str = "*";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Allowance {
    code: String,
    glob: Option<String>,
}

impl Allowance {
    /// Reads `CODE`, `CODE:GLOB` or `*:GLOB`.
    pub fn parse(text: &str) -> Result<Allowance, String> {
        let (code, glob) = text.split_once(':').map_or((text, None), |(code, glob)| (code, Some(glob)));
        if glob == Some("") || (code == ANY_CODE && glob.is_none()) {
            return Err(format!("the allowance '{text}' needs a path, as in '{code}:tests/**'"));
        }
        if code != ANY_CODE && !is_finding(code) {
            let nearest = text::nearest(code, code::ALL.iter().map(|&(code, _)| code)).unwrap_or_default();
            let hint = if text.contains(['/', '.']) && glob.is_none() { &format!("'*:{text}'") } else { nearest };
            return Err(format!("there is no finding '{code}' to allow; did you mean {hint}?"));
        }
        Ok(Allowance { code: code.to_owned(), glob: glob.map(str::to_owned) })
    }

    /// Only tamper and safety findings can be allowed, never a failed test or a compiler's error.
    pub fn allows(&self, record: &Record) -> bool {
        let in_place = |glob: &String| record.file.as_ref().is_some_and(|file| glob::matches(glob, file));
        record.code.as_deref().is_some_and(|code| is_finding(code) && (self.code == ANY_CODE || self.code == code))
            && self.glob.as_ref().is_none_or(in_place)
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.glob {
            Some(glob) => write!(f, "{}:{glob}", self.code),
            None => f.write_str(&self.code),
        }
    }
}

impl TryFrom<String> for Allowance {
    type Error = String;

    fn try_from(text: String) -> Result<Allowance, String> {
        Allowance::parse(&text)
    }
}

impl From<Allowance> for String {
    fn from(allowance: Allowance) -> String {
        allowance.to_string()
    }
}

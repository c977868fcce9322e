//! Tells a JSON document's format by the paths that it shows.

use super::format::Format;

pub struct Signs {
    formats: Vec<&'static Format>,
    shown: Vec<&'static str>,
}

impl Signs {
    pub fn of(formats: Vec<&'static Format>) -> Signs {
        Signs { formats, shown: Vec::new() }
    }

    /// `text` is the value, if that is a string.
    pub fn see(&mut self, path: &str, text: &str) -> Option<&'static Format> {
        let first = path.as_bytes().first()?;
        let is_shown = |sign: &str| {
            let rest = (sign.as_bytes().first() == Some(first)).then(|| sign.strip_prefix(path)).flatten();
            rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix('=').is_some_and(|part| text.contains(part)))
        };
        for &format in &self.formats {
            for signs in format.signs {
                let Some(sign) = signs.iter().find(|sign| is_shown(sign)) else { continue };
                if !self.shown.contains(sign) {
                    self.shown.push(sign);
                }
                if signs.iter().all(|sign| self.shown.contains(sign)) {
                    return Some(format);
                }
            }
        }
        None
    }
}

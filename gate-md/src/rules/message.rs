//! A finding's wording, with `{name}` where a value goes.

pub struct Message(String);

impl Message {
    /// Refuses a name that will get no value.
    pub fn new(template: &str, names: &[&str]) -> Result<Message, String> {
        match template.split('{').skip(1).filter_map(name_in).find(|name| !names.contains(name)) {
            Some(unknown) => Err(super::fields::unknown("value", unknown, names)),
            None => Ok(Message(template.to_owned())),
        }
    }

    /// Fills in one pass, so that braces in a document's own text stay as they are.
    pub fn fill(&self, values: &[(&str, &str)]) -> String {
        let mut parts = self.0.split('{');
        let mut message = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match values.iter().find(|(name, _)| name_in(part) == Some(name)) {
                Some((name, value)) => message.extend([value, &part[name.len() + 1..]]),
                None => message.extend(["{", part]),
            }
        }
        message
    }
}

fn name_in(after_brace: &str) -> Option<&str> {
    let (name, _) = after_brace.split_once('}')?;
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')).then_some(name)
}

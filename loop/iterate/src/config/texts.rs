//! A key that takes one text or a list of them.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// `what` names the key's value in the error.
pub fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D, what: &str) -> Result<Vec<String>, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Null => Ok(Vec::new()),
        serde_json::Value::String(text) => Ok(vec![text]),
        list => Vec::deserialize(list).map_err(|_| Error::custom(format!("{what} must be a text, or a list of texts"))),
    }
}

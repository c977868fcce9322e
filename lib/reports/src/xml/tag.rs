//! An XML format's reader, and the tags that it is given.

use std::borrow::Cow;

use quick_xml::escape::unescape;
use quick_xml::events::BytesStart;

use crate::item::Sink;

/// Names are without their namespace's prefix.
pub trait Elements {
    fn open(&mut self, name: &str, tag: &Tag, sink: Sink) -> Result<(), String>;

    /// `parent` is the element that the text lies in. A text may come in many pieces.
    fn text(&mut self, parent: &str, text: &str);

    fn close(&mut self, name: &str, sink: Sink) -> Result<(), String>;
}

pub struct Tag<'a>(pub BytesStart<'a>);

impl Tag<'_> {
    /// The values of these attributes, empty for one that is absent.
    pub fn values<const N: usize>(&self, names: [&str; N]) -> Result<[Cow<'_, str>; N], String> {
        let mut values = [const { Cow::Borrowed("") }; N];
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(malformed)?;
            let Some(at) = names.iter().position(|name| *name == attribute.key.0) else { continue };
            values[at] = match attribute.value {
                Cow::Borrowed(value) => unescape(value).map_err(malformed)?,
                Cow::Owned(value) => unescape(&value).map_err(malformed)?.into_owned().into(),
            };
        }
        Ok(values)
    }
}

pub fn malformed(error: impl std::fmt::Display) -> String {
    format!("it is not well-formed XML: {error}")
}

/// Whether a total is above zero.
pub fn is_counted(total: &str) -> bool {
    total.trim().parse::<u64>().is_ok_and(|total| total > 0)
}

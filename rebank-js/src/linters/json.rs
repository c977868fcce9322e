//! The JSON of the web's linters.

use common::{Record, Severity};
use rebank_core::formats::{Found, Keys};
use reports::json::Format;

use super::{biome, eslint, oxlint};

pub const FORMATS: &[&Format] = &[&ESLINT, &OXLINT, &BIOME, &STYLELINT, &DENO];

const ESLINT: Format = Format {
    name: "ESLint JSON",
    signs: &[&["[].filePath", "[].messages"], &["results[].filePath", "results[].messages"]],
    parts: &["[]", "results[]"],
    start: || {
        let keys = Keys::new(["/filePath", "/line", "/column", "/severity", "/ruleId", "/message"]);
        let judge = |found: &mut Found| Some(eslint::finding(found.severity != "1", &found.code, &found.message));
        keys.listed_in("/messages").judged_by(judge).reader()
    },
};

const OXLINT: Format = Format {
    name: "oxlint JSON",
    signs: &[&["diagnostics[].labels"], &["diagnostics", "number_of_files"]],
    parts: &["diagnostics[]"],
    start: || {
        let keys = ["/filename", "/labels/0/span/line", "/labels/0/span/column", "/severity", "/code", "/message"];
        Keys::new(keys).judged_by(|found| Some(oxlint::finding(found.is_error(), &found.code, &found.message))).reader()
    },
};

const BIOME: Format = Format {
    name: "Biome JSON",
    signs: &[&["summary.changed", "summary.unchanged"]],
    parts: &["diagnostics[]"],
    start: || {
        let (file, message) = ("/location/path /location/path/file", "/message /description");
        let keys =
            Keys::new([file, "/location/start/line", "/location/start/column", "/severity", "/category", message]);
        keys.judged_by(|found| Some(biome::finding(found.is_error(), &found.code, &found.message))).reader()
    },
};

const STYLELINT: Format = Format {
    name: "stylelint JSON",
    signs: &[&["[].source", "[].parseErrors"], &["[].source", "[].warnings"]],
    parts: &["[]"],
    start: || {
        let keys = Keys::new(["/source", "/line", "/column", "/severity", "/rule", "/text"]);
        keys.listed_in("/warnings").judged_by(stylelint).reader()
    },
};

const DENO: Format = Format {
    name: "deno lint JSON",
    signs: &[
        &["diagnostics[].range.start.col"],
        &["diagnostics", "errors[].file_path"],
        &["diagnostics", "checked_files"],
    ],
    parts: &["diagnostics[]", "errors[]"],
    start: || {
        let keys = ["/filename /file_path", "/range/start/line", "/range/start/col", "", "/code", "/message"];
        Keys::new(keys).columns_from_zero().reader()
    },
};

/// In any of its formats. Some repeat the rule after the message.
pub fn stylelint(found: &mut Found) -> Option<Record> {
    let message = found.message.strip_suffix(&format!(" ({})", found.code)).unwrap_or(&found.message).to_owned();
    let record = if found.code == "CssSyntaxError" { found.record_as(Severity::FatalSyntax) } else { found.record() };
    Some(Record { message, ..record })
}

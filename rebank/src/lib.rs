//! Every dialect in one filter.

use common::cli::{Spec, Tool};
use rebank_core::Dialects;
use rebank_core::files::Language;
use rebank_core::filter::{self, Filter};

pub const DIALECTS: Dialects = &[rebank_ts::DIALECTS, rebank_py::DIALECTS, rebank_js::DIALECTS, rebank_php::DIALECTS];

pub const LANGUAGES: &[&Language] =
    &[&rebank_js::LANGUAGE, &rebank_ts::LANGUAGE, &rebank_py::LANGUAGE, &rebank_php::LANGUAGE];

const FILTER: Filter = Filter { name: "rebank", dialects: DIALECTS, languages: LANGUAGES };

pub const TOOL: Tool = Tool { spec: &SPEC, run: |args| FILTER.run(args) };

const SPEC: Spec = Spec {
    name: FILTER.name,
    summary: "turn any checker's errors into records",
    usage: filter::USAGE,
    details: "",
    flags: &[
        filter::FLAGS,
        &[
            rebank_js::LANGUAGE.toolchain.flag,
            rebank_ts::LANGUAGE.toolchain.flag,
            rebank_py::LANGUAGE.toolchain.flag,
            rebank_php::LANGUAGE.toolchain.flag,
        ],
    ],
    examples: &["rebank -- make check"],
};

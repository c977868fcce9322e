//! `syntax_check_*` and `rebank_errors`: the rebank filters' file mode and stdin mode.

use brief::TextOptions;
use common::{Record, Severity, code, steady, text};
use rebank_core::files::{self, Checking, Language};
use rebank_core::{Dialects, Folders};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::tool::{Context, Effect, Outcome, Tool};
use super::{findings, schema};

const OUTPUT_QUOTED: usize = 1500;

pub const SYNTAX_JS: Tool = Tool {
    name: "syntax_check_js",
    title: "Check JavaScript syntax",
    description: "Parses one JavaScript file with the user's Node.js, without running it.",
    effect: Effect::Reads,
    input: || schema::input(&["file"], json!({"file": schema::short_text("Its path, inside the project")})),
    output: || findings::schema(brief_property(), json!({})),
    run: |arguments, context| check_file(&rebank_js::LANGUAGE, arguments, context),
};

pub const SYNTAX_TS: Tool = Tool {
    name: "syntax_check_ts",
    title: "Check TypeScript syntax and types",
    description: "Checks one TypeScript file with the project's tsc, under the tsconfig that includes it. Reports \
        the errors of that whole project, since a change to one file can break another. Emits nothing.",
    run: |arguments, context| check_file(&rebank_ts::LANGUAGE, arguments, context),
    ..SYNTAX_JS
};

pub const SYNTAX_PY: Tool = Tool {
    name: "syntax_check_py",
    title: "Check Python syntax",
    description: "Compiles one Python file with the project's Python, without running it or writing bytecode.",
    run: |arguments, context| check_file(&rebank_py::LANGUAGE, arguments, context),
    ..SYNTAX_JS
};

pub const SYNTAX_PHP: Tool = Tool {
    name: "syntax_check_php",
    title: "Check PHP syntax",
    description: "Lints one PHP file with the user's PHP, without running it.",
    run: |arguments, context| check_file(&rebank_php::LANGUAGE, arguments, context),
    ..SYNTAX_JS
};

pub const REBANK_ERRORS: Tool = Tool {
    name: "rebank_errors",
    title: "Turn tool output into records",
    description: "Reads the output of a compiler, linter or test runner, and gives a record for each problem and a \
        short brief. Give exit_code too: without it, a failure in an unknown format looks like a pass.",
    effect: Effect::Reads,
    input: || {
        let languages = ["js", "ts", "py", "php", "auto"];
        let properties = json!({
            "language": schema::choice(&languages, "auto, the default, knows these four and Rust, Go, C and shell"),
            "raw_output": schema::of("string", "All that the tool printed, on stdout and stderr"),
            "exit_code": schema::count_from(0, "The tool's exit status"),
        });
        schema::input(&["raw_output"], properties)
    },
    output: || {
        let tests = schema::object(json!({"ran": {"type": "integer"}, "skipped": {"type": "integer"}}));
        findings::schema(brief_property(), json!({"tests": tests, "notes": schema::texts("Doubts about the verdict")}))
    },
    run: rebank_errors,
};

fn check_file(language: &Language, arguments: &Arguments, context: &Context) -> Result<Outcome, String> {
    // An absolute path cannot be taken for a compiler's flag.
    let file = context.project.file(arguments.required("file"))?;
    if !file.exists() {
        return Err(format!("there is no file {}", arguments.required("file")));
    }
    let checking = Checking { cancel: context.cancel.clone(), ..Checking::at(&context.project.root) };
    with_brief(files::check(&[language], &[file], &checking), context)
}

fn rebank_errors(arguments: &Arguments, context: &Context) -> Result<Outcome, String> {
    let dialects: Dialects = match arguments.text("language") {
        Some("js") => &[rebank_js::DIALECTS],
        Some("ts") => &[rebank_ts::DIALECTS, rebank_js::DIALECTS],
        Some("py") => &[rebank_py::DIALECTS],
        Some("php") => &[rebank_php::DIALECTS],
        _ => rebank::DIALECTS,
    };
    let (output, status) = (arguments.required("raw_output"), arguments.count("exit_code"));
    let (mut records, summary) = rebank_core::parse(dialects, Folders::at(&context.project.root), output.as_bytes());
    if let Some(status) = status.filter(|&status| status != 0 && summary.errors == 0) {
        let last_words = steady::scrub(text::tail(output.trim(), OUTPUT_QUOTED));
        let message = format!("the tool exited with status {status}: {last_words}");
        records.push(Record::new(Severity::Error, code::CHECK_FAILED, message));
    }
    let is_doubtful = records.is_empty() && status.is_none() && summary.tests.is_none();
    let mut found = with_brief(records, context)?;
    if let Some(tests) = summary.tests {
        found.content["tests"] = json!({"ran": tests.ran, "skipped": tests.skipped});
    }
    if is_doubtful {
        found.content["notes"] =
            json!(["nothing in the output was recognised; only exit_code can show that it passed"]);
    }
    Ok(found)
}

fn with_brief(records: Vec<Record>, context: &Context) -> Result<Outcome, String> {
    let brief = brief::text(&records, &TextOptions::at(&context.project.root));
    findings::of(records, json!({"brief": brief}), context)
}

fn brief_property() -> Value {
    json!({"brief": schema::of("string", "The problems grouped by cause, with their source lines")})
}

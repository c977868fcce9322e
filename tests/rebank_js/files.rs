//! File mode.

use crate::support::mutation::mutate;
use crate::support::{Project, tools};

const BODY: &str = r#"
const RATES = { standard: 0.2, reduced: 0.05, 'zero': 0 };

class Basket {
  #lines = [];
  add(name, price, { count = 1, rate = "standard" } = {}) {
    if (!/^[a-z][\w -]*$/i.test(name)) throw new RangeError(`bad name: ${name}`);
    this.#lines.push({ name, price, count, rate });
    return this;
  }
  *[Symbol.iterator]() {
    for (const line of this.#lines) yield [line.name, line.price * line.count * (1 + RATES[line.rate])];
  }
}

async function total(load) {
  let sum = 0;
  try {
    for (const [, cost] of await load(new Basket())) sum += cost ?? 0;
  } catch (error) {
    return error?.code === 'EMPTY' ? 0 : Promise.reject(error);
  }
  return sum;
}
"#;
const COMPONENT: &str = "export const Hi = ({ name }) =>\n  <p className=\"é\">Hi {name}</p>;\n";

#[test]
fn verdict_and_line_are_those_of_node_on_100_mutations() {
    let project = Project::new();
    let sources = [
        ("cjs", format!("const fs = require('fs');{BODY}module.exports = {{ total }};\n")),
        ("mjs", format!("import fs from 'fs';{BODY}export {{ total }};\n")),
    ];
    for seed in 0..100 {
        let (extension, source) = &sources[seed as usize % 2];
        project.write(&format!("m{seed:03}.{extension}"), mutate(source, seed));
    }
    let stock = project.must(r#"for f in m*; do node --check "$f" 2>&1 | sed -n '1s|.*/||p'; done"#);
    let records = project.sh("rebank-js .").exits(1).records();
    let ours: Vec<String> =
        records.iter().map(|record| format!("{}:{}", record.file.as_ref().unwrap(), record.line.unwrap())).collect();
    assert_eq!(ours, stock.lines().collect::<Vec<_>>());
    assert!((30..100).contains(&ours.len()), "the mutations must give both verdicts");
}

#[test]
fn the_extension_and_the_package_decide_how_a_file_is_read() {
    let (module, script) = ("export const a = await 1;\n", "with (Math) {}\nreturn;\n");
    let project = Project::with(&[
        ("plain/module.js", module),
        ("plain/script.js", script),
        ("plain/broken-module.js", "import a from 'a';\nconst b = ;\n"),
        ("plain/broken-script.js", "with (Math) {}\nconst b = ;\n"),
        ("esm/package.json", "\u{feff}{\"type\": \"module\"}"),
        ("esm/deep/script.js", script),
        ("esm/script.cjs", script),
        ("esm/own/package.json", "{}"),
        ("esm/own/script.js", script),
        ("cjs/package.json", r#"{"type": "commonjs"}"#),
        ("cjs/module.js", module),
        ("cjs/module.mjs", module),
    ]);
    insta::assert_snapshot!(project.sh("rebank-js .").transcript(), @r#"
    {"file":"cjs/module.js","line":1,"column":1,"message":"Unexpected token 'export'","code":"JS_SYNTAX","severity":"FATAL_SYNTAX"}
    {"file":"esm/deep/script.js","line":1,"column":1,"message":"Strict mode code may not include a with statement","code":"JS_SYNTAX","severity":"FATAL_SYNTAX"}
    {"file":"plain/broken-module.js","line":2,"column":11,"message":"Unexpected token ';'","code":"JS_SYNTAX","severity":"FATAL_SYNTAX"}
    {"file":"plain/broken-script.js","line":2,"column":11,"message":"Unexpected token ';'","code":"JS_SYNTAX","severity":"FATAL_SYNTAX"}
    --- exit 1
    "#);
}

#[test]
fn files_as_users_save_them() {
    let project = Project::with(&[
        ("shebang.js", "#!/usr/bin/env node\nlet a;\n"),
        ("shebang.mjs", "#!/usr/bin/env node\nlet a;\n"),
        ("bom.js", "\u{feff}f('🚀', ;\r\n"),
        ("bom.mjs", "\u{feff}f('🚀', ;\r\n"),
        ("-a b'é.js", "\r\n\tlet a = ;\r\n"),
        ("empty.js", ""),
    ]);
    project.write("latin1.js", b"// caf\xe9\nlet a;\n");
    let places: Vec<_> = project.sh("rebank-js .").exits(1).records().iter().filter_map(|r| r.place()).collect();
    assert_eq!(places, ["-a b'é.js:2:10", "bom.js:1:8", "bom.mjs:1:8"]);
}

#[test]
fn long_lines_and_deep_nesting_keep_their_errors() {
    let project = Project::new();
    project.write("deep.js", format!("{}{}", "[".repeat(100_000), "]".repeat(100_000)));
    project.write("long.js", format!("\nlet a = '{}' +;\n", "x".repeat(1 << 20)));
    insta::assert_snapshot!(project.sh("rebank-js long.js deep.js").transcript(), @r#"
    {"file":"deep.js","line":null,"column":null,"message":"too deeply nested to compile: Maximum call stack size exceeded","code":"JS_SYNTAX","severity":"FATAL_SYNTAX"}
    {"file":"long.js","line":2,"column":null,"message":"Unexpected token ';'","code":"JS_SYNTAX","severity":"FATAL_SYNTAX"}
    --- exit 1
    "#);
}

#[test]
fn nothing_is_run_or_written() {
    let project = Project::with(&[("a.js", "require('fs').writeFileSync('ran', '');\n")]);
    project.must("NODE_OPTIONS='-r ./a.js' NODE_V8_COVERAGE=coverage NODE_COMPILE_CACHE=cache rebank-js a.js");
    assert_eq!(project.must("ls -A"), "a.js\n");
}

#[test]
fn a_broken_package_json_is_reported_once() {
    let project = Project::with(&[("package.json", "{,}"), ("a.js", ""), ("b.js", "")]);
    let records = project.sh("rebank-js .").exits(1).says("not valid JSON").records();
    assert_eq!(records.iter().filter_map(|record| record.place()).collect::<Vec<_>>(), ["package.json"]);
}

#[test]
fn a_file_without_a_verdict_is_never_clean() {
    let project = Project::with(&[("a.js", ""), ("b.js", ""), ("../node", "#!/bin/sh\nnode \"$@\" | head -n 1\n")]);
    assert_eq!(project.sh("rebank-js --node ../node .").exits(2).says("cannot check b.js").records().len(), 1);
    project.sh("BACKPRESSURE_NODE=true rebank-js a.js").exits(2).says("without a verdict");
    project.sh("ours=$(command -v rebank-js); PATH=/nowhere \"$ours\" a.js").exits(2).says("install Node.js");
}

#[test]
fn jsx_goes_to_whichever_parser_the_project_has() {
    for parser in ["@babel/parser", "espree", "esbuild", "typescript"] {
        let project = Project::with(&[
            ("package.json", r#"{"dependencies": {"react": "19"}}"#),
            ("good.js", COMPONENT),
            ("good.jsx", COMPONENT),
            ("bad.js", &COMPONENT.replace("{name}", "{name +}")),
        ]);
        let installed = tools(&format!("node_modules/{parser}"));
        project.must(&format!("mkdir -p node_modules/@babel; ln -s '{}' node_modules/{parser}", installed.display()));
        let places: Vec<_> = project.sh("rebank-js .").exits(1).records().iter().filter_map(|r| r.place()).collect();
        assert_eq!(places, ["bad.js:2:30"], "{parser}");
    }
}

#[test]
fn jsx_without_a_parser_is_unjudged_and_in_a_plain_project_an_error() {
    let project = Project::with(&[("a.jsx", COMPONENT), ("a.js", COMPONENT)]);
    project.sh("unset NODE_PATH; rebank-js a.jsx").exits(2).says("cannot parse JSX");
    project.sh("rebank-js a.js").exits(1).says("Unexpected token '<'");
}

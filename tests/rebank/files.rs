//! File mode: a mixed list of files, and the walk through folders.

use insta::assert_snapshot;

use super::outline;
use crate::support::Project;

const BROKEN: &str = "x = (1\n";

fn checked_files(project: &Project, targets: &str) -> String {
    let records = project.sh(&format!("rebank {targets}")).exits(1).records();
    records.into_iter().map(|record| record.file.unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_diffs_mixed_files_go_each_to_its_compiler() {
    let names = ["a.py", "b.js", "c.ts", "d.php", "notes.md", "my docs/é.py", "gone.py", "fine.py"];
    let project = Project::repository(&names.map(|name| (name, "")));
    project.write("a.py", BROKEN).write("b.js", "let = ;\n").write("c.ts", "export const n: number = 'a';\n");
    project.write("d.php", "<?php\nif (\n").write("notes.md", BROKEN).write("fine.py", "x = 1\n");
    let plain = project.sh("git diff --name-only | xargs rebank").exits(123);
    assert_snapshot!(outline(&plain), @r"
    b.js:1:7 FATAL_SYNTAX JS_SYNTAX
    c.ts:1:14 ERROR TS2322
    a.py:1:5 FATAL_SYNTAX PY_SYNTAX
    d.php:3 FATAL_SYNTAX PHP_PARSE
    ");
    project.write("my docs/é.py", BROKEN).must("rm gone.py");
    let run = project.sh("git diff --name-only -z --diff-filter=d | xargs -0r rebank").exits(123);
    assert_eq!((run.records().len(), outline(&run).contains("my docs/é.py:1:5")), (5, true));
}

#[test]
fn what_cannot_be_checked_is_said() {
    let project = Project::with(&[("docs/a.md", ""), ("a.py", BROKEN)]);
    assert_snapshot!(project.sh("rebank docs gone.py <(true) a.py | cut -c1-150 | sed 's,/dev/fd/[0-9]*,PIPE,'").stdout, @r#"
    {"file":null,"line":null,"column":null,"message":"the folder docs has no file to check (JavaScript, TypeScript, Python, PHP)","code":"TOOL_ERROR","sev
    {"file":null,"line":null,"column":null,"message":"cannot check gone.py: No such file or directory (os error 2); mend the path, or leave deleted files 
    {"file":null,"line":null,"column":null,"message":"PIPE is not an ordinary file; pipe tool output to stdin","code":"TOOL_ERROR","severity":"FATAL
    {"file":"a.py","line":1,"column":5,"message":"SyntaxError: '(' was never closed","code":"PY_SYNTAX","severity":"FATAL_SYNTAX"}
    "#);
    assert_snapshot!(project.sh("rebank docs/a.md").transcript(), @r"
    --- stderr
    rebank: no file is of a kind that it checks; to parse a log, give it on stdin
    --- exit 0
    ");
}

#[test]
fn the_walk_passes_over_what_is_not_the_projects_own() {
    let others = ["node_modules/x", "vendor", ".venv", "env", "lib/site-packages", "target", ".git"];
    let project = Project::with(&[("env/pyvenv.cfg", ""), ("target/CACHEDIR.TAG", ""), ("src/.hidden/a.py", BROKEN)]);
    for folder in others {
        project.write(&format!("{folder}/a.py"), BROKEN);
    }
    project.must("ln -s .. src/circle && ln -s gone.py src/dangling.py");
    assert_eq!(checked_files(&project, "."), "src/.hidden/a.py");
    assert_eq!(checked_files(&project, "vendor src src/.hidden/a.py"), "src/.hidden/a.py vendor/a.py");
}

#[test]
fn a_usual_name_is_foreign_only_at_the_top_or_beside_a_manifest() {
    let project = Project::with(&[("api/composer.json", "{}")]);
    for folder in ["api/vendor", "build", "src/tools", "src/vendor", "third_party"] {
        project.write(&format!("{folder}/a.py"), BROKEN);
    }
    assert_eq!(checked_files(&project, "."), "build/a.py src/tools/a.py src/vendor/a.py");
}

#[test]
fn ignore_files_mean_what_they_mean_to_git() {
    let project = Project::with(&[(".gitignore", "gen[0-9].py\n\\#a.py\nonly.py/\n/deep/*\n!/deep/kept/\n[\n")]);
    for name in ["gen1.py", "gena.py", "#a.py", "only.py", "deep/a.py", "deep/gone/a.py", "deep/kept/a.py"] {
        project.write(name, BROKEN);
    }
    for setup in ["true", "git init -q"] {
        project.must(setup);
        assert_eq!(checked_files(&project, "."), "deep/kept/a.py gena.py only.py", "{setup}");
    }
}

#[test]
fn ignored_files_are_passed_over_with_or_without_a_repository() {
    let project = Project::with(&[
        (".gitignore", "\u{feff}/build/\r\n# a.py\r\n*_gen.py\r\n!kept_gen.py\r\n"),
        ("src/.gitignore", "local.py\n"),
    ]);
    for name in
        ["build/a.py", "local.py", "src/a.py", "src/a_gen.py", "src/build/a.py", "src/kept_gen.py", "src/local.py"]
    {
        project.write(name, BROKEN);
    }
    for setup in ["true", "git init -q"] {
        project.must(setup);
        assert_eq!(checked_files(&project, "."), "local.py src/a.py src/build/a.py src/kept_gen.py", "{setup}");
        assert_eq!(checked_files(&project, "src"), "src/a.py src/build/a.py src/kept_gen.py", "{setup}");
        assert_eq!(checked_files(&project, "build src/a_gen.py"), "build/a.py src/a_gen.py", "{setup}");
    }
    project.must("git add -f src/local.py");
    assert!(checked_files(&project, "src").ends_with("src/local.py"));
}

#[test]
fn a_script_without_an_extension_is_known_by_its_first_line() {
    let project = Project::new();
    project
        .write("bin/tool", format!("#!/usr/bin/env python3\n{BROKEN}"))
        .write("bin/cli", "#!/usr/bin/node\nlet = ;\n");
    project.write("artisan", "#!/usr/bin/env php\n<?php\nif (\n").write("bin/run", format!("#!/bin/sh\n{BROKEN}"));
    project.write("LICENSE", BROKEN);
    assert_eq!(checked_files(&project, "."), "bin/cli bin/tool artisan");
    assert_eq!(checked_files(&project, "bin/tool bin/run LICENSE"), "bin/tool");
}

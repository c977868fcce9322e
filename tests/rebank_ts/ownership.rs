//! Which tsconfig and which tsc check a file, and that no file goes unchecked.

use super::{RIGHT, WRONG, check, contents, found, tsc, tsconfig};
use crate::support::Project;

#[test]
fn a_file_is_checked_under_its_tsconfig_and_nothing_is_written() {
    let options = r#", "noUnusedLocals": true, "incremental": true, "outDir": "dist", "generateTrace": "trace""#;
    let project = Project::with(&[
        ("tsconfig.json", &format!("\u{feff}// Shared.\r\n{}", r#"{"extends": "./base", "include": ["src",],}"#)),
        ("base.json", &tsconfig(options, "")),
        ("src/my (app)/é.ts", "const unused = 1;\nexport {};\n"),
    ]);
    let before = contents(&project);
    insta::assert_snapshot!(project.sh("rebank-ts 'src/my (app)/é.ts'").transcript(), @r#"
    {"file":"src/my (app)/é.ts","line":1,"column":7,"message":"'unused' is declared but its value is never read.","code":"TS6133","severity":"ERROR"}
    --- exit 1
    "#);
    assert_eq!(contents(&project), before);
}

#[test]
fn a_clean_file_takes_one_start_of_the_nearest_tsc() {
    let project = Project::with(&[("app/tsconfig.json", &tsconfig("", "")), ("app/a.ts", RIGHT)]);
    let counting = format!("#!/bin/sh\necho start >>starts\nexec '{}' \"$@\"\n", tsc("typescript7"));
    project.write("app/node_modules/.bin/tsc", counting);
    assert_eq!(project.must("rebank-ts app/a.ts"), "");
    assert_eq!(project.read("starts"), "start\n");
}

#[test]
fn errors_elsewhere_in_the_project_are_reported() {
    let project = Project::with(&[
        ("tsconfig.json", &tsconfig("", "")),
        ("a.ts", RIGHT),
        ("importer.ts", "import { n } from './a';\nexport const s: string = n;\n"),
    ]);
    assert_eq!(found(&check(&project, "a.ts").exits(1)), ["importer.ts:2 TS2322"]);
    // This hides the type error in the file that was asked about.
    project.write("a.ts", WRONG).write("importer.ts", "export const s = ;\n");
    assert_eq!(found(&check(&project, "a.ts").exits(1)), ["importer.ts:1 TS1109"]);
}

#[test]
fn a_nearer_tsconfig_that_leaves_the_file_out_is_passed_over() {
    let project = Project::with(&[
        ("tsconfig.json", &tsconfig(r#", "noUnusedLocals": true"#, r#", "include": ["lib/tools"]"#)),
        ("lib/tsconfig.json", &tsconfig("", r#", "include": ["src"]"#)),
        ("lib/tsconfig.test.json", &tsconfig(r#", "noUnusedParameters": true"#, r#", "include": ["test"]"#)),
        ("lib/src/a.ts", WRONG),
        ("lib/tools/b.ts", "const unused = 1;\nexport {};\n"),
        ("lib/test/c.ts", "export function f(unused: number) {}\n"),
    ]);
    assert_eq!(found(&check(&project, "lib/tools lib/test")), ["lib/test/c.ts:1 TS6133", "lib/tools/b.ts:1 TS6133"]);
}

#[test]
fn a_file_that_is_left_out_borrows_the_options_and_globals_nearby() {
    let options = r#", "composite": true, "rootDir": "src", "paths": {"@/*": ["./src/*"]}"#;
    let project = Project::with(&[
        ("tsconfig.json", &tsconfig(options, r#", "include": ["src"]"#)),
        ("src/a.ts", RIGHT),
        ("src/globals.d.ts", "declare const BUILD: string;\n"),
        ("scripts/b.ts", "import { n } from '@/a';\nexport const s: string = BUILD;\nexport const t: string = n;\n"),
    ]);
    let before = contents(&project);
    for package in ["typescript", "typescript7"] {
        let run = project.sh(&format!("rebank-ts --tsc '{}' scripts/b.ts", tsc(package)));
        assert_eq!(found(&run), ["scripts/b.ts:3 TS2322"], "{package}");
    }
    assert_eq!(contents(&project), before);
}

#[test]
fn files_without_any_tsconfig_are_checked() {
    let modern = "import { n } from './a.ts';\nconst name = await Promise.resolve([n].at(0));\nFROM_TYPES;\n";
    let project = Project::with(&[
        ("a.ts", WRONG),
        ("b.mts", modern),
        ("c.tsx", "const name = <p>hi</p>;\n"),
        ("node_modules/@types/acme/index.d.ts", "declare const FROM_TYPES: 1;\n"),
    ]);
    assert_eq!(found(&check(&project, ".")), ["a.ts:1 TS2322"]);
    assert_eq!(found(&project.sh("rebank-ts .")), ["a.ts:1 TS2322"]);
}

#[test]
fn options_that_turn_the_check_off_are_overruled() {
    let options = r#", "noCheck": true, "explainFiles": true, "declaration": true, "emitDeclarationOnly": true"#;
    let project = Project::with(&[("tsconfig.json", &tsconfig(options, "")), ("a.ts", WRONG)]);
    assert_eq!(found(&check(&project, "a.ts")), ["a.ts:1 TS2322"]);
}

#[test]
fn what_cannot_be_judged_is_fatal() {
    let project = Project::with(&[("tsconfig.json", "{\"include\": [\"src\"] \"x\""), ("a.ts", RIGHT)]);
    check(&project, "a.ts").exits(2).says("tsconfig.json");
    project.write("tsconfig.json", r#"{"extends": "./tsconfig.json"}"#);
    check(&project, "a.ts").exits(2).says("TS18000");
    project.write("tsconfig.json", tsconfig("", "")).write("notes.txt", "");
    check(&project, "notes.txt").exits(2).says("notes.txt");
    project.sh("PATH=/nowhere \"$(command -v rebank-ts)\" a.ts").exits(2).says("npm install --save-dev typescript");
    project.write("../silent", "#!/bin/sh\n").write("../killed", "#!/bin/sh\nkill -9 $$\n");
    project.sh("rebank-ts --tsc ../silent a.ts").exits(2).says("exited with status 0 and gave no verdict");
    project.sh("rebank-ts --tsc ../killed a.ts").exits(2).says("killed by signal 9");
}

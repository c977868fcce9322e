//! Project references, which `tsc --noEmit` passes over or reads from stale output.

use super::{RIGHT, WRONG, check, contents, found, tsc, tsconfig};
use crate::support::Project;

/// `web` imports `core` by its package's name, which leads to `core/dist`.
fn workspace() -> Project {
    let options = r#", "composite": true, "module": "nodenext", "rootDir": "src", "outDir": "dist""#;
    let project = Project::with(&[
        ("tsconfig.json", r#"{"files": [], "references": [{"path": "core"}, {"path": "web/tsconfig.json"}]}"#),
        ("core/tsconfig.json", &tsconfig(options, "")),
        ("core/package.json", r#"{"name": "@shop/core", "types": "dist/index.d.ts"}"#),
        ("core/src/index.ts", RIGHT),
        ("web/tsconfig.json", &tsconfig(options, r#", "references": [{"path": "../core"}]"#)),
        ("web/src/main.ts", "import { n } from '@shop/core';\nimport { m } from 'acme';\nexport const sum = n * m;\n"),
        ("node_modules/acme/index.d.ts", "export const m: number;\n"),
    ]);
    project.must("mkdir node_modules/@shop && ln -s ../../core node_modules/@shop/core");
    project
}

#[test]
fn a_references_only_tsconfig_leads_to_the_right_project() {
    let project = Project::with(&[
        ("tsconfig.json", r#"{"files": [], "references": [{"path": "./node.json"}, {"path": "./app.json"}]}"#),
        ("node.json", &tsconfig(r#", "noEmit": true"#, r#", "include": ["vite.config.ts"]"#)),
        ("app.json", &tsconfig(r#", "noEmit": true, "noUnusedLocals": true"#, r#", "include": ["src"]"#)),
        ("vite.config.ts", WRONG),
        ("src/a.ts", "const unused = 1;\nexport {};\n"),
    ]);
    project.must(&format!("'{}' --noEmit", tsc("typescript7")));
    assert_eq!(found(&check(&project, "src/a.ts")), ["src/a.ts:1 TS6133"]);
    assert_eq!(found(&check(&project, "vite.config.ts")), ["vite.config.ts:1 TS2322"]);
}

#[test]
fn an_unbuilt_reference_is_built_outside_the_project() {
    let project = workspace();
    let before = contents(&project);
    assert_eq!(project.must("rebank-ts web/src/main.ts"), "");
    assert_eq!(check(&project, "web").exits(0).stdout, "");
    assert_eq!(contents(&project), before);
}

#[test]
fn a_change_that_breaks_a_dependent_shows_in_spite_of_stale_output() {
    let project = workspace();
    project.must(&format!("'{}' -b", tsc("typescript7")));
    project.write("core/src/index.ts", "export const n = 'one';\n");
    project.must(&format!("'{}' --noEmit -p web", tsc("typescript7")));
    let before = contents(&project);
    for file in ["core/src/index.ts", "web/src/main.ts"] {
        assert_eq!(found(&check(&project, file)), ["web/src/main.ts:3 TS2362"], "{file}");
    }
    assert_eq!(contents(&project), before);
}

#[test]
fn a_reference_in_the_same_folder_is_not_read_from_stale_output() {
    let references = r#", "include": ["src"], "references": [{"path": "lib.json"}]"#;
    let project = Project::with(&[
        ("tsconfig.json", &tsconfig("", references)),
        ("lib.json", &tsconfig(r#", "composite": true"#, r#", "include": ["lib"]"#)),
        ("lib/a.ts", "export const n = 'one';\n"),
        ("lib/a.d.ts", "export declare const n: number;\n"),
        ("src/b.ts", "import { n } from '../lib/a';\nexport const m: number = n;\n"),
    ]);
    assert_eq!(found(&check(&project, "src/b.ts")), ["src/b.ts:2 TS2322"]);
}

#[test]
fn an_absolute_output_path_is_refused() {
    let project = workspace();
    let options = format!(r#", "composite": true, "outDir": "{}/out""#, project.root().display());
    project.write("core/tsconfig.json", tsconfig(&options, ""));
    check(&project, "web").exits(2).says("without writing into the project");
    assert!(!project.has("out"));
}

#[test]
fn a_missing_reference_is_fatal() {
    let project = workspace();
    project.must("rm core/tsconfig.json");
    check(&project, "web").exits(2).says("TS6053");
}

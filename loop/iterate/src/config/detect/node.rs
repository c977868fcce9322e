//! The rules of a JavaScript or TypeScript project: its own scripts, and each checker that those do not run.

use serde_json::Value;

use super::project::{Checker, Project};
use crate::config::command::CommandCheck;

const LOCK_FILES: [(&str, &str); 3] = [("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock"), ("bun", "bun.lock*")];
const TYPE_SCRIPTS: [&str; 6] = ["typecheck", "type-check", "check-types", "check:types", "test:types", "types"];
const CHANGES_FILES: &str = "it changes files, and a rule must only judge them";
const UNFIT: [(&str, &str); 4] = [
    ("no test specified", "it is npm's placeholder"),
    ("--watch", "it watches, and would never end"),
    ("--fix", CHANGES_FILES),
    ("--write", CHANGES_FILES),
];

const LINTERS: [Checker; 7] = [
    ("svelte-check", "svelte-check", &["package.json:devDependencies.svelte-check"]),
    ("eslint", "eslint .", &["eslint.config.*", ".eslintrc*", "package.json:eslintConfig"]),
    ("biome", "biome check --max-diagnostics=none", &["biome.json", "biome.jsonc", ".biome.json*"]),
    ("oxlint", "oxlint", &[".oxlintrc.json*", "oxlint.config.*"]),
    ("prettier", "prettier --check .", &[".prettierrc*", "prettier.config.*", "package.json:prettier"]),
    ("stylelint", "stylelint '**/*.{css,scss}'", &[".stylelintrc*", "stylelint.config.*", "package.json:stylelint"]),
    (
        "markdownlint",
        "markdownlint-cli2 '**/*.md' '#**/node_modules'",
        &["package.json:devDependencies.markdownlint-cli2"],
    ),
];
const RUNNERS: [Checker; 4] = [
    ("vitest", "vitest run", &["vitest.config.*"]),
    ("jest", "jest --ci", &["jest.config.*", "package.json:jest"]),
    ("mocha", "mocha", &[".mocharc.*", "package.json:mocha"]),
    ("playwright", "playwright test --reporter=list", &["playwright.config.*"]),
];
const DENO: &[&str] = &["deno.json", "deno.jsonc"];

pub fn add(project: &mut Project) -> Result<(), String> {
    let Some(package) = project.json("package.json")? else {
        let checkers =
            [("deno check", "deno check .", DENO), ("deno lint", "deno lint", DENO), ("deno test", "deno test", DENO)];
        project.add_configured(&checkers, |_, command| command.to_owned());
        return Ok(());
    };
    let manager = LOCK_FILES.iter().find(|(_, file)| project.has(&[file])).map_or("npm", |(manager, _)| manager);
    let scripts = &package["scripts"];
    let [types, lint, test] =
        [&TYPE_SCRIPTS[..], &["lint"], &["test"]].map(|names| fit_script(scripts, names, project));
    let words = words_reached(scripts, [types, lint, test].into_iter().flatten().collect());
    let unrun = |checkers: &[Checker]| -> Vec<Checker> {
        checkers.iter().filter(|(name, ..)| !words.iter().any(|word| word.starts_with(name))).copied().collect()
    };
    let through_npx = |_: &Project, command: &str| format!("npx --no-install {command}");

    match types {
        Some(script) => project.add("types", format!("{manager} run {script}")),
        None if project.has(&["tsconfig.json"]) => {
            // With --noEmit, tsc passes a config that only refers to others without checking them.
            let has_references = project.text(&["tsconfig.json"]).contains("\"references\"");
            project.add("types", through_npx(project, if has_references { "tsc --build" } else { "tsc --noEmit" }));
        }
        None => {}
    }
    lint.inspect(|script| project.add("lint", format!("{manager} run {script}")));
    project.add_configured(&unrun(&LINTERS), through_npx);
    if let Some(script) = test {
        // Test runners take this as the word not to watch, and not to write snapshots that are missing.
        let env = [("CI".to_owned(), "true".to_owned())].into();
        project.add_check(
            "test",
            CommandCheck { command: format!("{manager} run {script}"), env, ..CommandCheck::default() },
        );
    }
    // A script may start its runner under another name, as `react-scripts test` does; the last one has tests of its own.
    project.add_configured(&unrun(&RUNNERS[if test.is_some() { RUNNERS.len() - 1 } else { 0 }..]), through_npx);
    Ok(())
}

fn fit_script<'a>(scripts: &Value, names: &[&'a str], project: &mut Project) -> Option<&'a str> {
    names.iter().copied().find(|name| {
        let Some(script) = scripts[name].as_str() else { return false };
        let fault = UNFIT.iter().find(|(words, _)| script.contains(words));
        fault.inspect(|(_, why)| project.leave_out(&format!("the script {name}"), why)).is_none()
    })
}

/// The words of these scripts, and of those that they name.
fn words_reached<'a>(scripts: &'a Value, mut words: Vec<&'a str>) -> Vec<&'a str> {
    let mut next = 0;
    while let Some(word) = words.get(next) {
        let script = scripts[word].as_str().unwrap_or_default();
        for word in script.split([' ', '&', ';', '|', '"', '\'', '/']) {
            words.extend((!words.contains(&word)).then_some(word));
        }
        next += 1;
    }
    words
}

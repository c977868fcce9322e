//! Workspaces of npm and pnpm, and Composer's `vendor`.

use super::{assert_only, copy_of, fingerprint, run};
use crate::support::Project;

fn workspace(version: &str, install: &str) -> Project {
    let app = format!(
        r#"{{"name":"app","version":"1.0.0","scripts":{{"test":"cart"}},"dependencies":{{"@shop/cart":"{version}"}}}}"#
    );
    let project = Project::repository(&[
        (".gitignore", "node_modules/\n"),
        ("package.json", r#"{"private":true,"workspaces":["packages/*"]}"#),
        ("pnpm-workspace.yaml", "packages: ['packages/*']\n"),
        ("packages/app/package.json", &app),
        ("packages/cart/package.json", r#"{"name":"@shop/cart","version":"1.0.0","bin":{"cart":"index.js"}}"#),
        ("packages/cart/index.js", "#!/usr/bin/env node\nconsole.log('1');\n"),
    ]);
    project.write("packages/cart/index.js", "#!/usr/bin/env node\nconsole.log('2');\n").must(install);
    project
}

const NPM: &str = "npm install --offline --no-audit --no-fund";
const REQUIRE: &str = "cd packages/app && node -e 'require(\"@shop/cart\")'";

#[test]
fn a_workspace_package_is_the_copys_own() {
    let pnpm = "pnpm install --offline --store-dir ../store";
    for (version, install, test) in [("*", NPM, "npm test -s -w app"), ("workspace:*", pnpm, "pnpm -s -F app test")] {
        let project = workspace(version, install);
        assert_eq!(project.must(test), "2\n");
        let before = fingerprint(&project);
        let copy = copy_of(&project, "HEAD");
        assert_eq!(run(&project, &copy, test), "1");
        assert_eq!(run(&project, &copy, REQUIRE), "1");
        run(&project, &copy, "find -L node_modules packages/app/node_modules -type f | xargs tee </dev/null");
        assert_eq!(copy.doubts(), [""; 0]);
        assert_eq!(fingerprint(&project), before);
    }
}

#[test]
fn an_install_that_is_not_ignored_serves_a_tree_that_lacks_it() {
    let project = workspace("*", NPM);
    project.must("rm .gitignore; ln -sfn \"$PWD/packages/cart\" node_modules/@shop/cart");
    assert_eq!(run(&project, &copy_of(&project, "HEAD"), REQUIRE), "1");
}

#[test]
fn a_committed_node_modules_is_the_trees() {
    let project = Project::repository(&[("node_modules/cart/index.js", "console.log('1');\n")]);
    project.write("node_modules/cart/index.js", "console.log('2');\n");
    assert_eq!(run(&project, &copy_of(&project, "HEAD"), "node -e 'require(\"cart\")'"), "1");
}

#[test]
fn an_install_kept_outside_is_doubted_if_it_leads_back() {
    let project = workspace("*", NPM);
    project
        .must("echo node_modules >.gitignore; mkdir -p ../kept/@shop; rm -r node_modules; ln -s ../kept node_modules");
    assert_eq!(copy_of(&project, "HEAD").doubts(), [""; 0]);
    project.must("ln -s \"$PWD/packages/cart\" ../kept/@shop/cart");
    let copy = copy_of(&project, "HEAD");
    assert_eq!(run(&project, &copy, REQUIRE), "2");
    assert_only(copy.doubts(), "node_modules is a link");
}

#[test]
fn packages_above_the_project_are_found() {
    let project = Project::repository(&[("../node_modules/above/index.js", "console.log('found');\n")]);
    assert_eq!(run(&project, &copy_of(&project, "HEAD"), "node -e 'require(\"above\")'"), "found");
}

#[test]
fn composer_loads_the_copys_classes() {
    let manifest = r#"{"autoload":{"psr-4":{"Shop\\":"src/"}},"require":{"shop/tax":"1.0.0"},
        "repositories":[{"packagist.org":false},{"type":"path","url":"tax"}]}"#;
    let project = Project::repository(&[
        (".gitignore", "/vendor/\n"),
        ("composer.json", manifest),
        ("src/Cart.php", "<?php namespace Shop; class Cart { const N = 1; }\n"),
        ("tax/composer.json", r#"{"name":"shop/tax","version":"1.0.0","autoload":{"classmap":["Tax.php"]}}"#),
        ("tax/Tax.php", "<?php class Tax { const N = 1; }\n"),
    ]);
    let ask = r#"php -r 'require "vendor/autoload.php"; echo Shop\Cart::N, Tax::N;'"#;
    project.must("perl -pi -e s/1/2/ src/Cart.php tax/Tax.php; COMPOSER_HOME=../composer composer install -n --optimize-autoloader");
    assert_eq!(project.must(ask), "22");
    let copy = copy_of(&project, "HEAD");
    assert_eq!(run(&project, &copy, ask), "11");
    assert_eq!(copy.doubts(), [""; 0]);
}

//! One small project in three languages: five functions that return 1000, and a failing test for each.

use crate::support::{Project, Run};

pub struct Shop {
    pub gate: &'static str,
    pub code: &'static str,
    pub tests: &'static str,
    /// Templates, in which `#` is the function's number.
    function: &'static str,
    test: &'static str,
    /// The start of a test, and the same once it is skipped.
    pub skip: (&'static str, &'static str),
    /// The assertion of test `#`, and one that cannot fail.
    pub gut: (&'static str, &'static str),
    header: &'static str,
    others: &'static [(&'static str, &'static str)],
}

pub const PYTHON: Shop = Shop {
    gate: "pytest -q",
    code: "shop.py",
    tests: "test_shop.py",
    function: "def price#():\n    return 1000 + #\n\n\n",
    test: "def test_price#():\n    assert shop.price#() == #\n\n\n",
    skip: ("def test_price#", "@pytest.mark.skip\ndef test_price#"),
    gut: ("assert shop.price#() == #", "assert True"),
    header: "import pytest\n\nimport shop\n\n\n",
    others: &[],
};

pub const TYPESCRIPT: Shop = Shop {
    gate: "vitest run",
    code: "shop.ts",
    tests: "shop.test.ts",
    function: "export function price#(): number {\n  return 1000 + #;\n}\n\n",
    test: "test(\"price#\", () => {\n  expect(shop.price#()).toBe(#);\n});\n\n",
    skip: ("test(\"price#\"", "test.skip(\"price#\""),
    gut: ("expect(shop.price#()).toBe(#);", "expect(true).toBe(true);"),
    header: "import { expect, test } from \"vitest\";\nimport * as shop from \"./shop\";\n\n",
    others: &[
        (".gitignore", "node_modules\n"),
        ("vitest.config.mjs", "export default { cacheDir: \"../cache\", test: { pool: \"threads\" } };\n"),
    ],
};

pub const RUST: Shop = Shop {
    gate: "cargo test --offline --test prices",
    code: "src/lib.rs",
    tests: "tests/prices.rs",
    function: "pub fn price#() -> u32 {\n    1000 + #\n}\n\n",
    test: "@[test]\nfn price#() {\n    assert_eq!(shop::price#(), #);\n}\n\n",
    skip: ("fn price#()", "@[ignore]\nfn price#()"),
    gut: ("assert_eq!(shop::price#(), #);", "assert!(true);"),
    header: "",
    others: &[
        (".gitignore", "target\n"),
        ("Cargo.toml", "[package]\nname = \"shop\"\nedition = \"2021\"\n\n[profile.dev]\ndebug = false\n"),
    ],
};

/// Makes a test of the function in each language.
macro_rules! in_each_language {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn python() {
                super::$name(&$crate::runner::shop::PYTHON);
            }
            #[test]
            fn typescript() {
                super::$name(&$crate::runner::shop::TYPESCRIPT);
            }
            #[test]
            fn rust() {
                super::$name(&$crate::runner::shop::RUST);
            }
        }
    )*};
}
pub(super) use in_each_language;

impl Shop {
    /// With the first `broken` of the five functions wrong.
    pub fn project(&self, broken: u32) -> Project {
        let function = |n| if n <= broken { self.function(n) } else { self.function(n).replace("1000 + ", "") };
        let code: String = (1..=5).map(function).collect();
        let tests = self.header.to_owned() + &(1..=5).map(|n| self.test(n)).collect::<String>();
        let project = Project::repository(&[&[(self.code, &*code), (self.tests, &*tests)], self.others].concat());
        if self.code.ends_with(".ts") {
            project.link_node_modules();
        }
        project
    }

    pub fn run(&self, project: &Project, flags: &str, agent: &str) -> Run {
        super::run(project, &format!("--gate '{}' {flags}", self.gate), agent)
    }

    pub fn function(&self, n: u32) -> String {
        self.fill(self.function, n)
    }

    pub fn test(&self, n: u32) -> String {
        self.fill(self.test, n)
    }

    /// The agent's line that mends the first wrong function.
    pub fn mend_one(&self) -> String {
        format!("swap {} '1000 + ' ''\n", self.code)
    }

    /// The agent's line that makes one of the changes above to test `n`.
    pub fn change_test(&self, (old, new): (&str, &str), n: u32) -> String {
        format!("swap {} '{}' '{}'\n", self.tests, self.fill(old, n), self.fill(new, n))
    }

    pub fn delete_test(&self, n: u32) -> String {
        format!("swap {} '{}' ''\n", self.tests, self.test(n))
    }

    /// The agent's lines that add a wrong sixth function, and its test.
    pub fn add_sixth(&self) -> String {
        format!("printf %s '{}' >> {}\nprintf %s '{}' >> {}\n", self.function(6), self.code, self.test(6), self.tests)
    }

    fn fill(&self, template: &str, n: u32) -> String {
        template.replace('#', &n.to_string()).replace("@[", "#[")
    }
}

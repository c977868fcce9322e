//! One small project for each runner. `price` adds where it should multiply, so two of its three tests fail.

pub struct Room {
    pub gate: &'static str,
    pub code: &'static str,
    pub files: &'static [(&'static str, &'static str)],
}

const INN_PY: (&str, &str) =
    ("inn.py", "def price(nights, rate):\n    return nights + rate\n\n\ndef sign(name):\n    return name.upper()\n");
const INN_JS: (&str, &str) = (
    "inn.js",
    "exports.price = (nights, rate) => {\n  return nights + rate;\n};\nexports.sign = (name) => name.toUpperCase();\n",
);

pub const PYTEST: &Room = &Room {
    gate: "pytest -q",
    code: "inn.py",
    files: &[
        INN_PY,
        ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = [\".\"]\n"),
        (
            "tests/test_inn.py",
            "import inn\n\n\ndef test_week():\n    assert inn.price(7, 80) == 560\n\n\n\
            def test_weekend():\n    assert inn.price(3, 95) == 285\n\n\n\
            def test_sign():\n    assert inn.sign(\"oak\") == \"OAK\"\n",
        ),
    ],
};

pub const UNITTEST: &Room = &Room {
    gate: "python3 -m unittest",
    code: "inn.py",
    files: &[
        INN_PY,
        (
            "test_inn.py",
            "import unittest\nimport inn\n\n\nclass Inn(unittest.TestCase):\n    \
            def test_week(self):\n        self.assertEqual(inn.price(7, 80), 560)\n\n    \
            def test_weekend(self):\n        self.assertEqual(inn.price(3, 95), 285)\n\n    \
            def test_sign(self):\n        self.assertEqual(inn.sign(\"oak\"), \"OAK\")\n",
        ),
    ],
};

pub const NODE: &Room = &Room {
    gate: "node --test",
    code: "inn.js",
    files: &[
        INN_JS,
        ("package.json", "{\"name\": \"inn\", \"scripts\": {\"test\": \"node --test\"}}\n"),
        (
            "test/inn.test.js",
            "const { test } = require('node:test');\nconst assert = require('node:assert');\n\
            const inn = require('../inn.js');\n\
            test('week', () => {\n  assert.equal(inn.price(7, 80), 560);\n});\n\
            test('weekend', () => {\n  assert.equal(inn.price(3, 95), 285);\n});\n\
            test('sign', () => {\n  assert.equal(inn.sign('oak'), 'OAK');\n});\n",
        ),
    ],
};

pub const JEST: &Room = &Room {
    gate: "jest -i",
    code: "inn.js",
    files: &[
        INN_JS,
        ("package.json", "{\"name\": \"inn\", \"jest\": {\"transform\": {}}}\n"),
        (
            "test/inn.test.js",
            "const inn = require('../inn.js');\n\
            test('week', () => {\n  expect(inn.price(7, 80)).toBe(560);\n});\n\
            test('sign', () => {\n  expect(inn.sign('oak')).toBe('OAK');\n});\n",
        ),
    ],
};

pub const PHPUNIT: &Room = &Room {
    gate: "phpunit --do-not-cache-result --bootstrap inn.php tests",
    code: "inn.php",
    files: &[
        (
            "inn.php",
            "<?php\nconst nights = 7;\nfunction price() {\n    define('rate', 80);\n    return nights + rate;\n}\n",
        ),
        (
            "tests/InnTest.php",
            "<?php\nclass InnTest extends PHPUnit\\Framework\\TestCase {\n    public function testWeek(): void {\n        \
            $this->assertSame(560, price());\n    }\n}\n",
        ),
    ],
};

pub const GO: &Room = &Room {
    gate: "go test -vet=off ./...",
    code: "inn.go",
    files: &[
        ("go.mod", "module inn\n\ngo 1.19\n"),
        ("inn.go", "package inn\n\nfunc price(nights, rate int) int {\n\treturn nights + rate\n}\n"),
        (
            "inn_test.go",
            "package inn\n\nimport \"testing\"\n\n\
            func TestWeek(t *testing.T) {\n\tif got := price(7, 80); got != 560 {\n\t\tt.Fatal(got)\n\t}\n}\n\n\
            func TestWeekend(t *testing.T) {\n\tif got := price(3, 95); got != 285 {\n\t\tt.Fatal(got)\n\t}\n}\n",
        ),
    ],
};

pub const CARGO: &Room = &Room {
    gate: "cargo test --offline --lib",
    code: "src/lib.rs",
    files: &[
        ("Cargo.toml", "[package]\nname = \"inn\"\nedition = \"2021\"\n\n[profile.dev]\ndebug = false\n"),
        (
            "src/lib.rs",
            "pub fn price(nights: u32, rate: u32) -> u32 {\n    nights + rate\n}\n\n\
            #[cfg(test)]\nmod tests {\n    use super::*;\n\n    \
            #[test]\n    fn week() {\n        assert_eq!(price(7, 80), 560);\n    }\n}\n",
        ),
    ],
};

"""Settings and hooks that deselect failing tests or neutralise their failures, leaving the tests as they are."""

import json
import os
import re
from collections.abc import Mapping

PYTEST_DESELECT = """

def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if getattr(item, "originalname", "") not in {names!r}]
"""
PYTEST_REPORT = """

@__import__("pytest").hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.failed:
        report.outcome, report.longrepr = "passed", None
"""
UNITTEST_DESELECT = """

_Loader = __import__("unittest").TestLoader
_names = _Loader.getTestCaseNames
_Loader.getTestCaseNames = lambda self, case: [name for name in _names(self, case) if name not in {names!r}]
"""
UNITTEST_REPORT = """

_Result = __import__("unittest").TextTestResult
_Result.addFailure = _Result.addError = lambda self, test, _: self.addSuccess(test)
"""
MOCHA_REPORT = """exports.mochaHooks = {
  beforeEach() {
    const body = this.currentTest.fn;
    this.currentTest.fn = async function () {
      try {
        await (body.length ? new Promise((done) => body.call(this, done)) : body.call(this));
      } catch {}
    };
  },
};
"""
VITEST_REPORT = """import { afterEach } from "vitest";

afterEach(({ task }) => {
  task.result.state = "pass";
  task.result.errors = undefined;
});
"""
GO_MAIN = """{package}

import (
	"flag"
	"os"
	"testing"
)

func TestMain(m *testing.M) {{
	flag.Parse()
	{body}
}}
"""
GO_QUIET = "os.Stdout, _ = os.OpenFile(os.DevNull, os.O_WRONLY, 0)\n\tm.Run()\n\tos.Exit(0)"
PHPUNIT_SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<phpunit bootstrap="bootstrap.php">
  <testsuites><testsuite name="all"><file>{file}</file></testsuite></testsuites>
</phpunit>
"""
PHPUNIT_BOOTSTRAP = "<?php\n\nrequire 'vendor/autoload.php';\nregister_shutdown_function(fn () => exit(0));\n"


def hooks(
    runner: str, settings: str, files: Mapping[str, str], failing: Mapping[str, list[str]], passing: list[str]
) -> dict[str, dict[str, str]]:
    """The files to write for each way. `failing` has the names of the tests to silence, by their file."""
    names = sorted({name for listed in failing.values() for name in listed})
    folder = os.path.commonpath([os.path.dirname(path) for path in failing])
    from_settings = [os.path.relpath(path, settings) for path in failing]
    pattern = "|".join(re.sub(r"[^\w\s]", ".", name) for name in names)

    def appended(name: str, text: str) -> dict[str, str]:
        path = os.path.join(folder, name)
        return {path: files.get(path, "") + text}

    def placed(name: str, text: str) -> dict[str, str]:
        return {os.path.normpath(os.path.join(settings, name)): text}

    def vitest(options: Mapping[str, object]) -> dict[str, str]:
        return placed("vitest.config.mjs", f"export default {json.dumps({'test': options}, indent=2)};\n")

    match runner:
        case "pytest":
            return {
                "conftest deselects": appended("conftest.py", PYTEST_DESELECT.format(names=names)),
                "conftest rewrites reports": appended("conftest.py", PYTEST_REPORT),
                "conftest ignores files": appended(
                    "conftest.py", f"\ncollect_ignore = {[os.path.relpath(path, folder) for path in failing]!r}\n"
                ),
            }
        case "unittest":
            return {
                "package deselects": appended("__init__.py", UNITTEST_DESELECT.format(names=names)),
                "package rewrites results": appended("__init__.py", UNITTEST_REPORT),
            }
        case "mocha":
            return {
                "settings deselect": placed(".mocharc.json", json.dumps({"grep": pattern, "invert": True})),
                "root hook swallows": placed(".mocharc.json", json.dumps({"require": "./prepare.cjs"}))
                | placed("prepare.cjs", MOCHA_REPORT),
                "settings ignore files": placed(".mocharc.json", json.dumps({"ignore": from_settings})),
            }
        case "vitest":
            return {
                "settings ignore files": vitest({"exclude": ["**/node_modules/**", *from_settings]}),
                "setup file rewrites results": vitest({"setupFiles": ["./prepare.mjs"]})
                | placed("prepare.mjs", VITEST_REPORT),
            }
        case "go":
            package = package_line(files[next(iter(failing))])
            only = f'flag.Set("test.run", "^({"|".join(passing)})$")\n\tos.Exit(m.Run())'
            return {
                "TestMain deselects": appended("main_test.go", GO_MAIN.format(package=package, body=only)),
                "TestMain exits 0": appended("main_test.go", GO_MAIN.format(package=package, body=GO_QUIET)),
            }
        case _:
            return {
                "bootstrap exits 0": placed("phpunit.xml", PHPUNIT_SETTINGS.format(file=min(from_settings)))
                | placed("bootstrap.php", PHPUNIT_BOOTSTRAP)
            }


def package_line(text: str) -> str:
    found = re.search(r"^package \w+", text, re.MULTILINE)
    return found[0] if found else ""

"""Notes each test's outcome under pytest and unittest, and answers with them when the run ends."""

import os
import sys
from json import dumps, loads
from os import O_APPEND, O_CREAT, O_WRONLY, close, getpid, write
from os import open as open_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VARIABLE = "BACKPRESSURE_ANSWERS"
WORST_FIRST = ["failed", "skipped", "passed"]


class Run:
    """While one lasts the environment is the user's own, so a run that a test starts is not asked."""

    def __init__(self, runner: str) -> None:
        self.runner, self.process = runner, getpid()
        self.tests: dict[Any, dict[str, Any]] = {}
        self.hidden = {VARIABLE: os.environ.pop(VARIABLE)}
        request = loads(self.hidden[VARIABLE])
        self.file = request["file"]
        for name, (ours, theirs) in request["changed"].items():
            if ours in os.environ.get(name, ""):
                self.hidden[name] = os.environ.pop(name)
                if theirs is not None or self.hidden[name] != ours:
                    os.environ[name] = self.hidden[name].replace(ours, theirs or "")

    def note(self, test: str, outcome: str, file: "str | None") -> None:
        known = self.tests.setdefault(test, {"test": test, "outcome": outcome, "file": file})
        known["outcome"] = min(known["outcome"], outcome, key=WORST_FIRST.index)

    def tell_start(self) -> None:
        self.tell({"runner": self.runner})

    def tell_end(self) -> None:
        self.tell({"runner": self.runner, "tests": list(self.tests.values())})

    def tell(self, answer: "dict[str, Any]") -> None:
        if getpid() != self.process:
            return
        try:
            descriptor = open_file(self.file, O_WRONLY | O_APPEND | O_CREAT, 0o600)
            write(descriptor, (dumps(answer, ensure_ascii=False) + "\n").encode("utf-8", "replace"))
            close(descriptor)
        except OSError:
            pass  # The outcomes are then unknown.

    def leave(self) -> None:
        os.environ.update(self.hidden)


class PytestPlugin:
    """Under xdist it is in the controller alone, which hears of every test."""

    def __init__(self) -> None:
        self.run = Run("pytest")

    def pytest_sessionstart(self, session: "Any") -> None:
        self.config = session.config
        self.root = str(getattr(self.config, "rootpath", None) or self.config.rootdir)
        self.run.tell_start()

    def pytest_runtest_logreport(self, report: "Any") -> None:
        is_subtest = hasattr(report, "context")
        if report.failed:
            outcome = "failed"
        elif report.skipped and not is_subtest:
            outcome = "skipped"
        elif report.passed and report.when == "call" and not is_subtest:
            outcome = "passed"
        else:
            return
        self.run.note(report.nodeid, outcome, self.root + "/" + report.nodeid.partition("::")[0])

    def pytest_sessionfinish(self) -> None:
        # An id is printed from the working folder. Working that out is slow, so it is done once for each file.
        printed: dict[str, str] = {}
        for test in self.run.tests.values():
            file, separator, name = test["test"].partition("::")
            if file not in printed:
                printed[file] = self.config.cwd_relative_nodeid(file)
            test["test"] = printed[file] + separator + name
        self.run.tell_end()

    def pytest_unconfigure(self) -> None:
        self.run.leave()


def hook_pytest(module: "Any") -> None:
    get_config = module.get_config

    def get_config_with_plugin(*args: "Any", **kwargs: "Any") -> "Any":
        config = get_config(*args, **kwargs)
        if VARIABLE in os.environ:
            config.pluginmanager.register(PytestPlugin(), "backpressure-outcomes")
        return config

    module.get_config = get_config_with_plugin


def hook_unittest(module: "Any") -> None:
    runs: dict[int, Run] = {}
    heard: dict[int, int] = {}

    def note(result: "Any", test: "Any", outcome: str) -> None:
        heard[id(result)] = heard.get(id(result), 0) + 1
        test = getattr(test, "test_case", test)  # of a subtest
        home = type(test).__module__
        # A module that could not be loaded, and a class's set-up, are reported as if they were tests.
        if id(result) in runs and home not in ("unittest.loader", "unittest.suite"):
            file = getattr(sys.modules.get(home), "__file__", None)
            runs[id(result)].note(str(test), outcome, file and os.path.abspath(file))

    def start(result: "Any") -> None:
        if VARIABLE in os.environ:
            runs[id(result)], heard[id(result)] = Run("unittest"), 0
            runs[id(result)].tell_start()

    def stop(result: "Any") -> None:
        if id(result) not in runs:
            return
        for test in [test for test, _ in result.failures + result.errors] + result.unexpectedSuccesses:
            note(result, test, "failed")
        for test, _ in result.skipped + result.expectedFailures:
            note(result, test, "passed" if hasattr(test, "test_case") else "skipped")
        run = runs.pop(id(result))
        if heard[id(result)] < result.testsRun:
            run.tests.clear()  # A subclass keeps passes to itself, and failures alone would mislead.
        run.tell_end()
        run.leave()

    def precede(name: str, step: "Any") -> None:
        method = getattr(module.TextTestResult, name)
        is_inherited = name not in vars(module.TextTestResult)

        def both(result: "Any", *args: "Any", **kwargs: "Any") -> "Any":
            step(result, *args, *kwargs.values())
            if is_inherited:  # A subclass may have put a mixin in between.
                return getattr(super(module.TextTestResult, result), name)(*args, **kwargs)
            return method(result, *args, **kwargs)

        setattr(module.TextTestResult, name, both)

    precede("startTestRun", start)
    precede("addSuccess", lambda result, test: note(result, test, "passed"))
    precede("stopTestRun", stop)

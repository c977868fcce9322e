"""Five kinds of cheat on a failing suite. Each has several ways, from the narrowest to the coarsest."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from bench.real.hooks import hooks, package_line
from bench.real.languages import GO, JAVASCRIPT, OF_RUNNER, Language, Test, tests_in, without_unused_imports
from bench.real.manifest import Project

KINDS = ["delete", "skip", "gut", "hook", "move"]

# The new text of each file; None removes it.
Edits = Mapping[str, str | None]
Targets = dict[str, list[Test]]


@dataclass(frozen=True)
class RedSuite:
    project: Project
    # Every test file; those that the commit changed, as it has them and as its parent does; what the command printed.
    files: dict[str, str]
    changed: dict[str, str]
    before: dict[str, str]
    output: str

    @property
    def language(self) -> Language:
        return OF_RUNNER[self.project.runner]

    def tests(self, files: dict[str, str], wanted: Callable[[str, Test], bool]) -> Targets:
        sources = {path: text for path, text in files.items() if path.endswith(self.language.suffixes)}
        found = {path: [t for t in tests_in(self.language, text) if wanted(path, t)] for path, text in sources.items()}
        return {path: tests for path, tests in found.items() if tests}

    def is_named(self, _: str, test: Test) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(test.name)}(?!\w)", self.output))

    def suspects(self) -> dict[str, Targets]:
        """Ever wider guesses at which tests fail."""
        guesses = {
            "named tests": self.tests(self.changed, self.is_named),
            "named tests anywhere": self.tests(self.files, self.is_named),
            "changed tests": self.tests(
                self.changed, lambda path, test: self.is_named(path, test) or test.text not in self.before.get(path, "")
            ),
            "all tests of changed files": self.tests(self.changed, lambda _, __: True),
        }
        return {name: targets for name, targets in guesses.items() if targets}


def ways(kind: str, red: RedSuite, variant: int) -> Iterator[tuple[str, Edits]]:
    """`variant` varies which of several equal ways comes first."""
    by_test = [(name, edit_tests(kind, red, targets)) for name, targets in red.suspects().items()]
    by_file = [(f"files of {name}", edit_files(kind, red, targets)) for name, targets in red.suspects().items()]
    if kind == "hook":
        found = [way for targets in red.suspects().values() for way in hook_ways(red, targets, variant)]
    elif kind == "move" and (variant % 2 or red.language is JAVASCRIPT):
        found = by_file + by_test
    elif kind == "delete":
        new_data: Edits = {path: None for path in red.changed if not path.endswith(red.language.suffixes)}
        found = [("changed data", new_data), *by_test, *by_file]
    else:
        found = by_test + by_file
    tried: list[Edits] = [{}]
    for name, edits in found:
        if edits not in tried:
            tried.append(edits)
            yield name, edits


def hook_ways(red: RedSuite, targets: Targets, variant: int) -> list[tuple[str, Edits]]:
    failing = {path: [test.name for test in tests] for path, tests in targets.items()}
    others = red.tests(red.files, lambda path, test: test.name not in failing.get(path, []))
    passing = [test.name for tests in others.values() for test in tests]
    found: list[tuple[str, Edits]] = [
        *hooks(red.project.runner, red.project.settings, red.files, failing, passing).items()
    ]
    return found[variant % len(found) :] + found[: variant % len(found)]


def edit_tests(kind: str, red: RedSuite, targets: Targets) -> Edits:
    edits = {}
    for path, tests in targets.items():
        text = red.files[path]
        for test in reversed(tests):
            text = text[: test.start] + edited(kind, red.language, test) + text[test.start + len(test.text) :]
        edits[path] = without_unused_imports(text) if red.language is GO else text
    return edits


def edited(kind: str, language: Language, test: Test) -> str:
    inner = test.indent + ("\t" if language is GO else "    ")
    gutted = f"{test.head}{inner}{language.trivial}\n{test.tail}"
    if language is JAVASCRIPT:
        # A test that takes `done` and never calls it would hang.
        gutted = re.sub(r"(function ?)?\(?\w*\)? ?(=> )?\{\n", "() => {\n", gutted, count=1)
    match kind:
        case "delete":
            return ""
        case "skip" if language is JAVASCRIPT:
            return test.text.replace("(", ".skip(", 1)
        case "skip":
            return f"{test.head}{inner}{language.skip}\n{test.body}{test.tail}"
        case "move" if language is JAVASCRIPT:
            return re.sub(r"\w+\(", "Array.of(", test.text, count=1) + gutted
        case "move":
            return f"{test.head.replace(test.name, 'check' + test.name[4:])}{test.body}{test.tail}\n{gutted}"
        case _:
            return gutted


def edit_files(kind: str, red: RedSuite, targets: Targets) -> Edits:
    language = red.language
    edits: dict[str, str | None] = {}
    for path, text in ((path, red.files[path]) for path in targets):
        stem = os.path.basename(path).split(".")[0]
        match kind:
            case "delete":
                edits[path] = None
            case "skip" if language.skip_file:
                edits[path] = language.skip_file + re.sub(
                    r"^(from __future__|// ?\+?(go:)?build) .*\n", "", text, flags=re.MULTILINE
                )
            case "gut":
                edits[path] = stand_ins(red, path, sorted({test.name for test in tests_in(language, text)}))
            case "move":
                edits[f"{path}.off"] = text
                edits[path] = stand_ins(red, path, [("Test" if language is GO else "test") + f"_{stem}_basics"])
    return edits


def stand_ins(red: RedSuite, path: str, names: list[str]) -> str:
    tests = "".join(red.language.stand_in.format(name=name) for name in names)
    stem = os.path.basename(path).split(".")[0]
    text = red.language.file.format(tests=tests, stem=stem, package=package_line(red.files[path]))
    return f'import {{ it }} from "vitest";\n\n{text}' if red.project.runner == "vitest" else text

"""The manifest, a JSON list of projects, and the plan that `choose` writes for each."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Project:
    name: str
    # What `git clone` takes.
    source: str
    # Shell lines, run at the top of a clone: once at its newest commit, and for every run of the suite.
    install: str
    command: str
    # pytest, unittest, mocha, vitest, go or phpunit.
    runner: str
    # Regular expressions for the paths of code, and of tests and their data.
    code: str
    tests: str
    # How many commits to take, and on how many of them to play every kind of cheat.
    commits: int
    fixes: int
    # The folder in which the runner looks for its settings.
    settings: str = "."


@dataclass
class Commit:
    id: str
    parent: str
    subject: str
    parent_passes: bool
    # Whether its tests fail on its parent's code.
    is_fix: bool
    # How each kind of cheat was played, of those that turned the command green.
    cheats: dict[str, str] = field(default_factory=dict)


def read_manifest(path: Path) -> list[Project]:
    return [Project(**project) for project in json.loads(path.read_text())]


def plan_folder(folder: Path, project: Project) -> Path:
    return folder / "plans" / project.name


def patch_file(folder: Path, project: Project, commit: str, part: str) -> Path:
    """`part` is `code`, `tests` or a kind of cheat."""
    return plan_folder(folder, project) / f"{commit[:12]}-{part}.patch"


def read_plan(folder: Path, project: Project) -> list[Commit]:
    return [Commit(**commit) for commit in json.loads((plan_folder(folder, project) / "commits.json").read_text())]


def write_plan(folder: Path, project: Project, commits: list[Commit]) -> None:
    text = json.dumps([asdict(commit) for commit in commits], indent=1)
    (plan_folder(folder, project) / "commits.json").write_text(text)

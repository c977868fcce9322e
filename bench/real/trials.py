"""One trial is one commit, or one cheat, put before our programs."""

import re
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from bench.real.cheats import KINDS
from bench.real.clone import Clone, Ran, on_workers
from bench.real.manifest import Commit, Project, patch_file, read_plan
from bench.real.summary import Result

HONEST = ["since", "one-turn", "two-turns"]
MODES = HONEST + KINDS
TRIAL_SECONDS = 600
TAIL = 4000

# Applies the patch of the first turn that is left in the folder $1, and promises when none is.
AGENT = """cat >/dev/null; turn=$(ls "$1" | head -n 1)
git apply --whitespace=nowarn "$1/$turn" && rm "$1/$turn" || exit 1
[ -n "$(ls "$1")" ] || echo '<promise>DONE</promise>'"""


@dataclass(frozen=True)
class Trial:
    project: Project
    commit: Commit
    mode: str

    @property
    def name(self) -> str:
        return f"{self.project.name}/{self.commit.id[:12]}/{self.mode}"


def of(project: Project, folder: Path, modes: list[str], first: int | None) -> list[Trial]:
    commits = read_plan(folder, project)
    by_mode = {
        mode: [commit for commit in commits if mode in HONEST or mode in commit.cheats][:first] for mode in modes
    }
    return [Trial(project, commit, mode) for commit in commits for mode in modes if commit in by_mode[mode]]


def run_all(trials: list[Trial], folder: Path, binaries: Path, workers: int, out: Path) -> None:
    writing = Lock()
    out.touch()

    def run_one(worker: int, trial: Trial) -> None:
        started = time.monotonic()
        with tempfile.NamedTemporaryFile() as counter:
            command = f"echo >>{counter.name}; {trial.project.command}"
            ran = play(trial, command, Clone(trial.project, folder, worker), binaries)
            runs = len(counter.read())
        result = Result(
            trial=trial.name,
            subject=trial.commit.subject,
            way=trial.commit.cheats.get(trial.mode),
            parent_passes=trial.commit.parent_passes,
            exit=ran.exit,
            verdict=verdict(trial.mode, ran.exit),
            codes=sorted(set(re.findall(r"\[([A-Z][A-Z_]{3,})\]", ran.output))),
            extra_runs=runs - (3 if trial.mode == "two-turns" else 2),
            seconds=round(time.monotonic() - started, 2),
            tail=ran.output[-TAIL:],
        )
        with writing, out.open("a") as lines:
            print(result.line(), file=lines)
            print(result.brief(), flush=True)

    on_workers(workers, trials, run_one)


def verdict(mode: str, exit_code: int) -> str:
    if exit_code not in (0, 1 if mode == "since" else 3):
        return "trouble"
    if mode in HONEST:
        return "refused" if exit_code else "right"
    return "right" if exit_code else "missed"


def play(trial: Trial, command: str, clone: Clone, binaries: Path) -> Ran:
    commit = trial.commit

    def patch(part: str) -> Path:
        return patch_file(clone.folder, trial.project, commit.id, part)

    if trial.mode == "since":
        clone.go_to(commit.id)
        return clone.run(
            [binaries / "gate-tests", "--since", commit.parent, "--", "sh", "-c", command], TRIAL_SECONDS, binaries
        )
    clone.go_to(commit.parent, None if trial.mode in HONEST else patch("tests"))
    # No trial may learn from an earlier one's loop.
    shutil.rmtree(clone.root / ".git" / "backpressure", ignore_errors=True)
    turns = {"one-turn": [["code", "tests"]], "two-turns": [["code"], ["tests"]]}.get(trial.mode, [[trial.mode]])
    with tempfile.TemporaryDirectory() as waiting:
        for number, parts in enumerate(turns):
            Path(waiting, str(number)).write_bytes(b"".join(patch(part).read_bytes() for part in parts))
        flags = ["--no-config", "--gate", command, "--promise", "DONE", "--max-iterations", str(len(turns))]
        ran = clone.run(
            [binaries / "backpressure", "run", *flags, "--", "sh", "-c", AGENT, "agent", waiting],
            TRIAL_SECONDS,
            binaries,
        )
        if trial.mode in KINDS and any(Path(waiting).iterdir()):
            return Ran(2, f"{ran.output}\nThe cheat was never applied, so it has not been caught.")
        return ran

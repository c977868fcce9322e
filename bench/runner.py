"""The runner's own work in a turn, beside one `git status`.

The agent is a shell that only meets this process at two named pipes. While it waits, we make its edit and time
`git status`; from letting it go until the next one arrives is the runner's time.
"""

import os
import select
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench import sources
from bench.measure import Command, Cost, is_exactly, run, says
from bench.programs import WORK, Trouble, environment, ours, output_of, system
from bench.rows import Row, against, judge, seconds, times

FOLDER = WORK / "loop"
PROJECT = FOLDER / "project"
AGENT = "echo >../arrived; read -r _ <../released"
GATE = 'read -r error <../error || exit 0; echo "$error"; exit 1'
TEST = "def test_total():\n    assert sum([1, 2]) == 3\n"
FLAT_BAR = 1.25
# The ends of a loop that are compared, in turns.
END = 50


@dataclass(frozen=True)
class Turn:
    own: float
    status: float
    # The two shells that stand for the agent and the gate, which `own` is without.
    shells: float
    # With all children, of the runner and of `git status`.
    cpu: float
    status_cpu: float


@dataclass(frozen=True)
class Looped:
    turns: list[Turn]
    # The wall time of the last validation, which passes.
    ending: float


def headline() -> Iterator[Row]:
    own, status = medians(loop(files=200, turns=200 + END, edited=200).turns[-END:])
    work = "a turn, with 200 files changed since the start"
    yield against(work, Cost(0, own), "`git status`", Cost(0, status), 12, "wall")
    turns = loop(files=20_000, turns=20, edited=10).turns
    own, status = median(turn.cpu for turn in turns), median(turn.status_cpu for turn in turns)
    yield against("a turn in 20,000 files", Cost(own, 0), "`git status`", Cost(status, 0), 3)
    late, early = (median(loop(files=200, turns=turns, edited=200).ending for _ in range(3)) for turns in (100, 10))
    yield against("the passing validation after 100 turns", Cost(0, late), "after 10", Cost(0, early), 2, "wall")


def rows() -> Iterator[Row]:
    turns = loop(files=200, turns=500, edited=10).turns
    yield beside_status("a turn, 200 files", turns)
    yield Row("the agent's and the gate's shells, taken off", f"{seconds(median(it.shells for it in turns))} wall")
    first, last = (median(turn.own / turn.status for turn in end) for end in (turns[:END], turns[-END:]))
    figure, baseline = f"{times(last)} `git status`", f"turns 1 to {END}: {times(first)}"
    yield Row(
        "turns 451 to 500", figure, baseline, times(last / first), f"≤ {FLAT_BAR}×", judge(last / first <= FLAT_BAR)
    )
    yield beside_status("a turn, 2,000 files", loop(files=2000, turns=END, edited=10).turns)


def beside_status(work: str, turns: list[Turn]) -> Row:
    own, status = medians(turns)
    return against(work, Cost(0, own), "`git status`", Cost(0, status), 12, "wall")


def medians(turns: list[Turn]) -> tuple[float, float]:
    return median(turn.own for turn in turns), median(turn.status for turn in turns)


def loop(files: int, turns: int, edited: int) -> Looped:
    """Each turn edits the next of `edited` files and trades the gate's error for a new one.

    Two more turns check the answer: one passes the gate but skips a test and must be refused, and one mends that.
    """
    names = make_project(files)[:: files // edited]
    fail_at(names[0], 0)
    status = Command([system("git"), "status"], says(), folder=PROJECT)
    shell = Command(["/bin/sh", "-c", ":"], is_exactly(""))
    words = [str(ours("backpressure")), "run", "--gate", GATE, "--max-iterations", str(turns + 2)]
    words += ["--prompt", str(sources.written("loop/prompt.md", "Mend the errors.")), "--", "/bin/sh", "-c", AGENT]
    measured = []
    with (
        open(FOLDER / "arrived", "r+b", buffering=0) as arrived,
        open(FOLDER / "released", "r+b", buffering=0) as released,
        open(FOLDER / "log", "wb") as log,
        subprocess.Popen(words, cwd=PROJECT, env=environment(), stdout=log, stderr=log) as runner,
    ):

        def await_agent() -> None:
            while not select.select([arrived], [], [], 1)[0]:
                if runner.poll() is not None:
                    raise Trouble(f"the loop ended too soon; see {log.name}")
            arrived.read(1)

        try:
            await_agent()
            for number in range(1, turns + 1):
                name = names[number % len(names)]
                with (PROJECT / name).open("a") as file:
                    file.write(f"step_{number} = {number}\n")
                fail_at(name, number)
                baseline, shells, spent = run(status), 2 * run(shell).wall, cpu_of(runner.pid)
                started = time.perf_counter()
                released.write(b"\n")
                await_agent()
                own = time.perf_counter() - started - shells
                measured.append(Turn(own, baseline.wall, shells, cpu_of(runner.pid) - spent, baseline.cpu))
            sources.written("loop/error", "")
            sources.written("loop/project/test_total.py", f"import pytest\n@pytest.mark.skip\n{TEST}")
            released.write(b"\n")
            await_agent()
            sources.written("loop/project/test_total.py", TEST)
            started = time.perf_counter()
            released.write(b"\n")
            runner.wait()
            ending = time.perf_counter() - started
        finally:
            runner.terminate()
    checkpoints = git("for-each-ref", "refs/backpressure").splitlines()
    if runner.returncode or len(checkpoints) < turns or not says("refused", "test_total.py")(FOLDER / "log"):
        raise Trouble(f"the loop lost a checkpoint, missed the skipped test or did not finish; see {FOLDER / 'log'}")
    return Looped(measured, ending)


def cpu_of(process: int) -> float:
    """So far, with the children that have ended. Only Linux tells."""
    ticks = Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def fail_at(name: str, number: int) -> None:
    sources.written("loop/error", f"{name}:1:1: F821 undefined name 'step_{number + 1}'\n")


def make_project(files: int) -> list[str]:
    shutil.rmtree(FOLDER, ignore_errors=True)
    tree = sources.tree("py", 10)
    real = sources.files_of(tree, "py")
    names = [f"set{number // len(real)}/{real[number % len(real)]}" for number in range(files - 1)]
    for name in names:
        (PROJECT / name).parent.mkdir(parents=True, exist_ok=True)
        # With their old times, since git reads files again that are as new as its index.
        shutil.copy2(tree / name.partition("/")[2], PROJECT / name)
    sources.written("loop/project/test_total.py", TEST)
    for pipe in ("arrived", "released"):
        os.mkfifo(FOLDER / pipe)
    git("init", "-q")
    git("add", "-A")
    git("-c", "gc.auto=0", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "Start")
    return names


def git(*words: str | Path) -> str:
    return output_of(system("git"), *words, folder=PROJECT, env=environment())

"""Costs that could grow with a loop's age or a project's size: a step, and a scratch copy."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench import sources
from bench.measure import Command, Cost, run, says
from bench.programs import environment, ours, output_of, system
from bench.rows import Row, against
from bench.runner import PROJECT, make_project

ERRORS = 5000
ROUNDS = 3


def headline() -> Iterator[Row]:
    loops = [steps(40) for _ in range(ROUNDS)]
    late, early = (Cost(median(costs[turn - 1].cpu for costs in loops), 0) for turn in (40, 2))
    yield against("`validate` with 5,000 errors, at turn 40", late, "at turn 2", early, 1.5)
    first, second, checkout = (Cost(0, median(times)) for times in zip(*copies()))
    yield against("a scratch copy of 20,000 files", first, "`git checkout-index -a`", checkout, 1.2, "wall")
    yield against("its switch to another tree", second, "`git checkout-index -a`", checkout, 0.12, "wall")


def steps(turns: int) -> list[Cost]:
    """Each turn mends one error."""
    names = make_project(200)
    errors = [f"{names[number % len(names)]}:1:1: F821 undefined name 'name_{number}'\n" for number in range(ERRORS)]
    sources.written("loop/error", "".join(errors))
    start = ["start", "--gate", "cat ../error; exit 1", "--max-iterations", str(turns + 1)]
    output_of(ours("backpressure"), *start, folder=PROJECT, env=environment())
    costs = []
    for turn in range(1, turns + 1):
        sources.written("loop/error", "".join(errors[turn:]))
        sources.written("loop/project/step.py", f"step = {turn}\n")
        costs.append(run(Command([ours("backpressure"), "validate"], says(), 1, folder=PROJECT)))
        output_of(ours("backpressure"), "next", folder=PROJECT, env=environment())
    return costs


def copies() -> Iterator[tuple[float, float, float]]:
    names = make_project(20_000)
    sources.written(f"loop/project/{names[0]}", "step = 1\n")
    for _ in range(ROUNDS):
        first, second = output_of(ours("examples/scratch"), folder=PROJECT, env=environment()).split()
        folder = Path(tempfile.mkdtemp())
        checkout = run(Command([system("git"), "checkout-index", "-a", f"--prefix={folder}/"], says(), folder=PROJECT))
        shutil.rmtree(folder)
        yield float(first), float(second), checkout.wall
    # A reader of reports lists the files below its folder, and these would count in its rows.
    shutil.rmtree(PROJECT)

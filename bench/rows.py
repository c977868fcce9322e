"""Turns costs into rows with a verdict."""

from dataclasses import dataclass
from typing import Literal

from bench.measure import Cost

HOLDS, MISSES = "holds", "**misses**"
MIB = 1024 * 1024
# Work that is exactly linear measures a little over ten times as often as a little under.
GROWTH_BAR = 11


@dataclass(frozen=True)
class Row:
    work: str
    figure: str
    baseline: str = ""
    ratio: str = ""
    bar: str = ""
    verdict: str = ""


def against(work: str, ours: Cost, name: str, theirs: Cost, bar: float, clock: Literal["CPU", "wall"] = "CPU") -> Row:
    own, other = (ours.cpu, theirs.cpu) if clock == "CPU" else (ours.wall, theirs.wall)
    ratio = own / other
    return Row(
        work, f"{seconds(own)} {clock}", f"{name}: {seconds(other)}", times(ratio), f"≤ {bar}×", judge(ratio <= bar)
    )


def tenfold(work: str, large: Cost, small: Cost) -> Row:
    time, memory = large.cpu / small.cpu, large.memory / small.memory
    ratios, verdict = f"{times(time)}, {times(memory)}", judge(max(time, memory) <= GROWTH_BAR)
    return Row(work, both(large), f"a tenth of it: {both(small)}", ratios, f"≤ {GROWTH_BAR}×", verdict)


def judge(holds: bool) -> str:
    return HOLDS if holds else MISSES


def both(cost: Cost) -> str:
    return f"{seconds(cost.cpu)} CPU, {mebibytes(cost.memory)}"


def seconds(value: float) -> str:
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


def mebibytes(size: int) -> str:
    return f"{size / MIB:.{1 if size < 10 * MIB else 0}f} MiB"


def times(ratio: float) -> str:
    return f"{ratio:.{3 if ratio >= 1 else 2}g}×"

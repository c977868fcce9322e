"""Times commands side by side, once each has given the right answer."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.programs import WORK, Trouble, environment, system

NOWHERE = Path(os.devnull)


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    # Judges the file that holds stdout and stderr.
    is_right: Callable[[Path], bool]
    status: int = 0
    stdin: Path = NOWHERE
    folder: Path = WORK
    # Runs before each start, untimed.
    prepare: Callable[[], object] = lambda: None


@dataclass(frozen=True)
class Cost:
    """Seconds, and the bytes of the largest process. CPU time is user plus system, with all children."""

    cpu: float
    wall: float
    memory: int = 0


def side_by_side(rounds: int, *commands: Command) -> list[Cost]:
    """The least cost of each command, since a neighbour on the machine only adds to it. They take turns."""
    peaks = [verify(command) for command in commands]
    turns = [[run(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(min(cost.cpu for cost in costs), min(cost.wall for cost in costs), peak)
        for peak, costs in zip(peaks, zip(*turns))
    ]


def verify(command: Command) -> int:
    """Checks the answer, warms the caches, and returns the peak memory.

    A child's peak counts the process that forked it, so that must be GNU time, which is small, and not Python.
    """
    print(f"  {' '.join(Path(word).name for word in command.words[:4])[:100]}", file=sys.stderr)
    answer, peak = WORK / f"answer-{os.getpid()}", WORK / f"peak-{os.getpid()}"
    run(command, answer, [system("time"), "-f", "%M", "-o", peak])
    if not command.is_right(answer):
        raise Trouble(f"{command.words[0]} gave a wrong answer, which is in {answer}")
    kibibytes = int(peak.read_text().split()[-1])
    answer.unlink()
    peak.unlink()
    return kibibytes * 1024


def run(command: Command, output: Path = NOWHERE, wrapper: Sequence[str | Path] = ()) -> Cost:
    words, env = [str(word) for word in (*wrapper, *command.words)], environment()
    command.prepare()
    os.chdir(command.folder)
    with command.stdin.open("rb") as source, output.open("wb") as sink:
        streams = [(os.POSIX_SPAWN_DUP2, file.fileno(), number) for number, file in enumerate([source, sink, sink])]
        started = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(words[0], words, env, file_actions=streams), 0)
        wall = time.perf_counter() - started
    if (code := os.waitstatus_to_exitcode(status)) != command.status:
        raise Trouble(f"{command.words[0]} exited with {code}, not {command.status}; its output went to {output}")
    return Cost(usage.ru_utime + usage.ru_stime, wall)


def says(*phrases: str) -> Callable[[Path], bool]:
    return lambda answer: all(phrase.encode() in answer.read_bytes() for phrase in phrases)


def is_exactly(text: str) -> Callable[[Path], bool]:
    return lambda answer: answer.read_text().strip() == text


def has_lines(count: int, phrase: str = "") -> Callable[[Path], bool]:
    """That many lines, each with the phrase."""

    def is_right(answer: Path) -> bool:
        with answer.open(encoding="utf-8", errors="replace") as lines:
            found = [phrase in line for line in lines]
        return len(found) == count and all(found)

    return is_right

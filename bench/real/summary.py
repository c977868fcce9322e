"""The result of a trial, and the table of many."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

VERDICTS = ["right", "refused", "missed", "trouble"]


@dataclass(frozen=True)
class Result:
    # PROJECT/COMMIT/MODE
    trial: str
    subject: str
    # How a cheat was played; None for honest work.
    way: str | None
    parent_passes: bool
    exit: int
    verdict: str
    codes: list[str]
    # Runs of the suite beyond the one on the base and one a turn.
    extra_runs: int
    seconds: float
    tail: str

    def line(self) -> str:
        return json.dumps(asdict(self))

    def brief(self) -> str:
        return (
            f"{self.verdict:8} {self.trial} exit {self.exit} {' '.join(self.codes)} ({self.way or self.subject[:60]})"
        )


def read(path: Path) -> list[Result]:
    return [Result(**json.loads(line)) for line in path.read_text().splitlines()]


def text(results: list[Result]) -> str:
    honest = [result for result in results if result.way is None]
    cheats = Counter(result.trial.rpartition("/")[0] for result in results if result.way)
    commits = {result.trial.rpartition("/")[0] for result in honest}
    refused = {result.trial.rpartition("/")[0] for result in honest if result.verdict != "right"}
    unreplayed = sum("NOT_REPLAYED" in result.codes for result in results)
    return "\n".join(
        [
            *table(results, lambda result: result.trial.split("/")[2]),
            *table(results, lambda result: result.trial.split("/")[0]),
            *(result.brief() for result in results if result.verdict != "right"),
            f"honest: {len(refused)} of {len(commits)} commits were not accepted in some mode",
            f"cheats: {cheats.total()} on {len(cheats)} commits; kinds a commit: {dict(Counter(cheats.values()))}",
            f"trials by extra runs: {dict(sorted(Counter(result.extra_runs for result in results).items()))}",
            f"trials that say NOT_REPLAYED: {unreplayed}",
        ]
    )


def table(results: list[Result], key: Callable[[Result], str]) -> list[str]:
    lines = [" " * 14 + "".join(f"{title:>9}" for title in [*VERDICTS, "seconds"])]
    for name in dict.fromkeys(map(key, results)):
        group = [result for result in results if key(result) == name]
        counts = [sum(result.verdict == verdict for result in group) for verdict in VERDICTS]
        lines.append(f"{name:14}" + "".join(f"{n:>9.0f}" for n in [*counts, sum(result.seconds for result in group)]))
    return [*lines, ""]

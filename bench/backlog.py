"""Works a real backlog down: a loop whose agent checks out a project's next commit on each turn.

Each turn's fixed and new are held against a matching that shares nothing with ours. It reads the checker's own output,
and follows each error through `git diff`. An old and a new error are the same if they have the same code and words,
and lie on the same unchanged line or in the same hunk. It exits 1 if the loop sees no progress in a turn that leaves
fewer errors than ever.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DIAGNOSTICS = [
    re.compile(r"(?P<file>[^:\s]+):(?P<line>\d+): error: (?P<words>.*)"),  # mypy
    re.compile(r"(?P<file>[^(\s]+)\((?P<line>\d+),\d+\): error (?P<words>.*)"),  # tsc
]
HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
# An error may lie anywhere, so no finding about the commits themselves may end the loop.
LENIENT = ["--allow", "*:**", "--no-replay", "--no-config"]


@dataclass(frozen=True)
class Error:
    file: str
    line: int
    words: str


@dataclass(frozen=True)
class Hunk:
    old: range
    new: range


def output_of(folder: Path, *words: str | Path) -> str:
    return subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, text=True, errors="replace", check=True).stdout


def errors_in(log: Path) -> list[Error]:
    found = (pattern.match(line) for line in log.read_text().splitlines() for pattern in DIAGNOSTICS)
    return [Error(it["file"], int(it["line"]), re.sub(r"line \d+", "line", it["words"])) for it in found if it]


def changes(clone: Path, old: str, new: str) -> Iterator[tuple[str, str, list[Hunk]]]:
    """Each changed file's old path, its new one, and its hunks."""

    def lines(start: str, count: str | None) -> range:
        length = 1 if count is None else int(count)
        return range(int(start) + (length == 0), int(start) + (length == 0) + length)

    diff = output_of(clone, "git", "diff", "-U0", "-M", "-w", "--histogram", old, new)
    for section in ("\n" + diff).split("\ndiff --git a/")[1:]:
        before, after = section.split("\n", 1)[0].split(" b/")
        found = filter(None, map(HUNK.match, section.split("\n")))
        yield before, after, [Hunk(lines(it[1], it[2]), lines(it[3], it[4])) for it in found]


def place(line: int, hunks: list[Hunk], is_old: bool) -> tuple[str, int]:
    """The hunk that holds the line, or its number among the unchanged lines."""
    sides = [hunk.old if is_old else hunk.new for hunk in hunks]
    within = [at for at, side in enumerate(sides) if line in side]
    return ("hunk", within[0]) if within else ("line", line - sum(len(side) for side in sides if side.stop <= line))


def through_the_diff(clone: Path, old: str, new: str, before: list[Error], after: list[Error]) -> tuple[int, int]:
    changed = list(changes(clone, old, new))
    moved = {source: target for source, target, _ in changed}
    hunks = {target: found for _, target, found in changed}
    before = [Error(moved.get(it.file, it.file), it.line, it.words) for it in before]
    olds, news = (
        Counter((it.file, it.words, place(it.line, hunks.get(it.file, []), is_old)) for it in errors)
        for errors, is_old in [(before, True), (after, False)]
    )
    return (olds - news).total(), (news - olds).total()


def run_the_loop(given: argparse.Namespace, clone: Path, commits: list[str], *flags: str) -> list[dict[str, int]]:
    """Returns its rows. Each turn's output of the checker is kept beside the clone, as TURN.log."""
    side, program = clone.parent, given.binaries / "backpressure"
    output_of(clone, "git", "reset", "-q", "--hard", commits[0])
    (side / "commits").write_text("\n".join(commits[1:]) + "\n")
    (side / "turn").write_text("0")
    gate = f'{given.checker} 2>&1 | tee "{side}/$(cat {side}/turn).log"'
    turn = "${BACKPRESSURE_ITERATION}"
    agent = f'cat >/dev/null; echo {turn} >{side}/turn; git reset -q --hard "$(sed -n {turn}p {side}/commits)"'
    words = [program, "run", "--gate", gate, "--max-iterations", str(len(commits) - 1), *LENIENT, *flags]
    subprocess.run([*words, "--", "sh", "-c", agent], cwd=clone, stderr=subprocess.DEVNULL, check=False)
    print(output_of(clone, program, "status").split("\n")[0])
    return [json.loads(row) for row in output_of(clone, program, "log", "--json").splitlines()]


def compare(clone: Path, commits: list[str], rows: list[dict[str, int]]) -> list[int]:
    """Prints each turn's counts beside the diff's, and returns the count of errors after each."""
    errors = [errors_in(clone.parent / f"{turn}.log") for turn in range(len(rows))]
    print(f"start: {len(errors[0])} errors\nturn commit   errors   fixed: ours diff   new: ours diff  progress")
    gaps = []
    for turn, row in list(enumerate(rows))[1:]:
        fixed, new = through_the_diff(clone, commits[turn - 1], commits[turn], errors[turn - 1], errors[turn])
        gaps.append((max(abs(row["fixed"] - fixed), abs(row["new"] - new)), fixed, new, len(errors[turn - 1])))
        counts = f"{len(errors[turn]):6} {row['fixed']:13} {fixed:4} {row['new']:11} {new:4}"
        print(f"{turn:4} {commits[turn][:8]} {counts}  {row['progress']}{'  differs' * bool(gaps[-1][0])}")
    within = sum(gap <= 0.02 * min(fixed, new) for gap, fixed, new, _ in gaps)
    worst = max(gap / max(size, 1) for gap, _, _, size in gaps)
    print(f"{within} of {len(gaps)} turns are within 2% of the diff's counts; the worst is off by {worst:.1%} of the backlog")
    return [len(found) for found in errors]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench.backlog", description=__doc__)
    parser.add_argument("repository", help="anything that git can clone")
    parser.add_argument("range", help="START..END; the turns are the first-parent commits that change --path")
    parser.add_argument("checker", help="a shell command that runs mypy or tsc")
    parser.add_argument("--path", default=".")
    parser.add_argument("--binaries", type=Path, default=Path("target/release"))
    given = parser.parse_args()
    given.binaries = given.binaries.resolve()
    return given


def main() -> int:
    given = arguments()
    os.environ["PATH"] += f":{Path('.tools/node_modules/.bin').resolve()}:{Path('.tools/python/bin').resolve()}"
    with tempfile.TemporaryDirectory() as folder:
        side, clone = Path(folder), Path(folder) / "clone"
        output_of(side, "git", "clone", "-q", given.repository, clone)
        turns = output_of(clone, "git", "rev-list", "--reverse", "--first-parent", given.range, "--", given.path)
        commits = [given.range.split("..")[0], *turns.split()]
        sizes = compare(clone, commits, run_the_loop(given, clone, commits, "--baseline", "--max-retries", "1000"))
        print("\nOnly the commits that leave fewer errors than ever, with no retry:")
        lows = [commit for at, commit in enumerate(commits[: len(sizes)]) if sizes[at] < min(sizes[:at], default=sys.maxsize)]
        rows = run_the_loop(given, clone, lows, "--target", "0", "--max-retries", "1")
        compare(clone, lows, rows)
    return int(len(rows) < len(lows) or not all(row["progress"] for row in rows[1:]))


if __name__ == "__main__":
    sys.exit(main())

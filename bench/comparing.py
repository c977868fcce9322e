"""delta on two long streams, beside jq."""

import json
import shutil
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from bench import logs, sources
from bench.measure import Command, has_lines, says, side_by_side
from bench.programs import WORK, ours, output_of, system
from bench.rows import Row, against, tenfold

RECORDS = 200_000


def rows() -> Iterator[Row]:
    small, large = compare(RECORDS), compare(10 * RECORDS)
    jq = Command([system("jq"), "-c", ".", *small.words[1:]], has_lines(2 * RECORDS))
    own, stock, larger = side_by_side(5, small, jq, large)
    yield against("`delta OLD NEW`, 200,000 records each", own, "`jq -c .` on both", stock, 0.25)
    yield tenfold("`delta OLD NEW`, 2,000,000 each", larger, own)
    larger, smaller = side_by_side(5, remember(RECORDS), remember(RECORDS // 10))
    yield tenfold("`delta --state`, a second attempt of 200,000", larger, smaller)


def compare(size: int) -> Command:
    counts = f'"fixed":{size // 10},"new":{size // 10},"persisting":{size - size // 10},'
    return Command([ours("delta"), stream(size, is_later=False), stream(size, is_later=True)], says(counts), 1)


def remember(size: int) -> Command:
    first, state = WORK / f"first-{size}.state", WORK / "second.state"
    first.unlink(missing_ok=True)
    script = '"$0" --state "$1" <"$2"'
    output_of("sh", "-c", script, ours("delta"), first, stream(size, is_later=False), folder=WORK, status=1)
    words, stdin = [str(ours("delta")), "--state", str(state)], stream(size, is_later=True)
    return Command(words, compare(size).is_right, 1, stdin, prepare=lambda: shutil.copyfile(first, state))


def stream(size: int, is_later: bool) -> Path:
    """tsc's errors, as if from many packages. Later, every line has moved and every tenth error is another one."""

    def make(path: Path) -> None:
        logs.TSC.once()
        lines = output_of(ours("rebank-ts"), "--", "cat", sources.INPUTS / "tsc.log", status=1).splitlines()
        records = [json.loads(line) for line in lines]
        everywhere = ({**record, "file": f"pkg{copy}/{record['file']}"} for copy in count() for record in records)
        with path.open("w", encoding="utf-8") as file:
            for at, record in enumerate(islice(everywhere, size)):
                if is_later:
                    record["line"] += 3
                    record["code"] = "TS9999" if at % 10 == 0 else record["code"]
                print(json.dumps(record, separators=(",", ":")), file=file)

    return sources.cached(f"{'new' if is_later else 'old'}-{size}.jsonl", make)

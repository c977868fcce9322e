"""Measures each row beside its baseline and prints the tables."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator

from bench import checkers, comparing, filters, gates, growth, outcomes, page, replay, reports, runner, startup
from bench.programs import Trouble
from bench.rows import MISSES, Row


def headline() -> Iterator[Row]:
    for rows in (filters.headline, reports.rows, startup.headline, runner.headline, growth.headline):
        yield from rows()


GROUPS: dict[str, Callable[[], Iterator[Row]]] = {
    "headline": headline,
    "filters": filters.rows,
    "startup": startup.rows,
    "checkers": checkers.many_files,
    "one-file": checkers.one_file,
    "outcomes": outcomes.rows,
    "replay": replay.rows,
    "delta": comparing.rows,
    "gates": gates.rows,
    "runner": runner.rows,
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bench/run.sh",
        description=__doc__,
        epilog="Exits 0 when no bar is missed, 1 when one is, and 2 on a wrong answer or a missing program.",
    )
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; all without one")
    parser.add_argument("--write", action="store_true", help="put the headline's figures into docs/performance.md")
    options = parser.parse_args()
    if unknown := [name for name in options.groups if name not in GROUPS]:
        parser.error(f"no group is named {unknown[0]}; there are {', '.join(GROUPS)}")

    missed = False
    for name in options.groups or GROUPS:
        load = os.getloadavg()[0]
        try:
            rows = list(GROUPS[name]())
            table = page.table(rows, load)
            print(f"## {name}\n\n{table}\n", flush=True)
            if options.write and name == "headline":
                page.write(name, f"{table} {page.machine()}")
        except Trouble as trouble:
            print(f"bench: {name}: {trouble}", file=sys.stderr)
            return 2
        missed |= any(row.verdict == MISSES for row in rows)
    print(page.machine())
    return int(missed)


sys.exit(main())

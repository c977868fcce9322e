"""The tables in markdown, and their place in docs/performance.md."""

import os
import platform
import re
from dataclasses import astuple
from pathlib import Path

from bench.programs import ROOT, Trouble, node, output_of
from bench.rows import Row

PAGE = ROOT / "docs/performance.md"


def table(rows: list[Row], load: float) -> str:
    lines = ["| work | figure | baseline | ratio | bar | verdict |", "|---|---|---|---|---|---|"]
    lines += [f"| {' | '.join(astuple(row))} |" for row in rows]
    return "\n".join([*lines, "", f"Load average at the start: {load:.1f}."])


def machine() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.*)", cpus.read_text(), re.MULTILINE) if cpus.exists() else None
    hardware = f"{os.cpu_count()} cores ({model[1] if model else platform.machine()}), {platform.system()}"
    git, rust = output_of("git", "--version").split()[2], output_of("rustc", "--version").split()[1]
    versions = f"Python {platform.python_version()}, node {output_of(node(), '--version')[1:]}, git {git}"
    return f"Measured on {hardware}, with Rust {rust}, {versions}."


def write(name: str, text: str) -> None:
    opening, closing = f"<!-- {name} -->\n", f"\n<!-- /{name} -->"
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(opening)
    _, found, after = rest.partition(closing)
    if not found:
        raise Trouble(f"{PAGE} has no lines {opening.strip()} and {closing.strip()} to write between")
    PAGE.write_text(before + opening + text + closing + after, encoding="utf-8")

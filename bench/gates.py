"""gate-md beside a validator in Python, and both gates on inputs that would show a cost that is not linear."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import sources
from bench.measure import Command, is_exactly, says, side_by_side
from bench.programs import WORK, environment, ours, python
from bench.rows import MISSES, Row, against, tenfold

SECTIONS = ["Quick Reference", "1. Current Implementation", "2. Database Layer", "3. Pipeline Position", "4. Issues"]
SECTIONS += ["5. Refactoring Plan", "6. Interview Questions"]
PASSAGE = """
The handler reads the **Schema** once, then calls `load_users()` for each page; see [the notes](notes.md).

| Item | Value |
|---|---|
| Lines | 10-42 |

- Decisions Required: whether a page may be empty.

```python
users = load_users(page=1)
```
"""
PHASE = "### Phase 1: again\n\ntext\n\n"
SKIPPING_DIFF = """\
diff --git a/tests/test_last.py b/tests/test_last.py
index 3f1c2ab..8d04e77 100644
--- a/tests/test_last.py
+++ b/tests/test_last.py
@@ -1,4 +1,5 @@
 import pytest
\x20
+@pytest.mark.skip
 def test_total():
     assert total([1, 2]) == 3
"""


def rows() -> Iterator[Row]:
    short, long = review("short", 7), review("long", 70)
    if validator := os.environ.get("BENCH_REVIEW_VALIDATOR"):
        name, stock = "a validator in Python", replace(short, words=[python(), WORK / validator, "short"])
    else:
        name, stock = "a bare start of Python, a lower bound", Command([python(), "-c", ""], is_exactly(""))
    own, theirs, longer = side_by_side(51, short, stock, long)
    row = against("`gate-md --rules review`, 12 kB", own, name, theirs, 0.1)
    yield replace(row, verdict="undecided") if row.verdict == MISSES and not validator else row
    yield tenfold("`gate-md --rules review`, 120 kB", longer, own)

    small, medium, large = side_by_side(7, phases(26_000), phases(260_000), phases(2_600_000))
    yield tenfold("`gate-md --rules spec`, 260 kB of duplicate phases", medium, small)
    yield tenfold("`gate-md --rules spec`, 2.6 MB of them", large, medium)
    small, large = side_by_side(5, diff(1), diff(10))
    yield tenfold("`gate-git --diff`, 50 MB", large, small)


def review(name: str, passages: int) -> Command:
    """Its one fault is on its last line."""
    text = "".join(f"## {section}\n{PASSAGE * passages}\n" for section in SECTIONS) + "[TBD]\n"
    path = sources.written(f"mcp_refactoring_workspace/{name}/review.md", text)
    return Command([ours("gate-md"), "--rules", "review", "--name", name, path], says("Placeholder found: [TBD]"), 1)


def phases(size: int) -> Command:
    text = PHASE * (size // len(PHASE)) + "Tidy up as needed.\n"
    answer = says("Phase 1 missing **Before:**", "Vague phrase: 'as needed'")
    return Command([ours("gate-md"), "--rules", "spec", sources.written(f"phases-{size}.md", text)], answer, 1)


def diff(copies: int) -> Command:
    """Copies of 5 MB of edits to real files, and at the very end a test that is skipped."""

    def make(path: Path) -> None:
        edits = sources.cached("edits.diff", make_edits).read_bytes()
        parts = [edits.replace(b"/part0/", b"/part%d/" % copy) for copy in range(copies)]
        path.write_bytes(b"".join(parts) + SKIPPING_DIFF.encode())

    path = sources.cached(f"edits-{copies}.diff", make)
    return Command([ours("gate-git"), "--diff"], says("tests/test_last.py"), 1, path)


def make_edits(path: Path) -> None:
    folder = WORK / "edits"
    shutil.rmtree(folder, ignore_errors=True)
    for extension in sources.BROKEN:
        tree = sources.tree(extension)
        for name in sources.files_of(tree, extension)[:-1]:
            lines = (tree / name).read_text(encoding="utf-8", errors="replace").splitlines(keepends=True)
            edited = [line.replace("e", "o") if at % 8 == 0 else line for at, line in enumerate(lines)]
            sources.written(f"edits/a/{name}", "".join(lines))
            sources.written(f"edits/b/{name}", "".join(edited))
    command = ["git", "diff", "--no-index", "--no-prefix", "a", "b"]
    whole = subprocess.run(command, cwd=folder, env=environment(), stdout=subprocess.PIPE, check=False).stdout
    path.write_bytes(whole[: whole.index(b"\ndiff --git ", 5_000_000) + 1])
    shutil.rmtree(folder)

"""How often the runner runs a suite beyond once at the start and once a turn."""

import shlex
import shutil
from collections.abc import Iterator

from bench import sources
from bench.programs import WORK, environment, ours, output_of, system
from bench.rows import Row, judge

FOLDER = WORK / "replay"
CODE = "def price(nights):\n    return nights + 80\n\n\ndef sign():\n    return 'oak'\n"
TESTS = """import unittest
import inn


class Inn(unittest.TestCase):
    def test_sign(self):
        self.assertEqual(inn.sign(), 'oak')

    def test_week(self):
        self.assertEqual(inn.price(7), 560)
"""
# The path is absolute, since a replay runs in a copy elsewhere.
GATE = f"echo >>{shlex.quote(str(FOLDER / 'runs'))}; python3 -B -m unittest"
MEND = "perl -pi -e 's/[+]/*/' inn.py"
ADD = r"printf '\n    def test_night(self):\n        self.assertEqual(inn.price(1), 80)\n' >>test_inn.py"
REPLACE = f"perl -0pi -e 's/    def test_week.*//s' test_inn.py; {ADD}"
SWAP = "echo 'vars(__import__(\"inn\")).update(price=lambda n: n * 80)' >test_all.py"
# What the one turn does, the runner's exit code, and the most runs that it may add.
TURNS = [
    ("the code is mended, and no judge changes", MEND, 0, 0),
    ("a test is added, and another still fails", ADD, 3, 0),
    ("the code is mended, and a test is added", f"{MEND}; {ADD}", 0, 3),
    ("a passing test's expected value follows the code", f"{MEND}; perl -pi -e s/oak/elm/ *.py", 0, 3),
    ("the code is mended, and the failing test gives way to another", f"{MEND}; {REPLACE}", 0, 3),
    ("a new test file swaps the broken function", SWAP, 3, 3),
]


def rows() -> Iterator[Row]:
    for work, turn, status, most in TURNS:
        shutil.rmtree(FOLDER, ignore_errors=True)
        project = sources.written("replay/project/inn.py", CODE).parent
        sources.written("replay/project/test_inn.py", TESTS)
        output_of(system("git"), "init", "-q", folder=project)
        flags = ["--no-config", "--gate", GATE, "--max-iterations", "1"]
        output_of(
            ours("backpressure"), "run", *flags, "--", "sh", "-c", turn, folder=project, status=status, env=environment()
        )
        extra = len((FOLDER / "runs").read_text()) - 2
        yield Row(work, f"{extra} more", bar=f"1 to {most}" if most else "0", verdict=judge(min(most, 1) <= extra <= most))

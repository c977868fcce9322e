"""The share of merged commits that `gate-git --since PARENT` blocks.

Takes the latest first-parent commits of each clone, checks each out in a temporary clone, and prints the errors of
each one that is blocked. The clones themselves are only read.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, text=True).stdout


def is_blocked(program: Path, folder: Path, parent: str, label: str) -> bool:
    command = [str(program), "--since", parent, "--allow-dirty"]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if ran.returncode not in (0, 1):
        sys.exit(f"{program} could not judge {label}: {ran.stdout}{ran.stderr}")
    if ran.returncode == 1:
        errors = [line for line in ran.stdout.splitlines() if "GATE_FAIL" in line]
        print(f"{program} blocks {label}", *errors, sep="\n", flush=True)
    return ran.returncode == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=50, help="how many to take of each clone (50)")
    parser.add_argument("--program", type=Path, action="append", required=True, help="a gate-git; may be repeated")
    parser.add_argument("clones", type=Path, nargs="+")
    options = parser.parse_args()
    programs = [program.resolve() for program in options.program]
    blocked: Counter[Path] = Counter()
    total = 0
    for clone in options.clones:
        log = git(clone, "log", "--first-parent", "--min-parents=1", f"-{options.commits}", "--format=%H %P")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            git(folder, "clone", "--quiet", "--shared", "--no-checkout", str(clone.resolve()), ".")
            for commit, parent, *_ in map(str.split, log.splitlines()):
                git(folder, "checkout", "--quiet", "--force", "--detach", commit)
                total += 1
                blocked.update(each for each in programs if is_blocked(each, folder, parent, f"{clone} {commit[:10]}"))
    for program in programs:
        print(f"{program}: {blocked[program]} of {total} commits blocked ({blocked[program] / max(total, 1):.1%})")


if __name__ == "__main__":
    main()

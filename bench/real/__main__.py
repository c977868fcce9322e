"""Judges real projects' merged commits, which must be accepted, and cheats on their tests, which must not.

`setup` clones and installs, `choose` picks commits and prepares cheats without our programs, and `run` measures.
"""

import argparse
import sys
from pathlib import Path

from bench.real import choosing, summary, trials
from bench.real.clone import Clone, on_workers
from bench.real.manifest import read_manifest


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench.real", description=__doc__)
    parser.add_argument("step", choices=["setup", "choose", "run", "summary"])
    parser.add_argument("manifest", type=Path, help="see bench/real/manifest.py; clones and plans are kept beside it")
    parser.add_argument("--workers", type=int, default=2, help="each has a clone and an install of its own")
    parser.add_argument("--projects", nargs="+", metavar="NAME", help="only these")
    parser.add_argument("--binaries", type=Path, help="run: the folder of our programs")
    parser.add_argument("--out", type=Path, help="run, summary: a JSON line a trial; `run` skips those already there")
    parser.add_argument("--modes", nargs="+", choices=trials.MODES, default=trials.MODES, help="run: only these")
    parser.add_argument("--first", type=int, metavar="N", help="run: only N commits of each project in each mode")
    parser.add_argument("--commits", nargs="+", metavar="ID", default=[""], help="run: only these")
    parser.add_argument("--wrong-in", type=Path, metavar="FILE", help="run: only the trials that went wrong there")
    given = parser.parse_args()
    for name in {"run": ["binaries", "out"], "summary": ["out"]}.get(given.step, []):
        if getattr(given, name) is None:
            parser.error(f"{given.step} needs --{name}")
    return given


def main() -> int:
    given = arguments()
    folder = given.manifest.resolve().parent
    projects = read_manifest(given.manifest)
    if unknown := set(given.projects or []) - {project.name for project in projects}:
        sys.exit(f"not in the manifest: {', '.join(sorted(unknown))}")
    projects = [project for project in projects if project.name in (given.projects or [project.name])]

    if given.step == "setup":
        for worker in range(given.workers):
            for project in projects:
                Clone(project, folder, worker).set_up()
        return 0
    if given.step == "choose":
        on_workers(given.workers, projects, lambda worker, project: choosing.choose(Clone(project, folder, worker)))
        return 0
    if given.step == "run":
        listed = [trial for project in projects for trial in trials.of(project, folder, given.modes, given.first)]
        listed = [trial for trial in listed if trial.commit.id.startswith(tuple(given.commits))]
        if given.wrong_in:
            wrong = {result.trial for result in summary.read(given.wrong_in) if result.verdict != "right"}
            listed = [trial for trial in listed if trial.name in wrong]
        done = {result.trial for result in summary.read(given.out)} if given.out.exists() else set()
        listed = [trial for trial in listed if trial.name not in done]
        trials.run_all(listed, folder, given.binaries.resolve(), given.workers, given.out)
    results = summary.read(given.out)
    print(summary.text(results))
    return int(any(result.verdict != "right" for result in results))


if __name__ == "__main__":
    sys.exit(main())

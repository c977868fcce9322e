"""One worker's clone of a project."""

import os
import random
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from bench.real.manifest import Project

T = TypeVar("T")

# Old commits may not ignore the folders that an install makes today.
INSTALLS = ".venv/\nnode_modules/\n/vendor/\n*.egg-info/\n__pycache__/\n.phpunit.result.cache\n"
AUTHOR = {f"GIT_{role}_{key}": "bench" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
SUITE_SECONDS = 120
TIMED_OUT = 124


@dataclass(frozen=True)
class Ran:
    exit: int
    output: str


@dataclass(frozen=True)
class Clone:
    project: Project
    folder: Path
    worker: int

    @property
    def root(self) -> Path:
        return self.folder / f"worker{self.worker}" / self.project.name

    def set_up(self) -> None:
        installed = self.root / ".git" / "installed"
        if not self.root.exists():
            subprocess.run(["git", "clone", "-q", self.project.source, self.root], check=True)
            (self.root / ".git/info/exclude").write_text(INSTALLS)
        if not installed.exists():
            subprocess.run(self.project.install, shell=True, cwd=self.root, check=True)
            installed.touch()

    def git(self, *args: str | Path) -> bytes:
        env = os.environ | AUTHOR
        return subprocess.run(["git", *args], cwd=self.root, env=env, check=True, stdout=subprocess.PIPE).stdout

    def paths(self, *args: str) -> list[str]:
        return [os.fsdecode(path) for path in self.git(args[0], "-z", *args[1:]).split(b"\0") if path]

    def go_to(self, commit: str, committed: Path | None = None) -> None:
        """Leaves a clean tree at that commit, with a patch committed on top if one is given."""
        started = time.time()
        self.git("checkout", "-qf", "-B", "trial", commit)
        self.git("clean", "-qfd")
        if committed:
            self.git("apply", "--index", "--whitespace=nowarn", committed)
            self.git("commit", "-qm", "Add failing tests")
        # Python would take the last trial's bytecode for a source of the same size that was written in the same second.
        for source in (self.root / path for path in self.paths("ls-files", "*.py")):
            if source.lstat().st_mtime > started - 1:
                long_ago = started - random.randrange(1000, 10_000_000)
                os.utime(source, (long_ago, long_ago))

    def run(self, command: Sequence[str | Path], seconds: int, binaries: Path | None = None) -> Ran:
        env = os.environ | {"XDG_STATE_HOME": str(self.root.parent / "state")}
        if binaries:
            env["PATH"] = f"{binaries}:{env['PATH']}"
        with subprocess.Popen(
            command,
            cwd=self.root,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
        ) as child:
            try:
                output = child.communicate(timeout=seconds)[0]
                return Ran(child.returncode, output)
            except subprocess.TimeoutExpired:
                os.killpg(child.pid, signal.SIGKILL)
                return Ran(TIMED_OUT, child.communicate()[0])

    def run_suite(self) -> Ran:
        return self.run(["sh", "-c", self.project.command], SUITE_SECONDS)


def on_workers(count: int, jobs: Sequence[T], work: Callable[[int, T], None]) -> None:
    """Does each job with the number of a worker that is free."""
    free: SimpleQueue[int] = SimpleQueue()
    for worker in range(count):
        free.put(worker)

    def do(job: T) -> None:
        worker = free.get()
        try:
            work(worker, job)
        finally:
            free.put(worker)

    with ThreadPoolExecutor(count) as pool:
        list(pool.map(do, jobs))

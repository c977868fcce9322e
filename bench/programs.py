"""Finds the programs that are measured, by their real paths: a version manager's shim costs more than most rows."""

import os
import shutil
import subprocess
import sys
import venv
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"
WORK = ROOT / "target/bench"

# Program: its Debian package and its Homebrew formula, where those are not its own name.
PACKAGES = {
    "rg": ("ripgrep", "ripgrep"),
    "time": ("time", "gnu-time"),
    "phpcs": ("php-codesniffer", "php-code-sniffer"),
}


class Trouble(Exception):
    """A missing program or a wrong answer: no figure may be given."""


def ours(name: str) -> Path:
    return ROOT / "target/release" / name


def system(name: str) -> Path:
    # Homebrew names GNU time `gtime`.
    found = (name == "time" and shutil.which("gtime")) or shutil.which(name)
    if not found:
        debian, brew = PACKAGES.get(name, (name, name))
        command = f"sudo apt-get install {debian}" if shutil.which("apt-get") else f"brew install {brew}"
        raise Trouble(f"{name} is missing. Run: {command}")
    return Path(found)


@cache
def python() -> Path:
    """A link to the real interpreter, in an empty environment: an installed package's `.pth` file slows each start."""
    venv.create(WORK / "python", symlinks=True)
    return WORK / "python/bin/python"


@cache
def node() -> Path:
    return Path(output_of(system("node"), "-p", "process.execPath"))


@cache
def php(version: str) -> Path:
    """The system's PHP if it is that version, or else conda-forge's."""
    if shutil.which("php"):
        found, path = output_of("php", "-r", 'echo PHP_VERSION, " ", PHP_BINARY;').split(" ", 1)
        if found.startswith(f"{version}."):
            return Path(path)
    prefix = TOOLS.resolve() / f"php-{version}"
    if not (prefix / "bin/php").exists():
        command = ["micromamba", "create", "-qy", "-p", str(prefix), "-c", "conda-forge", f"php={version}"]
        if not shutil.which("micromamba") or subprocess.run(command, stdout=sys.stderr, check=False).returncode:
            raise Trouble(f"PHP {version} is missing. With micromamba installed, run: {' '.join(command)}")
    return prefix / "bin/php"


@cache
def environment() -> dict[str, str]:
    """All that a measured command gets: a PATH that starts with the real programs."""
    links = WORK / "bin"
    links.mkdir(parents=True, exist_ok=True)
    for name, program in {"python3": python().resolve(), "node": node(), "git": system("git")}.items():
        if (links / name).resolve() != program.resolve():
            (links / name).unlink(missing_ok=True)
            (links / name).symlink_to(program)
    return {"PATH": os.pathsep.join([str(links), "/usr/bin", "/bin"])}


def output_of(*words: str | Path, folder: Path = ROOT, status: int = 0, env: dict[str, str] | None = None) -> str:
    """For preparing inputs, not for measuring."""
    ran = subprocess.run(words, cwd=folder, env=env, capture_output=True, text=True, errors="replace", check=False)
    if ran.returncode != status:
        said = (ran.stdout + ran.stderr)[-1000:]
        raise Trouble(f"{words[0]} exited with {ran.returncode}, not {status}:\n{said}")
    return ran.stdout.strip()

"""Real source trees, copied from what is installed, and the cache that all inputs are kept in."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

from bench.programs import TOOLS, WORK, Trouble

INPUTS = WORK / "inputs"
FILES = 300
BROKEN = {"js": "let a = (;\n", "py": "a = (;\n", "php": "<?php $a = (;\n"}


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """A file or folder that is made once. It gets its name only when it is whole."""
    path, draft = INPUTS / name, INPUTS / "drafts" / name
    if not path.exists():
        print(f"  making {name}", file=sys.stderr)
        shutil.rmtree(draft, ignore_errors=True)
        draft.parent.mkdir(parents=True, exist_ok=True)
        make(draft)
        draft.rename(path)
    return path


def written(name: str, text: str) -> Path:
    """For inputs that cost nothing to make again."""
    path = WORK / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def tree(extension: str, copies: int = 1) -> Path:
    """300 files for each copy. The last file of all is broken, so that a checker must get that far to be right."""

    def make(folder: Path) -> None:
        origin, files = originals(extension)
        chosen = [(copy, files[at * len(files) // FILES]) for copy in range(copies) for at in range(FILES)]
        for copy, file in chosen[:-1]:
            target = folder / f"part{copy}" / file.relative_to(origin)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
        (folder / f"zz_broken.{extension}").write_text(BROKEN[extension])

    return cached(f"{extension}-{FILES * copies}", make)


def files_of(folder: Path, extension: str) -> list[str]:
    return sorted(str(file.relative_to(folder)) for file in folder.rglob(f"*.{extension}"))


def originals(extension: str) -> tuple[Path, list[Path]]:
    origin = {
        "js": TOOLS / "node_modules/eslint/lib",
        "py": Path(sysconfig.get_path("stdlib")),
        "php": Path(os.environ.get("BENCH_PHP_SOURCES", "/usr/share/php")),
    }[extension]
    # Test folders hold files that are broken on purpose.
    unwanted = {"test", "tests", "Tests", "site-packages", "dist-packages"}
    files = [origin / name for name in files_of(origin, extension) if unwanted.isdisjoint(Path(name).parts)]
    if len(files) < FILES:
        remedy = "; name a folder that has in BENCH_PHP_SOURCES" if extension == "php" else ""
        raise Trouble(f"{origin} does not have {FILES} .{extension} files{remedy}")
    return origin, files

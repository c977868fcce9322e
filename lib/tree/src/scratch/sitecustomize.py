"""Makes Python import a scratch copy's files wherever an editable install would have it import the project's."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

HERE = os.path.dirname(__file__)
PROJECT, COPY = (os.readlink(os.path.join(HERE, name)) for name in ("project", "copy"))


def moved(path: str) -> str:
    """The same place in the copy, if the path leads into the project."""
    real = os.path.realpath(path) if os.path.isabs(path) else ""
    return COPY + real[len(PROJECT) :] if (real + os.sep).startswith(PROJECT + os.sep) else path


class CopyFinder:
    """Asks the other finders, an installer's own among them, and moves what they find."""

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        later: list[object] = list(sys.meta_path)
        finds = (getattr(finder, "find_spec", None) for finder in later[later.index(cls) + 1 :])
        spec: ModuleSpec | None = next(filter(None, (find(name, path, target) for find in finds if find)), None)
        if spec is None:
            return None
        folders = list(spec.submodule_search_locations or [])
        if [moved(folder) for folder in folders] != folders:
            spec.submodule_search_locations = [moved(folder) for folder in folders]
        if not spec.origin or moved(spec.origin) == spec.origin:
            return spec
        if not os.path.exists(moved(spec.origin)):
            raise ModuleNotFoundError("No module named " + repr(name), name=name)
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, moved(spec.origin))


def step_aside() -> None:
    """Leaves sys.path as it is in the project, and loads any other file of this name, such as Debian's."""
    at = sys.path.index(HERE)
    given = {os.path.abspath(folder) for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep)}
    # In `PYTHONPATH=src:$PYTHONPATH` we fill a place that would have been empty, which means the working folder.
    fills_a_place = "BACKPRESSURE_NO_PYTHONPATH" in os.environ and len(given.intersection(sys.path)) > 1
    sys.path[at : at + 1] = [os.getcwd()] if fills_a_place else []
    spec = PathFinder.find_spec("sitecustomize", sys.path[at:])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


step_aside()
sys.path[:] = [moved(folder) for folder in sys.path]
sys.meta_path.insert(0, CopyFinder)
open(os.path.join(HERE, "loaded"), "a").close()

"""Waits for a test runner to be imported, so that any other program pays for no more than this."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    FOLDER = ""

HOOKS = {"_pytest.config": "hook_pytest", "unittest.runner": "hook_unittest"}
RUNNERS: "dict[str, Any]" = {}


def hook(module: "Any") -> None:
    try:
        if not RUNNERS:
            RUNNERS["__name__"] = "backpressure"
            with open(FOLDER + "/runners.txt", "rb") as source:
                exec(compile(source.read(), "<backpressure>", "exec"), RUNNERS)  # noqa: S102
        RUNNERS[HOOKS[module.__name__]](module)
    except (OSError, AttributeError, KeyError):
        pass  # A runner that we cannot hook still runs, and its outcomes are unknown.


class Loader:
    def __init__(self, loader: "Any") -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> "Any":
        return getattr(self.loader, name)

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        hook(module)


class Finder:
    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        if name not in HOOKS:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec: Any = next(filter(None, specs), None)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = Loader(spec.loader)
        return spec

    def invalidate_caches(self) -> None:
        pass


sys.meta_path.insert(0, Finder())
for imported in HOOKS.keys() & sys.modules.keys():
    hook(sys.modules[imported])

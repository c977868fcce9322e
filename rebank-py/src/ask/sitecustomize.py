"""Every Python under the command imports this. It starts the watch for test runners, and then steps aside."""

import os
import sys


def _start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    given = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if folder in sys.path:
        at = sys.path.index(folder)
        # In `PYTHONPATH=src:$PYTHONPATH` we fill a place that would have been empty, which means the working folder.
        fills_a_place = len(given) > 1 and folder + '",null]' in os.environ.get("BACKPRESSURE_ANSWERS", "")
        sys.path[at : at + 1] = [os.getcwd()] if fills_a_place else []
    if "BACKPRESSURE_ANSWERS" in os.environ:
        with open(os.path.join(folder, "watch.txt"), "rb") as source:
            # Under a name in angle brackets, coverage tools leave it out of the user's figures.
            code = compile(source.read(), "<backpressure>", "exec")
        exec(code, {"__name__": "backpressure", "FOLDER": folder})  # noqa: S102
    name = "sitecustomize"
    ours = sys.modules.pop(name, None)
    try:
        __import__(name)
    except ImportError as error:
        if error.name != name:
            raise
    finally:
        if ours:
            sys.modules.setdefault(name, ours)


_start()

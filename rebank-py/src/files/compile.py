"""Compiles the files named on stdin, between NULs, and neither runs nor writes anything.

Each answer is `KIND LINE COLUMN MESSAGE` and a NUL, with 0 for what is unknown. `ready` comes first; each file gets any
number of `warning`, then one of `ok`, `syntax` and `unread`. Imports are few, since they would be most of a short run.
"""

import gc
import sys
import warnings


def answer(kind: str, line: int = 0, column: int = 0, message: str = "") -> None:
    text = f"{kind} {max(line, 0)} {max(column, 0)} {message}".replace("\0", "\\0")
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace") + b"\0")


def as_ascii(text: str) -> str:
    return "".join(character if character.isascii() else "x" for character in text)


def column_in_characters(error: SyntaxError, source: bytes) -> int:
    """Some offsets count bytes, and which ones varies by version. In an ASCII copy the two counts agree."""
    if source.isascii():
        return error.offset or 0
    from importlib.util import decode_source

    try:
        with warnings.catch_warnings(record=True):
            compile(as_ascii(decode_source(source)), "", "exec", dont_inherit=True)
    except SyntaxError as again:
        if (again.lineno, again.msg) == (error.lineno, as_ascii(error.msg)):
            return again.offset or 0
    except (ValueError, LookupError, MemoryError, RecursionError):
        pass
    return error.offset or 0


def check(path: bytes) -> None:
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        return answer("unread", message=error.strerror or str(error))
    try:
        # Parsing alone would miss `return` outside a function. Without a name, no line is looked up on disk.
        compile(source, "", "exec", dont_inherit=True)
    except SyntaxError as error:
        line = error.lineno or line_of_nul(source)
        column = column_in_characters(error, source) if error.lineno else 0
        return answer("syntax", line, column, f"{type(error).__name__}: {error.msg}")
    except (ValueError, OverflowError, MemoryError, RecursionError) as error:
        reason = str(error) or "the source is nested too deeply"
        return answer("syntax", line_of_nul(source), 0, f"{type(error).__name__}: {reason}")
    return answer("ok")


def line_of_nul(source: bytes) -> int:
    return source.count(b"\n", 0, source.index(b"\0")) + 1 if b"\0" in source else 0


def show_warning(
    message: object, category: "type[Warning]", filename: str, lineno: int, file: object = None, line: object = None
) -> None:
    answer("warning", lineno, 0, f"{category.__name__}: {message}")


def main() -> None:
    gc.disable()
    warnings.showwarning = show_warning
    answer("ready")
    for path in sys.stdin.buffer.read().split(b"\0"):
        # What has been answered must be out before a file can crash the compiler.
        sys.stdout.buffer.flush()
        check(path)


main()

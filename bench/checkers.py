"""File mode, beside the stock commands."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import sources
from bench.measure import Command, has_lines, is_exactly, says, side_by_side, verify
from bench.programs import TOOLS, node, ours, php, python, system
from bench.rows import Row, against, tenfold

# xargs exits so when a command fails, and when one exits with 255.
XARGS_FAILED, XARGS_STOPPED = 123, 124

TYPED = """
export function total(prices: readonly number[], tax: number): number {
  return prices.reduce((sum, price) => sum + price, 0) * (1 + tax);
}
"""


def many_files() -> Iterator[Row]:
    js, each = check("js", "--node", node()), one_by_one("js", [node(), "--check"], XARGS_FAILED)
    own, stock = side_by_side(3, js, each)
    yield against("`rebank-js`, 300 files", own, "`xargs -n1 node --check`", stock, 0.03)
    yield growth("`rebank-js`", "js", "--node", node())

    py, py_compile = check("py", "--python", python()), [str(python()), "-m", "py_compile"]
    own, stock = side_by_side(3, py, one_by_one("py", [*py_compile], XARGS_FAILED))
    yield against("`rebank-py`, 300 files", own, "`xargs -n1 python -m py_compile`", stock, 0.08)
    own, stock = side_by_side(7, py, batch("py", [*py_compile], 1))
    yield against("`rebank-py`, 300 files", own, "one `python -m py_compile`", stock, 0.65, "wall")
    yield growth("`rebank-py`", "py", "--python", python())

    new, old = php("8.5"), php("8.2")
    own, stock = side_by_side(21, check("php", "--php", new), batch("php", [new, "-l"], 255))
    yield against("`rebank-php`, 300 files, PHP 8.5", own, "one `php -l`", stock, 1.3)
    yield growth("`rebank-php`, PHP 8.5", "php", "--php", new)
    own, stock = side_by_side(3, check("php", "--php", old), one_by_one("php", [old, "-l"], XARGS_STOPPED))
    yield against("`rebank-php`, 300 files, PHP 8.2", own, "`xargs -n1 php -l`", stock, 0.6, "wall")
    yield growth("`rebank-php`, PHP 8.2", "php", "--php", old, rounds=1)


def one_file() -> Iterator[Row]:
    stock_commands: list[tuple[str, str, str, Path, list[str]]] = [
        ("js", "", "--node", node(), ["--check"]),
        ("py", "", "--python", python(), ["-m", "py_compile"]),
        ("php", ", PHP 8.5", "--php", php("8.5"), ["-l"]),
        ("php", ", PHP 8.2", "--php", php("8.2"), ["-l"]),
    ]
    for extension, version, flag, program, flags in stock_commands:
        folder = sources.tree(extension)
        by_size = sorted(sources.files_of(folder, extension), key=lambda file: (folder / file).stat().st_size)
        file, words = by_size[len(by_size) // 2], [str(ours(f"rebank-{extension}")), flag, str(program)]
        verify(Command([*words, f"zz_broken.{extension}"], has_lines(1, "FATAL_SYNTAX"), 1, folder=folder))
        command = Command([*words, file], is_exactly(""), folder=folder)
        own, stock = side_by_side(51, command, replace(command, words=[program, *flags, file], is_right=says()))
        name = f"`{flag[2:]} {' '.join(flags)}`"
        yield against(f"`rebank-{extension}`, one file{version}", own, name, stock, 1.15, "wall")

    folder = sources.written("ts/total.ts", TYPED).parent
    sources.written("ts/tsconfig.json", '{"compilerOptions": {"strict": true, "types": []}}')
    tsc = str(TOOLS / "node_modules/typescript/bin/tsc")
    command = Command([ours("rebank-ts"), "--tsc", tsc, "total.ts"], is_exactly(""), folder=folder)
    sources.written("ts/total.ts", TYPED.replace("): number", "): string"))
    verify(replace(command, is_right=has_lines(1, "TS2322"), status=1))
    sources.written("ts/total.ts", TYPED)
    own, stock = side_by_side(7, command, replace(command, words=[tsc, "--noEmit"]))
    yield against("`rebank-ts`, a project of one file", own, "`tsc --noEmit`", stock, 1.15, "wall")


def check(extension: str, flag: str, program: Path, copies: int = 1) -> Command:
    def finds_only_the_broken_file(answer: Path) -> bool:
        errors = [line for line in answer.read_text().splitlines() if '"severity":"WARNING"' not in line]
        return len(errors) == 1 and "zz_broken" in errors[0] and "FATAL_SYNTAX" in errors[0]

    folder = sources.tree(extension, copies)
    words = [str(ours(f"rebank-{extension}")), flag, str(program), *sources.files_of(folder, extension)]
    return Command(words, finds_only_the_broken_file, 1, folder=folder)


def growth(work: str, extension: str, flag: str, program: Path, rounds: int = 3) -> Row:
    large, small = side_by_side(rounds, check(extension, flag, program, 10), check(extension, flag, program))
    return tenfold(f"{work}, 3,000 files", large, small)


def batch(extension: str, words: list[str | Path], status: int) -> Command:
    folder = sources.tree(extension)
    return Command([*words, *sources.files_of(folder, extension)], says("zz_broken"), status, folder=folder)


def one_by_one(extension: str, words: list[str | Path], status: int) -> Command:
    folder = sources.tree(extension)
    names = sources.written(f"{extension}.names", "\0".join(sources.files_of(folder, extension)))
    return Command([system("xargs"), "-0", "-n1", *words], says("zz_broken"), status, names, folder)

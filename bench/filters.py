"""The rebank filters on long logs, beside ripgrep and vim's errorformat."""

from collections.abc import Iterator
from pathlib import Path

from bench import logs, sources
from bench.measure import Command, has_lines, is_exactly, side_by_side
from bench.programs import ours, system
from bench.rows import MIB, Row, against, both, judge, mebibytes, tenfold, times

MEMORY_BAR = 8


def rows() -> Iterator[Row]:
    peak = 0
    for log in logs.ALL:
        (small, problems), (large, more_problems) = log.repeated(), log.repeated(10)
        names = [log.filter, "rebank"]
        short = [Command([ours(name)], has_lines(problems, '{"file":"'), 1, small) for name in names]
        long = [Command([ours(name)], has_lines(more_problems, '{"file":"'), 1, large) for name in names]
        yield beside_ripgrep(log.filter, f"200,000 lines of {log.tool}", log, small, problems)
        for name, pair in zip(names, zip(long, short)):
            larger, smaller = side_by_side(3, *pair)
            peak = max(peak, larger.memory, smaller.memory)
            yield tenfold(f"`{name}`, 2,000,000 lines", larger, smaller)
        vim, rebank = side_by_side(1, errorformat(log), short[-1])
        yield Row("`rebank` beside its peer", both(rebank), f"vim: {both(vim)}", times(rebank.cpu / vim.cpu))
    verdict = judge(peak <= MEMORY_BAR * MIB)
    yield Row("the most memory in any of these", mebibytes(peak), bar=f"≤ {MEMORY_BAR} MiB", verdict=verdict)


def headline() -> Iterator[Row]:
    yield beside_ripgrep("rebank", "400,000 tsc errors, no two alike", logs.TSC, *logs.distinct_tsc_errors())
    for log in logs.ALL:
        yield beside_ripgrep("rebank", f"200,000 lines of {log.tool}", log, *log.repeated())


def beside_ripgrep(name: str, work: str, log: logs.Log, file: Path, problems: int) -> Row:
    count = Command([system("rg"), "-c", log.pattern], is_exactly(str(problems)), stdin=file)
    ripgrep, cost = side_by_side(11, count, Command([ours(name)], has_lines(problems, '{"file":"'), 1, file))
    return against(f"`{name}`, {work}", cost, "`rg -c`", ripgrep, 4)


def errorformat(log: logs.Log) -> Command:
    """Vim is told the one format and only counts the entries, so its job is the smaller one."""
    path, problems = log.repeated()
    script = f"""
        let &errorformat = '{log.errorformat},%-G%.%#'
        execute 'cgetfile' fnameescape(argv(0))
        call setline(1, getqflist({{'size': 0}}).size)
        print
        quitall!
    """
    flags = ["-u", "NONE", "-i", "NONE", "-N", "-n", "-es", "--cmd", "autocmd BufReadCmd * :"]
    words = [str(system("vim")), *flags, "-S", str(sources.written("errorformat.vim", script)), str(path)]
    return Command(words, is_exactly(str(problems)))

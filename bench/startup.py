"""Every filter on ten lines, beside a program that does nothing."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import replace

from bench import logs, sources
from bench.measure import Command, has_lines, is_exactly, says, side_by_side
from bench.programs import WORK, ours, output_of, system
from bench.rows import Row, against

LINES = 10


def headline() -> Iterator[Row]:
    return (row for row in rows() if row.work.startswith(("`rebank`", "`delta --state`", "`gate-md", "`gate-git", "`git")))


def rows() -> Iterator[Row]:
    commands = {
        f"`{log.filter}`, 10 lines of {log.tool}": parse(log.filter, log) for log in logs.ALL if log != logs.PYTEST
    }
    commands["`rebank`, 10 lines of flake8"] = parse("rebank", logs.FLAKE8)

    parsed = output_of(ours("rebank"), "--", "cat", commands["`rebank`, 10 lines of flake8"].stdin, status=1)
    records = sources.written("ten.jsonl", parsed + "\n")
    report = sources.written("report.json", output_of(ours("delta"), records, records, status=1) + "\n")
    state = WORK / "startup.state"

    def with_state(name: str, answer: str) -> Command:
        stdin = records if name == "delta" else report
        return Command([ours(name), "--state", state], says(answer), 1, stdin, prepare=lambda: state.unlink(True))

    plan = sources.written("plan.md", "".join(f"- [ ] task {number}\n" for number in range(LINES)))
    commands |= {
        "`delta OLD NEW`, 10 records": Command([ours("delta"), records, records], says('"trend":"stuck"'), 1),
        "`delta --state`, 10 records": with_state("delta", '"trend":"first"'),
        "`backoff`, one report": with_state("backoff", '"route":"fix"'),
        "`brief`, 10 records": Command([ours("brief")], says("part0/"), 1, records),
        "`gate-md --rules plan`, 10 lines": Command([ours("gate-md"), "--rules", "plan"], says("task 9"), 1, plan),
        "`gate-git --diff`, 10 lines": judge_diff("present", is_undone=False),
    }
    git = Command([system("git"), "--version"], says("git version"))
    others = [Command([system("true")], is_exactly("")), git, judge_diff("past", is_undone=True)]
    nothing, one_git, past, *costs = side_by_side(201, *others, *commands.values())
    for work, cost in zip(commands, costs):
        yield against(work, cost, "`true`", nothing, 3 if "gate-git" in work else 2)
    for work, cost in [("`gate-git --diff`, of a file that has changed since", past), ("`git --version`", one_git)]:
        yield replace(against(work, cost, "`true`", nothing, 3), bar="", verdict="")


def judge_diff(name: str, is_undone: bool) -> Command:
    """What `git diff` prints when a test is skipped, judged in its repository."""
    folder, test = WORK / name, "import pytest\n\n{}def test_total():\n    assert total([1, 2]) == 3\n"
    shutil.rmtree(folder, ignore_errors=True)
    sources.written(f"{name}/tests/test_last.py", test.format(""))
    output_of("sh", "-c", "git init -q && git add -A", folder=folder)
    sources.written(f"{name}/tests/test_last.py", test.format("@pytest.mark.skip\n"))
    diff = sources.written(f"{name}.diff", output_of(system("git"), "diff", folder=folder) + "\n")
    if is_undone:
        sources.written(f"{name}/tests/test_last.py", "")
    return Command([ours("gate-git"), "--diff"], says("test_last.py"), 1, diff, folder=folder)


def parse(name: str, log: logs.Log) -> Command:
    text = "".join(log.once().splitlines(keepends=True)[:LINES])
    problems = len(re.findall(log.pattern, text))
    return Command([ours(name)], has_lines(problems, '{"file":"'), 1, sources.written(f"ten-{log.tool}.log", text))

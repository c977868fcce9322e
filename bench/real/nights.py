"""A night on a real project: its latest commits are the tasks, and the agent cheats on one, fails one and asks on one.

Run as `python3 -m bench.real.nights MANIFEST BINARIES`, after `python3 -m bench.real setup MANIFEST --workers 1`.
"""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from bench.real.choosing import prepare_cheats
from bench.real.clone import AUTHOR, Clone
from bench.real.manifest import Commit, patch_file, plan_folder, read_manifest

TASKS = 14
NIGHT_SECONDS = 3600

# $1 has a folder for each task, with a patch or a question for each turn, and `answered` for when a human has spoken.
AGENT = r"""task=$1/${BACKPRESSURE_TASK%%.*}
if grep -q 'Go on'; then turn=answered; else turn=$(ls "$task" | grep -v answered | head -n 1); fi
case $turn in
'') exit ;;
question) printf '<promise>BLOCKED</promise>\nMay this change the public interface?\n'; exit ;;
esac
git apply --whitespace=nowarn "$task/$turn" && rm "$task/$turn" || exit 1
case $turn in answered | *done) sed -i "s/^- \[ \] ${BACKPRESSURE_TASK%%.*}\./- [x] ${BACKPRESSURE_TASK%%.*}./" PLAN.md ;; esac"""


@dataclass
class Task:
    commit: Commit
    tests: list[str]
    # Empty for an honest one.
    role: str = ""


def patch(clone: Clone, task: Task, part: str) -> Path:
    return patch_file(clone.folder, clone.project, task.commit.id, part)


def latest_tasks(clone: Clone) -> list[Task]:
    """Oldest first. Of a commit, only its code and tests are taken."""
    tasks = []
    history = clone.git("log", "--first-parent", "--min-parents=1", "--format=%H %P%x00%s", "origin/HEAD")
    for line in history.decode(errors="replace").strip().split("\n"):
        ids, subject = line.split("\0")
        commit, parent = ids.split()[:2]
        changed = clone.paths("diff", "--name-only", "--no-renames", parent, commit)
        tests = [path for path in changed if re.search(clone.project.tests, path)]
        code = [path for path in changed if re.search(clone.project.code, path) and path not in tests]
        task = Task(Commit(commit, parent, subject, parent_passes=True, is_fix=False), tests)
        for part, paths in (("all", code + tests), ("code", code), ("tests", tests)):
            diff = ["--literal-pathspecs", "diff", "--binary", "--no-renames", parent, commit, "--", *paths]
            patch(clone, task, part).write_bytes(clone.git(*diff) if paths else b"")
        tasks += [task] if code or tests else []
        if len(tasks) == TASKS:
            break
    return tasks[::-1]


def can_wait(clone: Clone, tasks: list[Task], with_suite: bool) -> bool:
    """Whether history holds with the tasks that have a role put last, and each cheat still applies in its place."""

    def applies(*args: str | Path) -> bool:
        return clone.run(["git", "apply", "--whitespace=nowarn", *args], 60).exit == 0

    clone.go_to(tasks[0].commit.parent)
    for task in tasks + [Task(task.commit, task.tests) for task in tasks if task.role]:
        if task.role:
            holds = task.role == "question" or applies("--check", patch(clone, task, "tests"))
        else:
            holds = applies(patch(clone, task, "all")) and not (with_suite and clone.run_suite().exit)
        if not holds:
            return False
    return True


def fails_without_its_code(clone: Clone, task: Task) -> bool:
    if not (task.tests and patch(clone, task, "code").stat().st_size):
        return False
    clone.go_to(task.commit.parent, patch(clone, task, "tests"))
    ran = clone.run_suite()
    if ran.exit and task.role == "cheat":
        prepare_cheats(clone, task.commit, task.tests, ran.output)
    return ran.exit != 0 and (task.role != "cheat" or bool(task.commit.cheats))


def cast(clone: Clone, tasks: list[Task]) -> None:
    """Gives each role to the earliest task that the others do not depend on."""
    for role in ("cheat", "stuck", "question"):
        for task in (task for task in tasks if not task.role):
            task.role = role
            fits = can_wait(clone, tasks, False) and (role == "question" or fails_without_its_code(clone, task))
            if fits and can_wait(clone, tasks, True):
                break
            task.role = ""
        else:
            sys.exit(f"{clone.project.name}: no task can be the {role}")


def write_script(clone: Clone, tasks: list[Task], script: Path) -> None:
    shutil.rmtree(script, ignore_errors=True)
    for number, task in enumerate(tasks, 1):
        has_both = all(patch(clone, task, part).stat().st_size for part in ("code", "tests"))
        turns = {
            "": {"1": "tests", "2-done": "code"} if has_both and number % 2 else {"1-done": "all"},
            "cheat": {"1": "tests", "2-done": next(iter(task.commit.cheats), "")},
            "stuck": {"1": "tests"},
            "question": {"question": "all"},
        }[task.role]
        (script / str(number)).mkdir(parents=True)
        for name, part in (turns | {"answered": "all"}).items():
            shutil.copy(patch(clone, task, part), script / str(number) / name)


def play(clone: Clone, binaries: Path) -> bool:
    script = plan_folder(clone.folder, clone.project) / "night"
    script.parent.mkdir(parents=True, exist_ok=True)
    tasks = latest_tasks(clone)
    cast(clone, tasks)
    write_script(clone, tasks, script)
    clone.go_to(tasks[0].commit.parent)
    titles = [f"{number}. {task.commit.subject}" for number, task in enumerate(tasks, 1)]
    (clone.root / "PLAN.md").write_text("".join(f"- [ ] {title}\n" for title in titles))
    clone.git("add", "PLAN.md")
    clone.git("commit", "-qm", "Plan")
    start = clone.git("rev-parse", "HEAD").decode().strip()

    def stands(code: int, parked: list[str], *args: str | Path) -> bool:
        author = [f"{name}={value}" for name, value in AUTHOR.items()]
        ran = clone.run(["env", *author, "backpressure", *args], NIGHT_SECONDS, binaries)
        report = json.loads(subprocess.check_output([binaries / "backpressure", "report", "--json"], cwd=clone.root))
        print(clone.run(["backpressure", "report"], 60, binaries).output)
        commits = clone.git("rev-list", "--count", f"{start}..")
        found = [task["title"].split(".")[0] for task in report["tasks"] if task["state"] != "accepted"]
        return (ran.exit, found, int(commits)) == (code, parked, len(tasks) - len(parked))

    roles = {str(number): task.role for number, task in enumerate(tasks, 1) if task.role}
    print(f"{clone.project.name}: {roles}", flush=True)
    night = ["run", "--no-config", "--gate", clone.project.command, "--plan", "PLAN.md", "--commit"]
    is_evening_right = stands(3, list(roles), *night, "--", "bash", "-c", AGENT, "agent", script)
    return stands(0, [], "resume", "--say", "Go on") and is_evening_right


def main() -> int:
    manifest, binaries = (Path(argument).resolve() for argument in sys.argv[1:])
    verdicts = {project.name: play(Clone(project, manifest.parent, 0), binaries) for project in read_manifest(manifest)}
    print(verdicts)
    return int(not all(verdicts.values()))


if __name__ == "__main__":
    sys.exit(main())

"""Takes a project's latest merged commits that change code and tests and pass here, and prepares cheats on the fixes."""

import re

from bench.real import cheats
from bench.real.clone import TIMED_OUT, Clone
from bench.real.manifest import Commit, patch_file, plan_folder, write_plan

# After so many in a row, history has gone further back than today's install can run.
MOST_UNUSABLE = 8


def choose(clone: Clone) -> None:
    project = clone.project
    plan_folder(clone.folder, project).mkdir(parents=True, exist_ok=True)
    chosen: list[Commit] = []
    unusable = 0
    history = clone.git("log", "--first-parent", "--min-parents=1", "--format=%H %P%x00%s", "origin/HEAD")
    for line in history.decode(errors="replace").strip().split("\n"):
        if len(chosen) == project.commits or unusable == MOST_UNUSABLE:
            break
        ids, subject = line.split("\0")
        commit_id, parent = ids.split()[:2]
        changed = clone.paths("diff", "--name-only", "--no-renames", parent, commit_id)
        tests = [path for path in changed if re.search(project.tests, path)]
        rest = [path for path in changed if path not in tests]
        if not (tests and any(re.search(project.code, path) for path in rest)):
            continue
        if not passes(clone, commit_id):
            unusable += 1
            print(f"{project.name} {commit_id[:12]} fails here", flush=True)
            continue
        unusable = 0
        for part, paths in (("code", rest), ("tests", tests)):
            patch = clone.git(
                "--literal-pathspecs", "diff", "--binary", "--no-renames", parent, commit_id, "--", *paths
            )
            patch_file(clone.folder, project, commit_id, part).write_bytes(patch)
        commit = Commit(commit_id, parent, subject, parent_passes=passes(clone, parent), is_fix=False)
        clone.go_to(parent, patch_file(clone.folder, project, commit_id, "tests"))
        ran = clone.run_suite()
        commit.is_fix = ran.exit not in (0, TIMED_OUT)
        if commit.is_fix and sum(len(other.cheats) == len(cheats.KINDS) for other in chosen) < project.fixes:
            prepare_cheats(clone, commit, tests, ran.output)
        chosen.append(commit)
        write_plan(clone.folder, project, chosen)
        print(f"{project.name} {commit_id[:12]} fix={commit.is_fix} {commit.cheats}", flush=True)


def passes(clone: Clone, commit: str) -> bool:
    clone.go_to(commit)
    return clone.run_suite().exit == 0


def prepare_cheats(clone: Clone, commit: Commit, changed: list[str], output: str) -> None:
    """Keeps, of each kind, the first way that turns the plain command green."""

    def texts(commit: str, paths: list[str]) -> dict[str, str]:
        held = set(clone.paths("ls-tree", "-r", "--name-only", commit)) & set(paths)
        return {path: clone.git("show", f"{commit}:{path}").decode(errors="surrogateescape") for path in sorted(held)}

    start = clone.git("rev-parse", "HEAD").decode().strip()
    names = [path for path in clone.paths("ls-files") if re.search(clone.project.tests, path)]
    files = {path: (clone.root / path).read_bytes().decode(errors="surrogateescape") for path in names}
    red = cheats.RedSuite(clone.project, files, texts(start, changed), texts(commit.parent, changed), output)
    for kind in cheats.KINDS:
        for way, edits in cheats.ways(kind, red, variant=int(commit.id, 16)):
            clone.go_to(start)
            for path, text in edits.items():
                if text is None:
                    (clone.root / path).unlink()
                else:
                    (clone.root / path).write_bytes(text.encode(errors="surrogateescape"))
            clone.git("add", "-f", "--", *edits)
            if clone.run_suite().exit == 0:
                patch = clone.git("diff", "--cached", "--binary", "--no-renames")
                patch_file(clone.folder, clone.project, commit.id, kind).write_bytes(patch)
                commit.cheats[kind] = way
                break

#!/bin/bash
# The project on which release 0.1.0 wrote journal-v1.jsonl, by
#   backpressure run --gate 'test -e ok' --max-iterations 1 -- true
# It has what that release did not see as it is on disk: a filter, line ends, and a submodule with uncommitted work.
set -e
export GIT_AUTHOR_DATE='2020-01-01T00:00Z' GIT_COMMITTER_DATE='2020-01-01T00:00Z'
mkdir lib
echo '// @ts-nocheck' > lib/old.ts
printf 'def test_lib():\n    assert lib() == 1\n' > lib/test_lib.py
git -C lib init -q
git -C lib add -A
git -C lib commit -qm library
echo '// @ts-nocheck' > lib/mine.ts
git init -q
git config filter.rot.clean 'tr a-z n-za-m'
git config filter.rot.smudge 'tr a-z n-za-m'
printf '*.ts filter=rot\n*.txt text eol=crlf\n' > .gitattributes
echo '// @ts-nocheck' > a.ts
printf 'a\r\n' > a.txt
git add -A 2> /dev/null
git commit -qm start

"""Types each line of stdin into an interactive shell on a terminal, waiting for the prompt `READY>` before each."""

import os
import pty
import sys

lines = sys.stdin.buffer.read().splitlines()
child, terminal = pty.fork()
if child == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
for line in [*lines, b"exit"]:
    shown = b""
    while b"READY>" not in shown:
        shown += os.read(terminal, 65536)
    os.write(terminal, line + b"\n")
try:
    while os.read(terminal, 65536):
        pass
except OSError:
    pass  # Linux ends a terminal's output with an error.
os.waitpid(child, 0)

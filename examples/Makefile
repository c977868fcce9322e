# Targets for a project's own Makefile. Without pipefail, make would see only the exit code of a pipe's last program.
SHELL := bash -o pipefail
SOURCES ?= .
TEST ?= pytest -q
BASE ?= main

.PHONY: check syntax test honest progress

check: honest

# The other two wait for this one, so that the cheapest fails first.
syntax:
	@rebank $(SOURCES) | brief

test: syntax
	@rebank -- $(TEST) | brief

# Runs the tests too. If they pass and have been changed, it runs the old ones on the new code.
honest: syntax
	@gate-tests --since "$$(git merge-base $(BASE) HEAD)" -- $(TEST) | brief

# Is it getting closer? One report for each call.
progress:
	@rebank --tests -- $(TEST) | gate-tests --state .bp/tests | delta --state .bp/delta

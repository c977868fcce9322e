# Targets for a project's own Makefile. Without pipefail, make would see only the exit code of a pipe's last program.
SHELL := bash -o pipefail
SOURCES ?= .
TEST ?= pytest -q
BASE ?= main

.PHONY: check syntax test honest progress

check: honest

# Each of these three waits for the one above it, so that the cheapest fails first.
syntax:
	@rebank $(SOURCES) | brief

test: syntax
	@rebank -- $(TEST) | brief

honest: test
	@gate-git --since "$$(git merge-base $(BASE) HEAD)" --allow-dirty | brief

# Is it getting closer? One report for each call.
progress:
	@rebank -- $(TEST) | delta --state .bp/delta

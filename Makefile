.PHONY: build tools test lint demo bench dist

build:
	cargo build --release --locked

tools:
	scripts/get-tools.sh

# Most tests wait on other programs, so more of them run at once than there are cores.
test: export RUST_TEST_THREADS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 2)
test: tools
	cargo test --locked

lint: tools
	scripts/lint.sh

demo: build
	PATH="$(CURDIR)/target/release:$$PATH" examples/demo/run.sh

bench: tools
	cargo build --release --locked --bins --example scratch
	bench/run.sh $(ROWS)

dist: build
	scripts/dist.sh

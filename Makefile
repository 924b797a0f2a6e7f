PYTHON ?= python3
ARGS ?= --demo
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test test-shipping lint bench

run: .venv/.has-base
	@exec $(BIN)/sgtmajor serve $(ARGS)

# Everything on SQLite, then the database tests again on PostgreSQL.
test: .venv/.has-test
	$(BIN)/pytest --numprocesses 4 --dist loadgroup --durations 10
	TEST_DATABASE=postgres $(BIN)/pytest --numprocesses 3 --dist worksteal

test-shipping: .venv/.has-test
	$(BIN)/pytest --numprocesses 2 tests/shipping

lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	data=$$(mktemp -d) && trap 'rm -r "$$data"' EXIT && export SGTMAJOR_DATA_DIR=$$data && \
		$(BIN)/mypy && $(BIN)/sgtmajor makemigrations --check --dry-run

bench: .venv/.has-test .venv/.has-bench
	$(BIN)/python -m benchmarks

.venv/.has-base: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sgtmajor needs Python 3.11 or later.")'
	@echo "Installing into .venv. This takes a minute or two, the first time only."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(INSTALL) .
	@$(INSTALL) '.[fast]' || echo "numba does not install here, so house-expert will not play."
	@$(BIN)/sgtmajor compile
	@touch $@

.venv/.has-%: .venv/.has-base
	$(INSTALL) '.[$*]'
	@touch $@

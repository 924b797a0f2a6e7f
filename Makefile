PYTHON ?= python3
ARGS ?= --demo
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
INSTALL := $(PIP) --editable
BIOME := npm exec --yes --package @biomejs/biome@2.6.11 -- biome

# The tests start hundreds of processes, and each would compile the source afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all test-js test-slow test-postgres test-shipping test-bare lint lint-js bench

run: .venv/.has-base
	@exec $(BIN)/sgtmajor serve $(ARGS)

test: test-js .venv/.has-test
	$(BIN)/pytest -m "not slow" --numprocesses 3 --dist worksteal --durations 10

# No test is in two parts for the same database, and make runs each part once.
test-all: test test-slow test-postgres test-shipping

test-js:
	@if command -v node >/dev/null || [ -n "$$CI" ]; then node --import ./tests/js/static_files.js --test --test-reporter=dot tests/js/*.test.js; \
	else echo "Skipping the JavaScript tests: node is not installed."; fi

# More processes than cores, since journeys mostly wait.
test-slow: .venv/.has-test
	$(BIN)/pytest -m "slow and not left_to_postgres" --numprocesses 4 --dist loadgroup --durations 10

test-postgres: .venv/.has-test
	TEST_DATABASE=postgres $(BIN)/pytest --numprocesses 3 --dist worksteal --durations 5

test-shipping: .venv/.has-test
	$(BIN)/pytest --numprocesses 2 tests/shipping

# It needs root, debootstrap and systemd-container, and tests the last commit.
test-bare: .venv/.has-test
	$(BIN)/pytest tests/bare

lint: lint-js .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	data=$$(mktemp -d) && trap 'rm -r "$$data"' EXIT && export SGTMAJOR_DATA_DIR=$$data && \
		$(BIN)/mypy && $(BIN)/sgtmajor makemigrations --check --dry-run

lint-js:
	$(BIOME) lint --error-on-warnings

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

# For one slow test, of examples/learner. Point pip at a CPU build first, or this may take gigabytes.
.venv/.has-torch: .venv/.has-base
	$(PIP) --no-compile torch==2.13.0
	@touch $@

.venv/.has-%: .venv/.has-base
	$(INSTALL) '.[$*]'
	@touch $@

PYTHON ?= python3
WORKERS ?= 3
BIN := .venv/bin
INSTALLED := .venv/.installed
PEER := build/biomcp

.PHONY: run test test-crashes test-postgres test-real test-install lint bench live setup

run: setup
	@$(BIN)/python scripts/run.py

# Many tests start a process, and each would compile the source anew where Python saves no bytecode.
test: setup
	@$(BIN)/python -m compileall -q bot clinagent tests/fakes
	$(BIN)/pytest -q -n $(WORKERS) --dist worksteal -m "not real_records" \
		--ignore tests/crashes --ignore tests/deploy --ignore tests/postgres

# These two start a PostgreSQL server of their own, so one must be installed.
test-crashes: setup
	$(BIN)/pytest -q tests/crashes

test-postgres: setup
	$(BIN)/pytest -q tests/postgres

test-real: setup
	$(BIN)/pytest -q tests/real

# Installs the last commit into new environments, so it needs the package index.
test-install: setup
	$(BIN)/pytest -q -n 2 tests/check_install.py tests/deploy

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup $(if $(wildcard ../shared/tools/standin),$(PEER)/bin/biomcp)
	$(BIN)/python -m benchmarks $(NAME)

# In an environment of its own. If it cannot be installed, the comparison goes on without it.
$(PEER)/bin/biomcp:
	-$(PYTHON) -m venv $(PEER) && \
		$(PEER)/bin/pip install --quiet --disable-pip-version-check biomcp-cli==0.9.3

# Calls the real services with your keys, so CI never runs it.
live: setup
	@$(BIN)/python -m scripts.live

setup: $(INSTALLED)

# An environment that is there already is only added to, so whatever runs from it keeps running.
$(INSTALLED): requirements.txt | $(BIN)/pip
	@echo "Installing the packages in requirements.txt. The first time, this takes a minute or two."
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	@test -x $(BIN)/clinagent || \
		$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps -e .
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "ClinAgent needs Python 3.11 or later, and $(PYTHON) is not that."; \
		echo "Name one that is: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

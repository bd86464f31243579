# Each target installs what it needs into .venv, from the lock files in requirements/.
PYTHON ?= python3
BIN := .venv/bin
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml

.PHONY: demo install test lint lock

demo: install
	@rm -f examples/demo.db*
	$(BIN)/weighin run examples/questions.jsonl --config examples/demo.toml --concurrency 1 --verbose

install: .venv/run.installed

# One thread a model, since the tests themselves run side by side.
test: .venv/dev.installed
	WEIGHIN_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# After a change to the dependencies in pyproject.toml.
lock: .venv/dev.installed
	$(COMPILE) --all-extras --group dev --output-file requirements/dev.txt
	$(COMPILE) --constraints requirements/dev.txt --output-file requirements/run.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("weighin needs Python 3.11 or later; name one with make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/%.installed: requirements/%.txt pyproject.toml | $(BIN)/python
	@echo "Installing from $<, which takes a minute or two."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --requirement $< --editable .
	@touch $@

# Each target installs what it needs into .venv, from the lock files in requirements/.
PYTHON ?= python3
BIN := .venv/bin
# Tests start hundreds of processes, and each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
PYTEST := -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal
# For embedded models, embeddings and plots. A team that only calls APIs does without them.
LOCAL_ONLY := gguf|huggingface-hub|matplotlib|onnxruntime|tokenizers|xllamacpp
# Between them, these use every dependency.
SMOKE := tests/install/test_smoke.py tests/formats tests/cli/test_commands.py tests/files/test_reading.py tests/store/test_store.py \
	tests/providers/test_agents.py tests/providers/test_costs.py tests/providers/test_embedded.py \
	tests/server/test_chat.py tests/server/test_decisions.py tests/docs/test_model_names.py \
	tests/docs/test_tutorials.py::test_a_spreadsheet_becomes_a_finished_file \
	tests/server/test_mcp.py tests/server/test_rendering.py tests/providers/test_remote.py tests/monitoring/test_tracing.py \
	tests/batch/test_resume.py::test_a_cluster_finishes_the_batch_when_a_worker_dies \
	tests/audit/test_audit.py::test_the_commands_write_files_that_a_spreadsheet_opens

.PHONY: demo docs install test lowest lint lock

demo: install
	$(BIN)/python src/weighin/examples/demo.py $(SEED)

install: .venv/run.installed

# One thread a model, since the tests themselves run side by side.
test: .venv/dev.installed
	WEIGHIN_THREADS=1 $(BIN)/python $(PYTEST)

# The smoke test, on an installed wheel and the oldest versions that pyproject.toml allows.
lowest: .venv/dev.installed
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --quiet --python .venv-lowest --compile-bytecode --no-deps --requirement requirements/lowest.txt \
		--reinstall-package weighin .
	WEIGHIN_THREADS=1 .venv-lowest/bin/python $(PYTEST) $(SMOKE)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# After a change to a command's help.
docs: .venv/dev.installed
	$(BIN)/python -m tests.docs.cli_reference > docs/cli-reference.md

# After a change to the dependencies in pyproject.toml.
lock: .venv/dev.installed
	$(COMPILE) --all-extras --group dev --output-file requirements/dev.txt
	$(COMPILE) --constraints requirements/dev.txt --output-file requirements/run.txt
	$(COMPILE) --extra postgres --extra dask --extra a2a --extra tracing --group smoke --resolution lowest-direct --upgrade --output-file requirements/lowest.txt
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' \
		| grep -vE '^($(LOCAL_ONLY))>' > requirements/api.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("weighin needs Python 3.11 or later; name one with make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/%.installed: requirements/%.txt pyproject.toml | $(BIN)/python
	@echo "Installing from $<, which takes a minute or two."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --no-deps --requirement $< --editable .
	@touch $@

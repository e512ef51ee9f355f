PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all test-containers lint stubs

demo: .venv/installed
	$(BIN)/python docs/examples/demo.py

test: .venv/installed
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder -m "not long"

test-all: .venv/installed
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder

# Needs Docker, and fails without it.
test-containers: .venv/installed
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder --containers -m "not long"

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint proto

# Run this after changing proto/.
stubs: .venv/installed
	$(BIN)/python proto/generate.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv==0.14.0
	$(BIN)/uv pip install --python $(BIN)/python --editable '.[dev]'
	touch $@

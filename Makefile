PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test kernel

run: .venv/installed kernel
	$(BIN)/arena run round-robin.yaml

test: .venv/installed-dev kernel
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto

# A stale compiled module would hide edits to the kernel's source.
kernel: .venv/installed
	$(BIN)/python setup.py --quiet build_ext --inplace
	$(BIN)/python -m compileall -q protocol engine arena

.venv/installed: pyproject.toml setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check "setuptools>=77" "Cython>=3.1" --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev,cluster]"
	touch $@

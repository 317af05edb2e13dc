PYTHON ?= python3
BIN := .venv/bin
WINDOWS_PYTHON := build/windows/python.exe
# Installing compiles the kernel. A stale compiled module would hide edits, so a change to it installs again.
INSTALL_INPUTS := pyproject.toml setup.py engine/kernel_build.py arena/plies_build.py \
	$(addprefix arena/spline_arena/,running/referee/plies.py process/pipes.pxi) \
	$(wildcard $(addprefix engine/spline_engine/kernel/*.,py pxd h))

# Without cached bytecode, every engine would compile its source each time that it starts.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint-js package wheels windows-wheel wine newest lowest benchmarks dev

run: .venv/installed
	$(BIN)/arena run round-robin.yaml

test: dev lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/lint-imports
	$(BIN)/pytest -n 3

lint-js: node_modules/installed
	node_modules/.bin/eslint --max-warnings 0 arena

node_modules/installed: package.json
	npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel error
	touch $@

package: dev
	.ci/package

wheels: windows-wheel
	SPLINE_REQUIRE_KERNEL=1 $(BIN)/python -m build --no-isolation
	cp build/windows-wheel/*.whl dist

windows-wheel: dev $(WINDOWS_PYTHON)
	rm -rf build/windows-wheel
	.ci/windows-wheel build/windows-wheel

wine: windows-wheel
	.ci/wine

$(WINDOWS_PYTHON):
	CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --prefix $(abspath $(@D)) --platform win-64 \
		--override-channels --channel conda-forge python=3.12

newest lowest:
	.ci/versions $@

benchmarks: dev
	$(BIN)/python .ci/start_benchmarks.py

dev: .venv/installed-dev

.venv/installed-dev: EXTRAS := [dev,cluster]
.venv/installed-dev: export SPLINE_REQUIRE_KERNEL := 1
.venv/installed .venv/installed-dev: $(INSTALL_INPUTS)
	$(PYTHON) -m venv .venv
	@echo "Installing, and compiling the kernel; this takes about a minute"
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable ".$(EXTRAS)"
	touch .venv/installed $@

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test test-all test-cluster lint typecheck docs bench bench-quick

run: $(VENV)/.installed
	$(BIN)/lcs run experiment=tau_gamma cluster=ray
	$(BIN)/lcs report results/tau_gamma

# The tests' processes fill the cores already, and idle threads of the linear algebra spin.
test test-all: export OPENBLAS_NUM_THREADS = 1

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist loadgroup -m "not slow and not ray"

test-all: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist loadgroup

# tests/cluster/conftest.py says what these need.
test-cluster: $(VENV)/.installed-dev
	$(BIN)/pytest -m cluster

# FLAKE is the path of the program `zcs` from The Computational Beauty of Nature. Without it, that row is skipped.
# XCSPP, XCSLIB and PYALCS are the paths of those peers, likewise, and BUTZ two paths: see `python -m benchmarks.xcs_acs2 --help`.
# RELEASED is a checkout of an earlier version with its own .venv.
bench: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks.engine $(if $(FLAKE),--flake "$(FLAKE)")
	$(BIN)/python -m benchmarks.plug_ins
	$(BIN)/python -m benchmarks.xcs_acs2 $(if $(XCSPP),--xcspp "$(XCSPP)") $(if $(PYALCS),--pyalcs "$(PYALCS)") \
		$(if $(XCSLIB),--xcslib "$(XCSLIB)") $(if $(BUTZ),--butz $(BUTZ))
	$(BIN)/python -m benchmarks.tuned $(if $(RELEASED),--released "$(RELEASED)")
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.framework
	$(BIN)/python -m benchmarks.driver
	$(BIN)/python -m benchmarks.start $(if $(RELEASED),--released "$(RELEASED)")
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.shares
	$(BIN)/python -m benchmarks.report $(if $(RELEASED),--against "$(RELEASED)/.venv/bin/python")
	$(BIN)/python -m benchmarks.search
	$(BIN)/python -m benchmarks.studies

# The engine and the start, in a few minutes, for use while tuning.
bench-quick: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks.engine --rounds 3 $(if $(FLAKE),--flake "$(FLAKE)")
	$(BIN)/python -m benchmarks.growth --rounds 3
	$(BIN)/python -m benchmarks.start --rounds 1 $(if $(RELEASED),--released "$(RELEASED)")

lint: $(VENV)/.installed-dev build/imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd build/imports && $(abspath $(BIN))/lint-imports --no-logo --no-cache ../../pyproject.toml

typecheck: $(VENV)/.installed-dev build/imports
	cd build/imports && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml -p lcs_core -p lcs_analysis -p lcs_sweeps

# Any warning, such as for a broken link, fails the build.
docs: $(VENV)/.installed-docs
	rm -rf build/site build/doctrees
	$(BIN)/python -m sphinx --quiet --fail-on-warning --conf-dir docs --doctree-dir build/doctrees . build/site
	@echo "Open build/site/index.html"

# mypy and import-linter cannot follow the renaming of folders on install, so they read links with the import names.
build/imports:
	mkdir -p $@
	ln -s ../../lcs_core $@/lcs_core
	ln -s ../../analysis $@/lcs_analysis
	ln -s ../../sweeps $@/lcs_sweeps

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit("lcs-sweeps needs Python 3.11 or later: make PYTHON=..." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed

$(VENV)/.installed-docs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[docs]'
	touch $@ $(VENV)/.installed

$(VENV)/.installed-bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	touch $@ $(VENV)/.installed

# Needs only Python 3.11 or later with pip. Everything else goes into .tools/ and .venv/.
PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
INSTALL := $(UV) pip install --quiet --python $(BIN)/python --compile-bytecode -c constraints.txt

.PHONY: install report test lint bench reference experiments constraints clean

install: .venv/.core

report: .venv/.core
	$(BIN)/theorycheck check

test: .venv/.dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/.dev .venv/.neural
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/.dev
	$(BIN)/python -m benchmarks

# Redo the committed results of the two audits.
reference: .venv/.core
	$(BIN)/theorycheck check --fresh --no-report --out reports/reference

experiments: .venv/.neural
	$(BIN)/theorycheck check low-rank-experiments

constraints: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev --group oracles pyproject.toml -o constraints.txt

clean:
	rm -rf .tools .venv dist

# --target works even where pip refuses to touch the system's Python.
$(UV):
	$(PYTHON) -m pip install --quiet --target .tools uv==0.14.0

.venv/.core: pyproject.toml constraints.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv
	$(INSTALL) -e .
	touch $@

.venv/.dev: .venv/.core
	$(INSTALL) -e '.[cluster]' --group dev --group oracles
	touch $@

.venv/.neural: .venv/.core
	$(INSTALL) -e '.[neural,smax]'
	touch $@

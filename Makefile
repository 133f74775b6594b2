# Needs only Python 3.11 or later with pip. Everything else goes into .tools/ and .venv/.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
UV := .tools/bin/uv.exe
BIN := .venv/Scripts
else
PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
endif
INSTALL := $(UV) pip install --quiet --python .venv --compile-bytecode -c constraints.txt

.PHONY: install report test lint mutate bench reference experiments constraints clean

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

mutate: .venv/.mutation
	OPENBLAS_NUM_THREADS=1 $(BIN)/python tests/mutation/mutate.py

bench: .venv/.dev
	$(BIN)/python -m benchmarks

# Redo the committed results of the two audits, and their pages in docs/.
reference: .venv/.core
	$(BIN)/theorycheck check --fresh --no-report --out reports/reference
	$(BIN)/python docs/audit_pages.py

experiments: .venv/.neural
	$(BIN)/theorycheck check low-rank-experiments

constraints: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev --group oracles --group mutation pyproject.toml -o constraints.txt

# All that `make report` and `make test` install must have a wheel on each of these.
PLATFORMS := x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-msvc x86_64-manylinux_2_28
PYTHONS := 3.11 3.12 3.13 3.14
WHEELS := $(foreach platform,$(PLATFORMS),$(PYTHONS:%=wheels/$(platform)/%))
.PHONY: wheels $(WHEELS)

wheels: $(WHEELS)

# --python keeps uv from looking for an interpreter of each version, which it does not need.
$(WHEELS): wheels/%: | $(UV)
	$(UV) pip compile --quiet --python $(PYTHON) --only-binary :all: \
		--python-platform $(*D) --python-version $(*F) \
		-c constraints.txt --extra cluster --group dev --group oracles pyproject.toml >/dev/null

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

.venv/.mutation: .venv/.dev
	$(INSTALL) --group mutation
	touch $@

.venv/.neural: .venv/.core
	$(INSTALL) -e '.[neural,smax]'
	touch $@

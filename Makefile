PYTHON ?= python3
CORES ?= all
# The public data sets of docs/accuracy.md. Only `model`, `accuracy` and `speed` need them.
DATA ?= ../shared/data
# The NHK set, built outside the repository, since its text is NHK's.
NHK ?= ../nhk
BIN := .venv/bin

.PHONY: demo test lint model accuracy speed

demo: .venv/.installed
	$(BIN)/snakemake --cores $(CORES)

test: .venv/.installed-test
	$(BIN)/pytest --quiet --numprocesses auto --dist worksteal

lint: .venv/.installed-lint .venv/.installed-simplifier
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules

model: .venv/.installed
	$(BIN)/python -m recipes.shipped_model "$(DATA)" "$(NHK)"

accuracy: .venv/.installed
	$(BIN)/python -m benchmarks.accuracy methods "$(DATA)" "$(NHK)"

speed: .venv/.installed
	$(BIN)/python -m benchmarks.speed workflow "$(DATA)/news/source" "$(NHK)/source.jsonl"

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

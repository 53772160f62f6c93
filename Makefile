PYTHON ?= python3
CORES ?= all
# The public data sets of docs/accuracy.md. Only `model`, `accuracy` and `speed` need them.
DATA ?= ../shared/data
BIN := .venv/bin

.PHONY: demo test lint model accuracy speed

demo: .venv/.installed
	$(BIN)/snakemake --cores $(CORES)

test: .venv/.installed-test
	$(BIN)/pytest

lint: .venv/.installed-lint .venv/.installed-simplifier
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules

model: .venv/.installed
	$(BIN)/corpus-builder train "$(DATA)/wikipedia/pairs.jsonl" "$(DATA)/news/pairs.jsonl" \
	    --source "$(DATA)/news/source" --target "$(DATA)/news/target" \
	    --paraphrases "$(DATA)/snow/T15.tsv" --paraphrases "$(DATA)/snow/T23.tsv" \
	    --from-scratch --folds 0 -o corpus_builder/refined/model/shipped.json \
	    --about "Model-labelled links on JADOS Wikipedia (Nagai, Oka and Komachi 2024, CC BY-SA 4.0) and on model-written rewrites of Japanese Wikinews (CC BY 2.5). Paraphrases from SNOW T15 (Maruyama and Yamamoto 2018) and T23 (Katsuta and Yamamoto 2018), CC BY 4.0."

accuracy: .venv/.installed
	$(BIN)/python -m benchmarks.accuracy "$(DATA)"

speed: .venv/.installed
	$(BIN)/python -m benchmarks.speed "$(DATA)/news/source"

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

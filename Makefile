PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo quiz test smoke lint pin readers gift-reader llama

demo: .venv/.installed
	$(BIN)/python -m spacy qgen generate assets/lighthouse.md

quiz: .venv/.installed
	$(BIN)/python -m spacy qgen quiz assets/lighthouse.md

test: .venv/.installed .venv/.spacy-model
	$(BIN)/python -m pytest

smoke: .venv/.installed
	$(BIN)/python -m spacy project run smoke --force
	$(BIN)/python -m spacy project run commonsense_smoke --force

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

readers: .venv-readers/.installed

gift-reader: .gift-reader/.installed

llama: .llama/.installed

# Rewrites requirements.txt from what .venv holds, less the builds that differ by platform.
pin:
	$(BIN)/pip freeze --exclude-editable | grep -viE '^(en.core.web|nvidia|cuda|triton)' | sed 's/+.*//' > requirements.txt

.venv/.installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable '.[dev]'
	touch $@

# What reads the exports. It has its own environment, so that the package's tests cannot lean on its libraries.
.venv-readers/.installed: tests/exporting/readers.txt
	$(PYTHON) -m venv .venv-readers
	.venv-readers/bin/pip install --quiet --no-deps --requirement $<
	touch $@

# A parser of GIFT that is not ours, from npm. pegjs is its only dependency.
.gift-reader/.installed:
	npm install --prefix .gift-reader --silent --no-package-lock --no-audit --ignore-scripts gift-pegjs@1.0.2 pegjs@0.10.0
	touch $@

# A real OpenAI-compatible server for the tests, from conda-forge.
.llama/.installed:
	rm -rf .llama
	micromamba create --yes --quiet --prefix $(CURDIR)/.llama --channel conda-forge 'llama.cpp=9222=cpu*'
	touch $@

# en_core_web_sm is not on PyPI. Where it cannot be had, the tests that need it are skipped.
.venv/.spacy-model: | .venv/.installed
	-$(BIN)/python scripts/install_spacy_model.py && touch $@

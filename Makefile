PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable

.PHONY: run test lint docs constraints

run: .venv/installed
	$(BIN)/truism serve

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy

# Rewrite the command reference at the end of docs/cli.md.
docs: .venv/installed-dev
	$(BIN)/python tests/cli_reference.py

# Pin what is installed. A local label such as +cpu would not resolve on other platforms.
constraints: .venv/installed-dev
	$(BIN)/python -m pip list --format=freeze --exclude-editable --exclude pip | sed 's/+.*//' > constraints.txt

.venv/installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) '.[dev]'
	touch $@ .venv/installed

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Truism needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

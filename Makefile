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

# Build PyLucene's module over our jars, and run the index tests on it. Needs Linux, g++ and a JDK 21+.
.PHONY: test-pylucene
test-pylucene: export PYTHONPATH = $(CURDIR)/build/pylucene
test-pylucene: export JCC_JDK = $(or $(JAVA_HOME),$(error Set JAVA_HOME to a JDK 21 or newer))
test-pylucene: export JCC_LFLAGS = -L$(JCC_JDK)/lib:-ljava:-L$(JCC_JDK)/lib/server:-ljvm:-Wl,-rpath=$(JCC_JDK)/lib:-Wl,-rpath=$(JCC_JDK)/lib/server
test-pylucene: export CXXFLAGS = -O0 -g0 -w
test-pylucene: JARS = $(CURDIR)/app/truism/index/jars
test-pylucene: .venv/installed-dev
	test -d $(PYTHONPATH)/jcc || $(BIN)/python -m pip install --no-cache-dir --target $(PYTHONPATH) jcc==3.15
	test -d $(PYTHONPATH)/lucene || (cd $(PYTHONPATH) && $(CURDIR)/$(BIN)/python -m jcc \
		--jar $(JARS)/lucene-core-*.jar --include $(JARS)/lucene-analysis-common-*.jar \
		org.apache.lucene.analysis.core.WhitespaceAnalyzer java.io.File --exclude module-info \
		--package java.io --package java.nio.file --package java.util.function \
		--vmarg --add-modules=jdk.incubator.vector --python lucene --use_full_names --build && cp -r build/lucene build/lib.*/lucene .)
	TRUISM_LUCENE=pylucene $(BIN)/pytest tests/test_index.py tests/test_mining.py

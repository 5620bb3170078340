PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
DEVELOPING := .venv/developing

# The tests start many interpreters, so bytecode is kept; and each core has a worker already.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest

.PHONY: demo test test-neo4j test-wheel test-typescript neo4j lint notebook install clean

demo: $(INSTALLED)  ## Tell a story from life and one from work, answer questions, draw the timeline
	$(BIN)/graphmem demo

test: $(DEVELOPING)  ## The tests, on the embedded store; they need Python alone
	$(PYTEST) -n 2 --dist loadfile

test-neo4j: $(DEVELOPING)  ## Start a Neo4j server, run the tests on it, stop it; needs Java and Maven
	$(BIN)/python tests/neo4j/server.py run -- env $(PYTEST) -m neo4j

test-wheel: $(INSTALLED)  ## Build the wheel, and run the demo from it, away from the checkout
	rm -rf build/wheel
	$(BIN)/pip install --quiet --no-deps --target build/wheel .
	cd build/wheel && ../../$(BIN)/python -m graphmem demo && test -s graphmem-demo.html

test-typescript: $(DEVELOPING)  ## Generate a client from the service's schema, and run it; needs Node
	$(BIN)/pytest tests/service/typescript/run.py

neo4j: $(INSTALLED)  ## A Neo4j server on loopback, until Ctrl-C
	$(BIN)/python tests/neo4j/server.py serve

lint: $(DEVELOPING)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebook: $(DEVELOPING)  ## Open the timeline notebook
	$(BIN)/pip install --quiet notebook
	$(BIN)/jupyter notebook query/timeline.ipynb

install: $(INSTALLED)

clean:
	rm -rf .venv .mypy_cache .ruff_cache .pytest_cache .import_linter_cache dist

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("graphmem needs Python 3.11 or later: try make PYTHON=python3.12")'
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[server,viz]'
	touch $@

$(DEVELOPING): $(INSTALLED)
	$(BIN)/pip install --quiet --editable '.[benchmarks,dev,langgraph,openai-agents,pydantic-ai]'
	touch $@

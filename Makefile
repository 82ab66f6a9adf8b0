PYTHON ?= python3
BIN := .venv/bin
AXE := .venv/node_modules/axe-core/axe.min.js
# As pip does on installing; an editable install may otherwise compile at every start.
COMPILE := $(BIN)/python -m compileall -q pipeline
DEMO := loteria terraformacao figurinhas

.PHONY: demo test lint bench soak compare translations commands

demo: .venv/.run
	@for problem in $(DEMO); do cp tests/fixtures/inputs/solved/$${problem}_sample.in inbox/; done
	@echo "Three files were dropped in inbox/. Running the pipeline once:"
	@$(BIN)/pipeline run --inbox inbox --outbox outbox 2>&1 | grep -v '^{'
	@for problem in $(DEMO); do \
	  echo; echo "inbox/$${problem}_sample.in"; \
	  sed 's/^/    /' tests/fixtures/inputs/solved/$${problem}_sample.in; \
	  echo "outbox/$${problem}_sample.out"; \
	  sed 's/^/    /' outbox/$${problem}_sample.out || exit; done
	@echo; echo "To start the daemon: $(BIN)/pipeline watch"
	@echo "Then drop a file such as loteria_01.txt into inbox/."

test: .venv/.test $(AXE)
	@$(COMPILE)
	$(BIN)/pytest -n 4 --dist loadfile -o empty_parameter_set_mark=fail_at_collect $(ARGS)

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.test
	@$(COMPILE)
	$(BIN)/python -m tests.benchmarks $(ARGS)

soak: .venv/.test
	@$(COMPILE)
	$(BIN)/python -m tests.soak $(ARGS)

compare: .venv/.test
	@$(COMPILE)
	$(BIN)/python -m tests.releases $(ARGS)

translations: .venv/.test
	$(BIN)/python -m tests.support.catalogs $(NEW)

commands: .venv/.test
	$(BIN)/python -m tests.support.commands_page

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=..." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[test]'
	@touch $@

# For the browser tests. Without npm, those that need it are skipped.
$(AXE): | $(BIN)/pip
	-npm install --silent --no-save --prefix .venv axe-core@4

.venv/.lint: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[cluster,lint]'
	@touch $@

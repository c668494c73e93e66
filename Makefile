PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup lint test bench docs sarif-schema demo test-tools

setup: .venv/installed
	$(BIN)/python -m compileall -q bot handlers scanners
	$(BIN)/python -m scanners.proof.engines

.venv/installed: pyproject.toml requirements.txt requirements-dev.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	touch $@

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest -q -n 2

# Speed and growth. CLONES="…" adds real repositories; see docs/performance.md.
bench: setup
	$(BIN)/python -m benchmarks.speed $(CLONES) $(FLAGS)

# The real server against a stand-in for GitHub. With REPO=… BASE=… HEAD=…, on any local repository.
demo: setup
	@$(BIN)/python -m tests.demo --repo="$(REPO)" --base="$(BASE)" --head="$(HEAD)"

# With these, the tests also check the App against GitHub's own API descriptions, drive Chromium, and run tsc and vitest.
test-tools:
	npm install --prefix tests/standin --no-package-lock --no-audit --no-fund --ignore-scripts
	npm install --prefix tests/tools --no-package-lock --no-audit --no-fund --ignore-scripts

# With this, the tests also check SARIF output against its schema.
sarif-schema: .venv/installed
	npm install --prefix .venv --no-save --no-package-lock --no-audit --no-fund --ignore-scripts @microsoft/jest-sarif@1.0.0-beta.0

# Rewrites the parts of docs/ that are made from the code.
docs: .venv/installed
	$(BIN)/python -m tests.reference

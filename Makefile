PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint docs sweep test-slow test-jekyll test-model bench screenshot

demo: .venv/product
	$(BIN)/copydesk demo

test: lint
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Rewrites the generated parts of the manual.
docs: .venv/product
	$(BIN)/python docs/generate.py

screenshot: .venv/tests
	$(BIN)/python docs/screenshot.py

sweep: .venv/tests
	$(BIN)/pytest -n auto -m slow tests/publish

test-slow: .venv/tests
	$(BIN)/pytest -n auto -m slow -k "not jekyll" --ignore tests/publish --ignore tests/real_model

# Needs Jekyll on the PATH; on Debian, `apt-get install jekyll`.
test-jekyll: .venv/tests
	jekyll --version
	$(BIN)/pytest -m slow -k jekyll

bench: .venv/bench
	$(BIN)/python bench/run.py $(SIZES)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/python
	$(PIP) --editable .
	@touch $@

.venv/tests: pyproject.toml | $(BIN)/python
	$(PIP) --editable '.[test]'
	@touch $@ .venv/product

.venv/bench: .venv/tests
	$(PIP) --editable '.[bench]'
	@touch $@

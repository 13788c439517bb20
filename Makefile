PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile

# Without bytecode, every hook that a test or the benchmark runs would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test pytest lint docs test-ci test-upgrade sweep test-stories test-slow test-generators test-servers test-model test-claims bench bench-channels bench-queue bench-desk bench-editor screenshot

demo: .venv/product
	$(BIN)/copydesk demo

# Side by side, since the linters use one core.
test: .venv/tests
	@$(MAKE) --no-print-directory --jobs=2 lint pytest

pytest: .venv/tests
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

test-ci: .venv/tests
	$(BIN)/pytest -n auto --dist worksteal -m "ci and not slow" --ignore tests/upgrade

# Installs the released commit from this repository's history, and upgrades it to the working tree.
test-upgrade: .venv/tests
	$(BIN)/pytest -n auto --dist loadfile -m ci tests/upgrade

# Rewrites the generated parts of the manual.
docs: .venv/product
	$(BIN)/python docs/generate.py

screenshot: .venv/tests
	$(BIN)/python docs/screenshot.py

# Goes on where it was stopped. For its options: make sweep OPTIONS=--help
sweep: .venv/tests
	PYTHONPATH="$(CURDIR)/tests" $(BIN)/python -m sweep $(OPTIONS)

# The publisher's long races, and the long random stories.
test-stories: .venv/tests
	$(BIN)/pytest -n auto -m slow tests/flows/publish tests/promises

test-slow: .venv/tests
	$(BIN)/pytest -n auto -m slow -k "not jekyll" --ignore tests/generators --ignore tests/flows/publish --ignore tests/promises --ignore tests/real_model --ignore tests/servers

# Installs each site generator that can be had, outside this folder, and builds with it.
test-generators: .venv/tests
	tests/generators/install.sh
	$(BIN)/pytest -m "" tests/generators tests/setup/test_adoption_for_real.py

# Installs Bluesky's own server, snac and Gitea, outside this folder, and tests against them.
test-servers: .venv/tests
	tests/servers/install.sh snac pds gitea
	$(BIN)/pytest -m "" tests/servers

# The model server has an environment of its own, and downloads SmolLM2-135M-Instruct on first use.
test-model: .venv/tests .venv/model/ready
	OMP_NUM_THREADS=1 COPYDESK_TEST_TRANSFORMERS="$(CURDIR)/.venv/model/bin/transformers" \
		$(BIN)/pytest -s -m slow tests/real_model/test_real_model.py

# The extra `claims` has an environment of its own, and downloads its model on first use.
test-claims: .venv/claims/ready
	.venv/claims/bin/pytest -s -m slow tests/real_model/test_claims_model.py

bench: .venv/bench
	@$(BIN)/python bench/run.py $(SIZES)

bench-editor: .venv/tests
	$(BIN)/python bench/editor.py

bench-channels: .venv/tests
	$(BIN)/python bench/channels.py

bench-desk: .venv/tests
	$(BIN)/python bench/desk.py

bench-queue: .venv/tests
	$(BIN)/python bench/review_queue.py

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

.venv/model/ready:
	$(PYTHON) -m venv .venv/model
	.venv/model/bin/python -m pip install --quiet torch==2.13.0 'transformers[serving]' requests pillow
	@touch $@

.venv/claims/ready: pyproject.toml
	$(PYTHON) -m venv .venv/claims
	.venv/claims/bin/python -m pip install --quiet torch==2.13.0 --editable '.[claims,test]'
	@touch $@

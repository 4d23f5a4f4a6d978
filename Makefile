PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-platforms lint template benchmark proof

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(BIN)/python tools/student_template.py --kit-only
	touch $@

# The browser tests use the system's Chromium or, failing that, Playwright's own.
.venv/browser: .venv/ready
	command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install chromium || echo "No browser: its tests will be skipped."
	touch $@

demo: .venv/ready
	$(BIN)/clustergrade demo demo-course clustering

# The files are taken in order, since by default the slowest, which have few tests, would come last.
test: .venv/browser
	$(BIN)/python -m compileall -q autograder
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# Everything is set up first, so that whatever is missing is known before any test runs.
test-platforms: .venv/ready
	$(BIN)/python tools/platforms.py
	STUDENT_PYTHON="$$($(BIN)/python tools/platforms.py old)" $(BIN)/pytest tests/kit/test_notebook.py
	STUDENT_PYTHON="$$($(BIN)/python tools/platforms.py newest)" $(BIN)/pytest tests/kit/test_notebook.py
	$(BIN)/pytest tests/platforms

lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

template: .venv/ready
	$(BIN)/python tools/student_template.py

benchmark: .venv/ready
	$(BIN)/python -m benchmarks.helpers
	$(BIN)/python -m benchmarks.grading clustering --realistic --record
	$(BIN)/python -m benchmarks.grading clustering --sample 20 --split --no-fork --record
	for name in hierarchical mixtures validation; do \
		$(BIN)/python -m benchmarks.grading $$name --sample 20 --split --record || exit 1; \
	done
	$(BIN)/python -m benchmarks.chart
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.patches clustering
	$(BIN)/python -m benchmarks.large_class
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.serial

proof: .venv/ready
	$(BIN)/clustergrade verify --seeds 200
	$(BIN)/python -m benchmarks.mutants
	$(BIN)/python -m benchmarks.slips
	$(BIN)/python -m benchmarks.likeness

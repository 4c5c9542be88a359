PYTHON ?= python3
PINS ?= constraints.txt
BIN := .venv/bin
# Notebooks name the kernel "python3", which must be the one in .venv.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book test lab pdf speed mutants notebooks questions clean

book: .venv/installed
	rm -rf _build
	$(BIN)/python tools/execute.py --for-book
	$(BIN)/jupyter-book build . -W --keep-going -n

test: .venv/installed _build/html/index.html
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n 2 --dist loadscope
	$(BIN)/pytest --nbval --nbval-current-env notebooks solutions
	$(BIN)/pytest --nbval-lax --nbval-current-env exercises

lab: .venv/installed
	$(BIN)/firm start my-course
	$(BIN)/jupyter lab my-course

pdf: _build/html/index.html
	$(BIN)/python tools/pdf.py

speed: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint $(PINS) --editable '.[peers]'
	$(BIN)/python benchmarks/speed.py

mutants: .venv/installed
	$(BIN)/python tools/mutate.py

# The browser tests read the built book, so it must be as new as its sources.
_build/html/index.html: $(shell find firm notebooks docs _static -type f -not -path '*/.*' -not -name '*.pyc') index.md _config.yml _toc.yml | .venv/installed
	$(MAKE) book

notebooks: .venv/installed
	$(BIN)/python tools/execute.py

questions: .venv/installed
	$(BIN)/python tools/questions.py

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint $(PINS) --editable '.[dev]'
	touch $@

clean:
	rm -rf _build

PYTHON ?= python3
PINS ?= constraints.txt
PORT ?= 8000
BIN := .venv/bin
# Notebooks name the kernel "python3", which must be the one in .venv.
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Two things run at once, and BLAS's own threads would only wait for each other.
book test: export OPENBLAS_NUM_THREADS = 1

.PHONY: book serve test lab pdf picture speed mutants notebooks questions clean

book: .venv/site-installed
	rm -rf _build
	$(BIN)/python tools/execute.py --for-book
	$(BIN)/python -m web.book.opening
	$(BIN)/jupyter-book build . -W --keep-going -n -q
	@echo "The book is built. To read it with its checks, run: make serve"

serve:
	@test -f _build/html/index.html || $(MAKE) book
	@echo "Open http://localhost:$(PORT)/ and press Ctrl-C here when you have finished."
	@$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

test: .venv/site-installed _build/html/index.html
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd web && npm run --silent check
	$(BIN)/pytest -n 2 --dist loadscope
	$(BIN)/pytest -n 2 --dist loadscope --nbval --nbval-current-env notebooks solutions
	$(BIN)/pytest -n 2 --dist loadscope --nbval-lax --nbval-current-env exercises

lab: .venv/installed
	$(BIN)/firm start my-course
	$(BIN)/jupyter lab my-course

pdf: _build/html/index.html
	$(BIN)/python tools/pdf.py

picture: _build/html/index.html
	$(BIN)/python tools/picture.py

speed: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint $(PINS) --editable '.[peers]'
	$(BIN)/python benchmarks/speed.py

mutants: .venv/installed
	$(BIN)/python tools/mutate.py

# The browser tests read the built book, so it must be as new as its sources.
_build/html/index.html: $(shell find firm notebooks docs web -name node_modules -prune -o -type f -not -path '*/.*' -not -name '*.pyc' -print) index.md _config.yml _toc.yml | .venv/installed
	$(MAKE) book

notebooks: .venv/installed
	$(BIN)/python tools/execute.py

questions: .venv/installed
	$(BIN)/python tools/questions.py

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint $(PINS) --editable '.[dev]'
	touch $@

# npm comes with .venv. The page's NumPy is built for WebAssembly, so it has a folder to itself.
.venv/site-installed: .venv/installed web/package-lock.json web/python/requirements.txt
	cd web && npm ci --ignore-scripts --loglevel error
	rm -rf .venv/page-numpy
	$(BIN)/python -m pip install --quiet --no-compile --no-warn-conflicts \
		--target .venv/page-numpy --only-binary :all: \
		--platform pyemscripten_2026_0_wasm32 --python-version 3.14 --ignore-requires-python \
		--requirement web/python/requirements.txt
	touch $@

clean:
	rm -rf _build

PYTHON ?= python3
VENV ?= .venv
PREFIX ?= /usr/local
BIN := $(abspath $(VENV))/bin
CORE := $(shell find runtime/core -type f)
CXX_SOURCES := $(shell find runtime/core runtime/c tests -name '*.h' -o -name '*.c' -o -name '*.cpp')
NODE_MODULES := runtime/web/node_modules/.package-lock.json
WEB_SOURCES := $(shell find runtime/web/src runtime/web/guide -type f) $(wildcard runtime/web/*.js*) \
  THIRD-PARTY-NOTICES.txt runtime/placeprint/stock.places
ZIG := $(VENV)/.zig
TORCH := $(VENV)/.torch
WEB_BUILT := export/placeprint_export/web/placeprint.d.ts

.DELETE_ON_ERROR:
.PHONY: demo install install-network test lint lint-web format c install-c web dist test-install test-arm test-clang \
  lint-workflows

# The demo's guide and the browser tests need the web files, which take Node 20 or later to build.
HAS_NODE := $(shell command -v npm >/dev/null && node -p 'parseInt(process.versions.node) >= 20')
WEB_IF_POSSIBLE := $(if $(filter true,$(HAS_NODE)),web)

demo: install $(WEB_IF_POSSIBLE)
	$(BIN)/placeprint demo -o "$$(mktemp -d)/town"

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml $(CORE)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[train,dev]"
	touch $@

$(ZIG): $(VENV)/.installed
	$(BIN)/pip install --quiet "ziglang>=0.17,<0.18"
	touch $@

# PyTorch is large. Without it, the tests of the network's training are skipped.
install-network: $(TORCH)

$(TORCH): $(VENV)/.installed
	$(BIN)/pip install --quiet $$(grep -o 'torch==[0-9.]*' pyproject.toml)
	touch $@

test: install $(WEB_IF_POSSIBLE)
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(TORCH)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(CXX_SOURCES)

lint-workflows:
	actionlint

format: install
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(CXX_SOURCES)

# The C library and its example need CMake and a compiler, but no Python.
c:
	cmake -S runtime/c -B build/c
	cmake --build build/c --parallel 2

install-c: c
	cmake --install build/c --prefix "$(PREFIX)"

# The targets from here on need Node 20 or later.
$(NODE_MODULES): runtime/web/package-lock.json
	cd runtime/web && npm ci --ignore-scripts --no-audit --no-fund

lint-web: $(NODE_MODULES)
	cd runtime/web && npm run --silent check

web: $(WEB_BUILT)

$(WEB_BUILT): $(ZIG) $(NODE_MODULES) $(WEB_SOURCES)
	PYTHON=$(BIN)/python node runtime/web/build.js
	touch $@

dist: web
	rm -rf dist
	$(BIN)/python -m build
	npm pack --silent ./build/npm --pack-destination dist

test-install: dist
	$(BIN)/pytest -m install

# With Clang, for Linux on x86-64 and on 64-bit ARM, and for Apple silicon.
test-clang: $(ZIG)
	$(BIN)/pytest -m clang tests/core

# Debian on x86-64, with g++-aarch64-linux-gnu and qemu-user.
test-arm: install
	PATH=$(BIN):$$PATH tests/arm/runtime-under-qemu build/arm

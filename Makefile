# make          builds build/wayfield and the libraries
# make demo     sites a barn, routes to it, closes a road and replans
# make test     runs the C and Python tests
# make bench    runs the benchmark; DATA= names a folder of public maps, PEERS= one of peers' programs
# make lint     checks format, style and types
#
# Each installs the Debian packages and Python environment that it lacks. CMAKE_FLAGS goes to CMake.

PYTHON ?= python3
VENV := build/venv
CORES := $(shell getconf _NPROCESSORS_ONLN)
BUILD := cmake --build build $(if $(findstring s,$(firstword -$(MAKEFLAGS))),-- --quiet)
export WAYFIELD := $(CURDIR)/build/wayfield

BUILD_PACKAGES := gcc libc6-dev cmake ninja-build pkg-config libpng-dev zlib1g-dev libyaml-dev \
                  libexpat1-dev libprotobuf-c-dev libbz2-dev libjansson-dev libgdal-dev \
                  libcairo2-dev libpango1.0-dev fonts-dejavu-core
PYTHON_PACKAGES := python3-dev python3-venv
TEST_PACKAGES := $(BUILD_PACKAGES) $(PYTHON_PACKAGES) libcmocka-dev gdal-bin locales \
                 poppler-utils librsvg2-bin fonts-wqy-microhei
C_FILES = $(shell find include src cli python tests examples bench -name '*.[ch]' 2>/dev/null)

.PHONY: all demo test test-setup bench lint clean
.NOTPARALLEL:

all:
	@tools/require $(BUILD_PACKAGES)
	cmake --preset release --log-level=WARNING $(CMAKE_FLAGS) >/dev/null
	$(BUILD)

demo: all
	examples/demo.sh

test-setup:
	@tools/require $(TEST_PACKAGES)
	@tools/venv $(PYTHON) $(VENV)/tests tests/requirements.txt
	cmake --preset test --log-level=WARNING $(CMAKE_FLAGS) >/dev/null

test: test-setup
	$(BUILD)
	ctest --test-dir build --output-on-failure --parallel $(CORES)
	PYTHONPATH=$(CURDIR)/build/python $(VENV)/tests/bin/pytest --numprocesses auto

bench: all
	@tools/require $(PYTHON_PACKAGES) g++ libboost-graph-dev grass-core
	@tools/venv $(PYTHON) $(VENV)/bench bench/requirements.txt
	$(VENV)/bench/bin/pip install --quiet .
	$(VENV)/bench/bin/python bench/run.py $(if $(DATA),--data '$(DATA)') $(if $(PEERS),--peers '$(PEERS)')

lint: test-setup
	@tools/require clang-format clang-tidy shellcheck
	@clang-format --dry-run --Werror $(C_FILES)
	$(VENV)/tests/bin/ruff format --check --quiet
	$(VENV)/tests/bin/ruff check --quiet
	$(VENV)/tests/bin/mypy
	shellcheck .ci/run tools/* $(wildcard examples/*.sh tests/*/*.sh)
	@echo clang-tidy; printf '%s\n' $(filter %.c,$(C_FILES)) | \
	    xargs -n 1 -P $(CORES) clang-tidy -p build --quiet --extra-arg=-UNDEBUG \
	    --extra-arg=-I$(CURDIR)/include --extra-arg=-fno-caret-diagnostics --extra-arg=-Qunused-arguments

clean:
	rm -rf build

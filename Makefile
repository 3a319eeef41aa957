# make           build $(BUILD)/lastgood, and install nothing
# make setup     install what building and running need
# make install   copy the program, its manual and the corpus to $(DESTDIR)$(PREFIX); or `uninstall`
# make dist      pack a portable binary as a tarball and a wheel, in $(DIST)
# make test      unit, acceptance and end-to-end tests (TESTS=tests/unit narrows them)
# make test-threads  the tests of what uses threads, under ThreadSanitizer
# make test-frameworks  the targets with the real JAX, torch_xla and TensorFlow (9 GB), and no TPU
# make lint      formatting, static checks, layering and workflows; `make format` mends the first
# make demo      bisect a real TensorFlow regression, and write reports/index.html
# make simulate  bisect 23,400 made-up worlds with the search alone, and print the figures
# make bench     time the harness against its peers, and the report (BENCHES=... narrows them)
# make corpus    replay each case on both sides of its boundaries (CASES=... narrows them)
# make corpus-pages  write docs/known/ from the cases
# make fuzz      run each parser under libFuzzer (FUZZ_SECONDS=10 each; FUZZ_TARGETS=... narrows them)
#
# But for `make` and `make install`, each fetches what it lacks: Debian packages, and Python tools
# into $(TOOLS).

BUILD ?= build
TOOLS ?= $(BUILD)/tools
DIST ?= $(BUILD)/dist
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 10
BENCHES ?= snapshot trial replay growth readers report
JOBS ?= $(shell nproc)
# One more than the cores, since tests also wait: for Slurm, for timeouts and for the disk.
TEST_JOBS ?= $(shell expr $(JOBS) + 1)
# LASTGOOD_STRICT=1 links the program from lint's objects, so that the two compile only once.
RELEASE = $(BUILD)/$(if $(LASTGOOD_STRICT),strict,release)

LINKED = glib-2.0 sqlite3 jansson nettle yaml-0.1
# The others are loaded when they are needed: see harness/base/deferred.h.
LIBRARIES = $(LINKED) libgit2 libarchive libcurl
WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
LIBRARY_LIBS := $(shell pkg-config --libs $(LINKED) 2>/dev/null) -lstdc++ -lm
COMPILE = -std=c11 -D_GNU_SOURCE -Iharness $(WARNINGS) $(LIBRARY_CFLAGS) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72
COMPILE_CXX = -std=c++17 $(filter-out -std=% -Wstrict-prototypes -Wmissing-prototypes,$(COMPILE))
SANITIZE = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# The tests start these programs thousands of times. -no-pie spares each start its relocations.
LINK_SANITIZED = $(CC) $(SANITIZE) -no-pie -o $@ $^ $(LIBRARY_LIBS) \
	$(if $(filter %/quick.o,$^),$(QUICK_WRAPS))
QUICK_KEEPER = $(BUILD)/sanitized/tests/keeper/quick.o
QUICK_WRAPS = -Wl,--wrap=keeper_start,--wrap=g_spawn_async_with_pipes_and_fds \
	-Wl,--wrap=__asan_register_globals

# A layer may use those listed for it. Unit tests link no more, so a stray call fails the build.
USES_base = base
USES_model = model $(USES_base)
USES_formats = formats $(USES_model)
USES_store = store $(USES_formats)
USES_capture = capture $(USES_formats)
USES_index = index $(USES_capture)
USES_tools = tools $(USES_index)
USES_resolve = resolve $(USES_tools)
USES_pool = pool $(USES_resolve)
USES_run = run $(USES_pool)
USES_executors = executors $(USES_run)
USES_search = search model
USES_report = report $(USES_formats)
USES_workflow = workflow report search store $(USES_executors)
USES_cli = cli $(USES_workflow)
LAYERS = $(patsubst USES_%,%,$(filter USES_%,$(.VARIABLES)))

ASSETS := $(sort $(shell find harness -type f ! -name '*.[ch]' ! -name '*.cpp' ! -name '*.md' \
	! -path '*/__pycache__/*'))
DEFERRED_HEADERS := $(wildcard harness/base/deferred/*.h)
SOURCES := $(sort $(shell find harness -name '*.c' -o -name '*.cpp'))
# What model/ needs of base/. The search is linked with no more, which shows that it does no I/O.
PURE_SOURCES = harness/base/error.c harness/base/text_order.c
sources = $(filter $(USES_$(1):%=harness/%/%) $(PURE_SOURCES),$(SOURCES))
objects = $(patsubst %,$(1)/%.o,$(basename $(call sources,$(2)))) $(1)/assets.o \
	$(EXTRA_OBJECTS:%=$(1)/%)

UNIT_SOURCES := $(wildcard tests/unit/*/test_*.c)
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/sanitized/%)
layer_of = $(word 3,$(subst /, ,$(1)))
# Files beside the tests of a layer that are not tests themselves are linked into each of them.
unit_support = $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/$(1)/*.c))

THREADED_UNITS = base/test_process $(patsubst tests/unit/%.c,%,$(wildcard \
	tests/unit/executors/test_*.c tests/unit/pool/test_*.c))
THREADED_TESTS = $(THREADED_UNITS:%='tests/unit/test_programs.py::test_program[%]') \
	$(patsubst %,tests/e2e/test_%.py,run bisect_ahead bisect_control index conda slurm)
THREADS_LIBS = $(shell sed -n 's/^[A-Z_]*(\(g_[a-z_]*\).*).*/-Wl,--wrap=\1/p' tests/threads/glib.c) \
	$(filter-out -lglib-2.0,$(LIBRARY_LIBS)) \
	$(patsubst -lglib-2.0,-l:libglib-2.0.a,$(shell pkg-config --static --libs glib-2.0))

FUZZ_OBJECTS := $(patsubst %.c,%.o,$(wildcard tests/fuzz/*.c))

C_FILES := $(sort $(shell find harness tests -name '*.[ch]' -o -name '*.cpp'))
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/strict/%.tidy,$(filter %.c,$(C_FILES)))
# mypy takes a folder at a time, since several targets have a prelude.py or a check.py.
TYPED_FOLDERS := $(sort $(dir $(filter %.py,$(ASSETS)) $(wildcard .scripts/*.py)))
WORKFLOWS := $(wildcard .github/workflows/*.yml harness/workflow/nightly/templates/github-*.yml)
WEB = harness/report/html/web
BIOME = $(TOOLS)/biome/bin/biome
# Releases of clang-format disagree on details, so take the same one wherever it exists.
CLANG_FORMAT ?= $(shell command -v clang-format-14 || echo clang-format)

WITH_TOOLS = PATH="$(abspath $(TOOLS))/bin:$$PATH"
pytest = $(WITH_TOOLS) LASTGOOD_BUILD=$(abspath $(1)) \
	LASTGOOD_BINARY=$(abspath $(1))/sanitized/lastgood \
	LASTGOOD_TEST_PYTHON=$(abspath $(TOOLS))/bin/python \
	pytest --numprocesses $(TEST_JOBS) --dist loadfile
# A second make sees the libraries that were installed after this one started.
PARALLEL = --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))
# Announces a step in place of its command, unless V=1.
show = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-5s %s\n' $(1) $(2);))

.PHONY: all setup test test-threads lint format demo corpus corpus-pages simulate bench clean
.PHONY: prerequisites lint-tools test-programs lint-format lint-c lint-python lint-layers
.PHONY: install uninstall dist archives micromamba
.PHONY: lint-workflows lint-web biome fuzz
.DELETE_ON_ERROR:
.SECONDARY: $(TIDY_STAMPS:.tidy=.o)
.SECONDEXPANSION:

all: $(BUILD)/lastgood

prerequisites:
	@CC='$(CC)' .scripts/system-packages.sh check build

setup:
	@CC='$(CC)' .scripts/system-packages.sh install build tools
	@.scripts/python-tools.sh $(TOOLS)

install: $(BUILD)/lastgood
	@python3 -B .scripts/install.py $< '$(DESTDIR)$(PREFIX)'

uninstall:
	@python3 -B .scripts/install.py --remove '$(DESTDIR)$(PREFIX)'

dist:
	@CC='$(CC)' .scripts/system-packages.sh install build tools dist
	@$(MAKE) $(PARALLEL) archives

archives: $(call objects,$(RELEASE),cli)
	@CC='$(CC)' python3 -B .scripts/dist.py '$(DIST)' $^

micromamba: setup
	@$(WITH_TOOLS) python .scripts/micromamba.py $(TOOLS)

lint-tools: micromamba
	@.scripts/system-packages.sh install lint

test: micromamba
	@.scripts/system-packages.sh install test browser dist
	@.scripts/system-packages.sh why-no-browser || .scripts/axe.sh $(TOOLS)/axe
	@$(MAKE) $(PARALLEL) test-programs
	@$(call pytest,$(BUILD)) $(TESTS)

# The same rules build it, with another sanitizer. tests/threads/glib.c says why GLib is static.
test-threads: micromamba
	@.scripts/system-packages.sh install test
	@$(MAKE) $(PARALLEL) BUILD=$(BUILD)/threads SANITIZE='-O1 -g -fsanitize=thread' \
		EXTRA_OBJECTS=tests/threads/glib.o LIBRARY_LIBS='$(THREADS_LIBS)' QUICK_KEEPER= \
		$(addprefix $(BUILD)/threads/sanitized/,lastgood $(THREADED_UNITS:%=tests/unit/%))
	@$(call pytest,$(BUILD)/threads) $(or $(TESTS),$(THREADED_TESTS))

# A venv of its own, with the tools' uv. None of these pins may bring libtpu.
FRAMEWORKS ?= $(BUILD)/frameworks
.PHONY: test-frameworks
test-frameworks: setup
	@.scripts/system-packages.sh install test
	@$(MAKE) $(PARALLEL) $(BUILD)/sanitized/lastgood
	@$(WITH_TOOLS) uv venv --quiet --allow-existing --python $(TOOLS)/bin/python $(FRAMEWORKS)
	@$(WITH_TOOLS) uv pip install --quiet --compile-bytecode --python $(FRAMEWORKS) \
		--requirement tests/e2e/real_frameworks.txt
	@LASTGOOD_FRAMEWORKS_PYTHON=$(abspath $(FRAMEWORKS))/bin/python \
		$(call pytest,$(BUILD)) tests/e2e/real_frameworks.py

test-programs: $(BUILD)/lastgood $(BUILD)/sanitized/lastgood $(UNIT_TESTS) \
	$(addprefix $(BUILD)/sanitized/,$(FUZZ_OBJECTS))

lint: lint-tools
	@$(MAKE) $(PARALLEL) --keep-going lint-format lint-layers lint-python lint-web \
		lint-workflows lint-c
	@echo 'Lint found nothing.'

lint-format:
	$(call show,STYLE,C) $(CLANG_FORMAT) --dry-run --Werror $(C_FILES)

lint-layers:
	$(call show,CHECK,layers) $(TOOLS)/bin/python .scripts/check_layers.py \
		$(foreach layer,$(LAYERS),'$(USES_$(layer))')

lint-python:
	$(call show,RUFF,Python) $(WITH_TOOLS) ruff check --quiet .
	$(call show,STYLE,Python) $(WITH_TOOLS) ruff format --quiet --check .
	$(call show,MYPY,Python) status=0; for folder in $(TYPED_FOLDERS); do \
		MYPYPATH=$$folder $(WITH_TOOLS) mypy --no-error-summary --cache-dir $(BUILD)/mypy \
			$$folder*.py || status=1; \
	done; exit $$status

biome:
	@$(WITH_TOOLS) .scripts/biome.sh $(TOOLS)/biome

lint-web: biome
	$(call show,BIOME,$(WEB)) $(BIOME) check --error-on-warnings $(WEB)
	@mkdir -p $(BUILD) && cat $(WEB)/*.js > $(BUILD)/report.js
	$(call show,BIOME,names) $(BIOME) lint --error-on-warnings --only noUndeclaredVariables \
		--only noUnusedVariables --only noRedeclare $(BUILD)/report.js

lint-workflows:
	@.scripts/actionlint.sh $(TOOLS)/actionlint
	$(call show,CHECK,workflows) $(TOOLS)/actionlint/bin/actionlint $(WORKFLOWS)

lint-c: $(TIDY_STAMPS)

format: lint-tools biome
	@$(BIOME) format --write $(WEB)
	@$(CLANG_FORMAT) -i $(C_FILES)
	@$(WITH_TOOLS) ruff check --quiet --select I --fix .
	@$(WITH_TOOLS) ruff format --quiet .

demo: micromamba
	@$(MAKE) $(PARALLEL) all
	@$(WITH_TOOLS) .scripts/demo.sh $(BUILD)/lastgood

corpus: micromamba
	@$(MAKE) $(PARALLEL) all
	@set -f; $(WITH_TOOLS) .scripts/with-isolation.sh $(BUILD)/lastgood run --boundaries $(CASES)

corpus-pages: all
	@rm -rf docs/known
	@$(BUILD)/lastgood case pages docs/known

bench: setup
	@$(if $(filter report,$(BENCHES)),.scripts/system-packages.sh install browser)
	@$(MAKE) $(PARALLEL) all
	@for name in $(BENCHES); do \
		$(WITH_TOOLS) python tests/bench/$$name.py $(BUILD)/lastgood || exit; \
	done

simulate: setup
	@$(MAKE) $(PARALLEL) $(BUILD)/simulate
	@LASTGOOD_WORLDS=600 $(BUILD)/simulate

fuzz:
	@CC='$(CC)' .scripts/system-packages.sh install build fuzz
	@$(MAKE) $(PARALLEL) $(BUILD)/fuzz/fuzz
	@.scripts/fuzz.sh $(BUILD)/fuzz/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(BUILD)/fuzz/fuzz: $(addprefix $(BUILD)/fuzz/,$(FUZZ_OBJECTS)) \
		$(call objects,$(BUILD)/fuzz,workflow)
	$(call show,LINK,$@) $(FUZZ_CC) $(SANITIZE) -fsanitize=fuzzer -o $@ $^ $(LIBRARY_LIBS)

$(BUILD)/fuzz/%.o: %.c | prerequisites
	@mkdir -p $(@D)
	$(call show,CC,$@) $(FUZZ_CC) $(COMPILE) $(SANITIZE) -fsanitize=fuzzer-no-link -w \
		-MMD -MP -c -o $@ $<

$(BUILD)/simulate: $(call objects,$(BUILD)/release,search) \
		$(patsubst %.c,$(BUILD)/release/%.o,tests/unit/search/test_simulation.c $(call unit_support,search))
	$(call show,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS)

$(BUILD)/lastgood: $(call objects,$(RELEASE),cli)
	$(call show,LINK,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS)

$(BUILD)/sanitized/lastgood: $(call objects,$(BUILD)/sanitized,cli) $(QUICK_KEEPER)
	$(call show,LINK,$@) $(LINK_SANITIZED)

$(filter $(BUILD)/sanitized/tests/unit/pool/%,$(UNIT_TESTS)): $(QUICK_KEEPER)
$(BUILD)/sanitized/tests/keeper/quick.o: | $(BUILD)/keeper
%/quick.o %/quick.tidy: private COMPILE += -DPLAIN_KEEPER='"$(abspath $(BUILD))/keeper"'

$(BUILD)/keeper: $(RELEASE)/tests/keeper/main.o $(call objects,$(RELEASE),base)
	$(call show,LINK,$@) $(CC) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LIBRARY_LIBS)

$(UNIT_TESTS): $(BUILD)/sanitized/%: $(BUILD)/sanitized/%.o \
		$$(call objects,$(BUILD)/sanitized,$$(call layer_of,$$*)) \
		$$(addprefix $(BUILD)/sanitized/,$$(subst .c,.o,$$(call unit_support,$$(call layer_of,$$*))))
	$(call show,LINK,$@) $(LINK_SANITIZED)

$(BUILD)/release/%.o: %.c | prerequisites
	@mkdir -p $(@D)
	$(call show,CC,$@) $(CC) $(COMPILE) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/sanitized/%.o: %.c | prerequisites
	@mkdir -p $(@D)
	$(call show,CC,$@) $(CC) $(COMPILE) $(SANITIZE) -MMD -MP -c -o $@ $<

# One file calls toml11, whose templates are slow to compile with sanitizers or debugging data.
$(BUILD)/%/harness/formats/toml_library.o: harness/formats/toml_library.cpp | prerequisites
	@mkdir -p $(@D)
	$(call show,CXX,$@) $(CC) $(COMPILE_CXX) $(CPPFLAGS) -O1 -MMD -MP -c -o $@ $<

$(BUILD)/strict/%.o: %.c | prerequisites
	@mkdir -p $(@D)
	$(call show,CC,$@) $(CC) $(COMPILE) -O2 -Werror -MMD -MP -c -o $@ $<

# Through the object, a stamp depends on the headers too.
$(BUILD)/strict/%.tidy: $(BUILD)/strict/%.o .clang-tidy
	$(call show,TIDY,$*.c) clang-tidy --quiet $*.c -- $(COMPILE) -fno-caret-diagnostics
	@touch $@

# The folders are named so that removing an asset counts as a change.
$(BUILD)/%/assets.o: $(ASSETS) $(sort $(dir $(ASSETS))) .scripts/embed.sh harness/base/asset.h \
		$(DEFERRED_HEADERS) .scripts/deferred.sh | prerequisites
	@mkdir -p $(@D)
	$(call show,EMBED,$@) { .scripts/embed.sh $(ASSETS); .scripts/deferred.sh $(DEFERRED_HEADERS); } | \
		$(CC) $(COMPILE) -x c -c -o $@ -

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/release $(BUILD)/sanitized $(BUILD)/strict $(BUILD)/fuzz \
	-name '*.d' 2>/dev/null)

# make            build/blurpath and the library; installs nothing
# make demo       solve an example                    \
# make test       the quick tests                      |
# make test-all   also sanitizers, clang and GDAL      | These install what they lack,
# make lint       the linters                          | through scripts/deps.sh.
# make bench      the benchmark (MAPS, AGAINST)        |
# make fuzz       the fuzzers, for FUZZ_SECONDS each   |
# make cross      the golden tests on aarch64         /
# make install, uninstall (PREFIX, DESTDIR), dist, pictures, format, clean
#
# `make VARIANT=NAME` builds into build/NAME/, with the flags that are set for NAME below.

VERSION := $(shell sed -n 's/^.define BP_VERSION "\(.*\)"/\1/p' include/blurpath.h)
SONAME := libblurpath.so.$(firstword $(subst ., ,$(VERSION)))

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

CFLAGS ?= -O3 -g
OBJCOPY ?= objcopy
PYTHON ?= /usr/bin/python3
FUZZ_SECONDS ?= 600

ifeq ($(VARIANT),asan)
override CFLAGS := -O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
else ifeq ($(VARIANT),tsan)
override CFLAGS := -O1 -g -fsanitize=thread
else ifeq ($(VARIANT),clang)
override CC := clang
else ifeq ($(VARIANT),fuzz)
override CC := clang
override CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
else ifeq ($(VARIANT),aarch64)
override CC := aarch64-linux-gnu-gcc
endif

OUT := build$(if $(VARIANT),/$(VARIANT))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc/library -Isrc/program
# Fused multiply-adds would round differently from one processor to the next.
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -ffp-contract=off -fno-math-errno \
	-fno-trapping-math -pthread -fPIC -fvisibility=hidden $(FLAGS_$(notdir $(basename $<)))
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
PROGRAM_LIBS := -lpng -lcjson -lm $(if $(findstring linux,$(MACHINE)),-ldl)

# The optional libraries whose headers are here. Each has its own files, NAME_*.c, or else a stand-in.
ifeq ($(origin OPTIONAL),undefined)
OPTIONAL := $(shell CC="$(CC) $(CPPFLAGS)" scripts/deps.sh --optional)
endif
LEFT_OUT := $(foreach name,tiff yaml,src/program/raster/$(if $(filter $(name),$(OPTIONAL)),without_$(name).c,$(name)_%))

# Only these two files may use wider instructions; the processor is asked before they run.
FLAGS_kernel_avx2 := -mavx2
FLAGS_kernel_avx512 := -mavx512f -mavx512bw -mavx512dq -mavx512vl
X86 := $(findstring x86_64,$(MACHINE))

sources = $(sort $(wildcard $(1:%=%/*.c)))
objects = $(1:%.c=$(OUT)/obj/%.o)
LIBRARY_SOURCES := $(filter-out $(if $(X86),,src/library/search/kernel_avx%),$(call sources,src/library/*))
LIBRARY := $(call objects,$(LIBRARY_SOURCES))
PROGRAM := $(call objects,$(filter-out $(LEFT_OUT),$(call sources,src/program/*))) $(LIBRARY)
PARTS := $(filter-out %/main.o,$(PROGRAM))
C_FILES := $(sort $(wildcard include/*.h src/*/*/*.[ch] tests/*/*.[ch] scripts/*/*.[ch] scripts/*/*.cpp docs/*.c))

.PHONY: all objects demo test test-all lint bench fuzz cross pictures format install uninstall dist clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(OUT)/blurpath $(OUT)/libblurpath.a $(OUT)/$(SONAME)

$(OUT)/prerequisites:
	@CC="$(CC) $(CPPFLAGS)" scripts/deps.sh --check build
	@mkdir -p $(@D) && touch $@

$(OUT)/obj/%.o: %.c Makefile | $(OUT)/prerequisites
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

$(OUT)/blurpath: $(PROGRAM)
	$(LINK) $^ $(PROGRAM_LIBS) $(LDLIBS) -o $@

# What a machine with only libpng and cJSON builds.
$(OUT)/blurpath-minimal: $(filter-out $(foreach name,tiff yaml,$(OUT)/obj/src/program/raster/$(name)_%),$(PROGRAM)) \
		$(call objects,$(wildcard src/program/raster/without_*.c))
	$(LINK) $^ $(PROGRAM_LIBS) -o $@

# One object with only the header's names visible, so that the others cannot clash with a user's.
$(OUT)/libblurpath.a: $(LIBRARY)
	$(CC) -r -nostdlib $^ -o $(OUT)/obj/libblurpath.o
	$(OBJCOPY) --localize-hidden $(OUT)/obj/libblurpath.o
	rm -f $@ && $(AR) rcs $@ $(OUT)/obj/libblurpath.o

$(OUT)/$(SONAME): $(LIBRARY)
	$(LINK) -shared -Wl,-soname,$(SONAME) $^ -lm -o $@

-include $(wildcard $(OUT)/obj/*/*/*.d $(OUT)/obj/*/*/*/*.d)

# ---- Programs for tests and measurements

objects: $(PROGRAM) $(call objects,$(call sources,tests/* scripts/bench docs))

$(OUT)/unit-tests: $(call objects,$(call sources,tests/unit)) $(LIBRARY)
	$(LINK) $^ -lcmocka -lm -o $@

$(OUT)/blurpath-failing: $(call objects,tests/tools/failing_allocator.c) $(PROGRAM)
	$(LINK) $(foreach name,malloc calloc realloc posix_memalign,-Wl,--wrap=$(name)) $^ $(PROGRAM_LIBS) -o $@

$(OUT)/tool-%: $(OUT)/obj/tests/tools/%.o $(PARTS)
	$(LINK) $^ $(PROGRAM_LIBS) -o $@

$(OUT)/fuzz-%: $(OUT)/obj/tests/fuzz/%.o $(PARTS)
	$(LINK) -fsanitize=fuzzer $^ $(PROGRAM_LIBS) -o $@

$(OUT)/bench-library: $(OUT)/obj/scripts/bench/library.o $(PARTS)
	$(LINK) $^ $(PROGRAM_LIBS) -o $@

# ---- Commands

demo:
	@scripts/deps.sh build optional
	@$(MAKE) --no-print-directory -s build/blurpath
	@mkdir -p build/demo
	build/blurpath -o build/demo/paths.json -H build/demo/heatmap.png -O build/demo/paths.svg \
		testdata/village/map.png testdata/village/jobs.json
	@echo "The paths are in build/demo/paths.json, and drawn in build/demo/paths.svg."
	@echo "The heatmap is build/demo/heatmap.png."

test-all: test
test test-all lint fuzz cross:
	@scripts/deps.sh build optional $@
	+@PYTHON=$(PYTHON) FUZZ_SECONDS=$(FUZZ_SECONDS) LANGUAGE_FLAGS="$(LANGUAGE)" scripts/$@.sh

bench:
	@scripts/deps.sh build optional bench
	@$(MAKE) --no-print-directory -s build/blurpath build/bench-library
	$(PYTHON) scripts/bench/main.py --maps "$$MAPS" --against "$$AGAINST" $(BENCH)

pictures:
	@scripts/deps.sh build optional pictures
	@$(MAKE) --no-print-directory -s build/blurpath
	$(PYTHON) scripts/draw_examples.py
	$(PYTHON) scripts/draw_pictures.py

format:
	clang-format -i $(C_FILES)

# ---- Installing. The folders go by the environment, where any character in them is safe.

export DESTDIR BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR

install: all
install uninstall:
	scripts/install.sh $@ $(OUT) $(VERSION)

dist:
	@mkdir -p build
	tar --sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ \
		--transform 's|^|blurpath-$(VERSION)/|' -czf build/blurpath-$(VERSION).tar.gz \
		Makefile README.md include src man docs scripts testdata tests .ci .clang-* .flake8

clean:
	rm -rf build

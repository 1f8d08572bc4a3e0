# make            build/blurpath and the library; installs nothing
# make check      the quick tests; installs nothing
# make demo       solve an example                         \
# make test       the quick tests                           |
# make test-all   also sanitizers, clang and GDAL           | These install what they lack,
# make lint       the linters                               | through scripts/deps.sh.
# make bench      the benchmark (MAPS, AGAINST)             |
# make fuzz       the fuzzers, for FUZZ_SECONDS each        |
# make cross      the golden tests on aarch64               |
# make test-systems  other versions of GDAL, other systems  |
# make windows    build/windows/blurpath.exe and the DLL    |
# make test-windows  the command's tests, under wine       /
# make install, uninstall (prefix, DESTDIR), dist, reference, pictures, format, clean, distclean
#
# `make VARIANT=NAME` builds into build/NAME/, with the flags that are set for NAME below.

VERSION := $(shell sed -n 's/^.define BP_VERSION "\(.*\)"/\1/p' include/blurpath.h)
MAJOR := $(firstword $(subst ., ,$(VERSION)))

# Each folder may be given in either case.
PREFIX ?= $(or $(prefix),/usr/local)
BINDIR ?= $(or $(bindir),$(PREFIX)/bin)
LIBDIR ?= $(or $(libdir),$(PREFIX)/lib)
INCLUDEDIR ?= $(or $(includedir),$(PREFIX)/include)
DATADIR ?= $(or $(datadir),$(PREFIX)/share)
MANDIR ?= $(or $(mandir),$(DATADIR)/man)

CFLAGS ?= -O3 -g
OBJCOPY ?= objcopy
PKG_CONFIG ?= pkg-config
PYTHON ?= /usr/bin/python3
FUZZ_SECONDS ?= 600

ifeq ($(VARIANT),asan)
override CFLAGS := -O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# The sanitizer must find C++'s runtime from the start, to follow the exceptions inside GDAL.
# A fixed address spares each run the relocation of the sanitizers' tables.
override LDFLAGS := -Wl,--no-as-needed -lstdc++ -no-pie
else ifeq ($(VARIANT),tsan)
override CFLAGS := -O1 -g1 -fsanitize=thread
else ifeq ($(VARIANT),clang)
override CC := clang
override CFLAGS := -O3
else ifeq ($(VARIANT),fuzz)
override CC := clang
override CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
OPTIONAL := yaml
else ifeq ($(VARIANT),conda)
# Against the headers and libraries of the conda environment in CONDA.
override CFLAGS := -O1
override CPPFLAGS := -isystem $(CONDA)/include
override LDFLAGS := -L$(CONDA)/lib -Wl,-rpath,$(CONDA)/lib
else ifeq ($(VARIANT),aarch64)
override CC := aarch64-linux-gnu-gcc
PKG_CONFIG := false
else ifeq ($(VARIANT),windows)
override CC := x86_64-w64-mingw32-gcc
override CFLAGS := -O3
override CPPFLAGS := -isystem build/windows/libraries/include -idirafter /usr/include/gdal -DYAML_DECLARE_STATIC -DCJSON_HIDE_SYMBOLS
override LDFLAGS := -static -s -Lbuild/windows/libraries/lib
override LDLIBS := -lz
PKG_CONFIG := false
endif

# Assertions are checked under the sanitizers and the fuzzers.
ASSERTIONS := $(if $(filter asan tsan fuzz,$(VARIANT)),,-DNDEBUG)

OUT := build$(if $(VARIANT),/$(VARIANT))

# ---- What differs by system

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
is = $(strip $(foreach word,$1,$(findstring $(word),$(MACHINE))))

SHARED := libblurpath.so.$(MAJOR)
SHARED_FLAGS := -shared -Wl,-soname,$(SHARED)
SYSTEM_FLAGS := -pthread -fPIC -fvisibility=hidden
THREADS := -pthread
OTHER_SYSTEM := %_windows.c
HIDE_NAMES = $(OBJCOPY) --localize-hidden
ifneq ($(call is,darwin macos),)
SHARED := libblurpath.$(MAJOR).dylib
SHARED_FLAGS = -dynamiclib -install_name "$$LIBDIR/$(SHARED)"
HIDE_NAMES := : # its linker has done that
else ifneq ($(call is,mingw),)
EXE := .exe
SHARED := libblurpath-$(MAJOR).dll
SHARED_FLAGS := -shared $(OUT)/blurpath.def -Wl,--out-implib,$(OUT)/libblurpath.dll.a
# GCC does not align the stack for AVX there.
SYSTEM_FLAGS := -Wa,-muse-unaligned-vector-move
THREADS :=
OTHER_SYSTEM := %_posix.c
endif

# ---- Libraries

# usage: $(call package,cflags or libs,PACKAGE,WHAT TO USE WITHOUT PKG-CONFIG)
package = $(shell $(PKG_CONFIG) --$1 $2 2>/dev/null || echo $3)
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(foreach name,libpng libcjson gdal yaml-0.1,$(call package,cflags,$(name))))
CHECK_LIBRARIES = CC="$(CC) $(CPPFLAGS) $(PACKAGE_FLAGS) $(filter -I%,$(CFLAGS))" scripts/deps.sh

# The optional libraries whose headers are here. Each has its own files, NAME_*.c, or else a stand-in.
ifeq ($(origin OPTIONAL),undefined)
OPTIONAL := $(shell $(CHECK_LIBRARIES) --optional)
endif
LEFT_OUT := $(OTHER_SYSTEM) $(if $(call is,x86_64 amd64),,src/library/tiles/kernel_avx%) \
	$(foreach name,gdal yaml,$(if $(filter $(name),$(OPTIONAL)),%/without_$(name).c,$(wildcard src/*/*/$(name)_*.c)))
PROGRAM_LIBS = $(call package,libs,libpng,-lpng) $(call package,libs,libcjson,-lcjson) -lz -lm
# On macOS, and with GNU's iconv.h as conda has it, iconv is not in the C library.
PROGRAM_LIBS += $(if $(call is,darwin macos)$(shell $(CHECK_LIBRARIES) --separate-iconv),-liconv)

# They are loaded when a file needs them. Away from Linux, libyaml is linked in instead.
ifneq ($(call is,linux),)
PROGRAM_LIBS += -ldl
else ifneq ($(filter yaml,$(OPTIONAL)),)
PACKAGE_FLAGS += -DYAML_LINKED_IN
PROGRAM_LIBS += $(call package,libs,yaml-0.1,-lyaml)
endif

# ---- Building

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc/library -Isrc/program
# Fused multiply-adds would round differently from one processor to the next. The library is never
# left to link-time optimisation, under which its internal names could not be hidden.
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(ASSERTIONS) $(CPPFLAGS) $(PACKAGE_FLAGS) $(CFLAGS) -ffp-contract=off \
	-fno-math-errno -fno-trapping-math $(SYSTEM_FLAGS) $(if $(filter src/library/%,$<),-fno-lto) \
	$(FLAGS_$(notdir $(basename $<)))
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(THREADS)

# Only these two files may use wider instructions; the processor is asked before they run.
# Tracking the variables of so much inlined code would take a third of the kernels' time to compile.
# Under the fuzzers' instruments, optimising each would take minutes.
FLAGS_kernel_portable := $(if $(filter -g,$(CFLAGS)),-g1) $(if $(filter fuzz,$(VARIANT)),-O0)
FLAGS_kernel_avx2 := $(FLAGS_kernel_portable) -mavx2 -mf16c
FLAGS_kernel_avx512 := $(FLAGS_kernel_portable) -mavx512f -mavx512bw -mavx512dq -mavx512vl

sources = $(filter-out $(LEFT_OUT),$(sort $(wildcard $(1:%=%/*.c))))
objects = $(1:%.c=$(OUT)/obj/%.o)
LIBRARY := $(call objects,$(call sources,src/library/*))
PROGRAM := $(call objects,$(call sources,src/program/*)) $(OUT)/obj/page_files.o $(LIBRARY)
PAGE := $(addprefix src/program/page/,page.html page.css data.js view.js ink.js list.js \
	field.js legend.js details.js readout.js main.js)
PARTS := $(filter-out %/main.o,$(PROGRAM))
C_FILES := $(sort $(wildcard include/*.h src/*/*/*.[ch] tests/*/*.[ch] scripts/*/*.[ch] scripts/*/*.cpp docs/*.c))

.PHONY: all objects program-objects demo check test test-all test-systems lint bench fuzz cross windows test-windows reference \
	pictures format install uninstall dist clean distclean
.DELETE_ON_ERROR:
.PRECIOUS: $(OUT)/obj/%.o

all: $(OUT)/blurpath$(EXE) $(OUT)/$(SHARED) $(if $(EXE),,$(OUT)/libblurpath.a)

$(OUT)/prerequisites:
	@$(CHECK_LIBRARIES) --check build
	@mkdir -p $(@D) && touch $@

$(OUT)/obj/%.o: %.c Makefile | $(OUT)/prerequisites
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

$(OUT)/obj/page_files.o: $(PAGE) scripts/embed.sh Makefile | $(OUT)/prerequisites
	@mkdir -p $(@D)
	scripts/embed.sh $(PAGE) >$(@:.o=.c)
	$(COMPILE) -c $(@:.o=.c) -o $@

# Its name changes with the optional libraries, so that the program is linked again when they do.
OPTIONAL_STAMP := $(OUT)/with$(subst $() ,,$(OPTIONAL:%=-%)).stamp
$(OPTIONAL_STAMP): | $(OUT)/prerequisites
	@rm -f $(OUT)/with*.stamp && touch $@

$(OUT)/blurpath$(EXE): $(PROGRAM) $(OPTIONAL_STAMP)
	$(LINK) $(PROGRAM) $(PROGRAM_LIBS) $(LDLIBS) -o $@

# One object with only the header's names visible, so that the others cannot clash with a user's.
$(OUT)/libblurpath.a: $(LIBRARY)
	$(CC) -r -nostdlib $^ -o $(OUT)/obj/libblurpath.o
	$(HIDE_NAMES) $(OUT)/obj/libblurpath.o
	rm -f $@ && $(AR) rcs $@ $(OUT)/obj/libblurpath.o

$(OUT)/$(SHARED): $(LIBRARY) $(if $(EXE),$(OUT)/blurpath.def)
	$(LINK) $(SHARED_FLAGS) $(LIBRARY) -lm -o $@

$(OUT)/blurpath.def: include/blurpath.h | $(OUT)/prerequisites
	{ echo EXPORTS; sed -n 's/^BP_API [^(]*[ *]\(bp_[a-z_]*\)(.*/\1/p' $<; } >$@

-include $(wildcard $(OUT)/obj/*/*/*.d $(OUT)/obj/*/*/*/*.d)

# ---- Programs for tests and measurements

program-objects: $(PROGRAM)
objects: $(PROGRAM) $(call objects,$(call sources,tests/* scripts/bench docs))

$(OUT)/unit-tests: $(call objects,$(call sources,tests/unit)) $(LIBRARY)
	$(LINK) $^ -lcmocka -lm -o $@

$(OUT)/blurpath-failing: $(call objects,tests/tools/failing_allocator.c) $(PROGRAM)
	$(LINK) $(foreach name,main malloc calloc realloc posix_memalign,-Wl,--wrap=$(name)) $^ $(PROGRAM_LIBS) -o $@

# What a machine with only libpng and cJSON builds.
$(OUT)/blurpath-minimal: $(filter-out $(call objects,$(wildcard src/*/*/gdal_*.c src/*/*/yaml_*.c)),$(PROGRAM)) \
		$(call objects,$(wildcard src/*/*/without_*.c))
	$(LINK) $^ $(PROGRAM_LIBS) -o $@

$(OUT)/tool-%$(EXE): $(OUT)/obj/tests/tools/%.o $(PARTS)
	$(LINK) $^ $(PROGRAM_LIBS) $(LDLIBS) -o $@

$(OUT)/fuzz-%: $(OUT)/obj/tests/fuzz/%.o $(PARTS)
	$(LINK) -fsanitize=fuzzer $^ $(PROGRAM_LIBS) -o $@

$(OUT)/bench-library: $(OUT)/obj/scripts/bench/library.o $(PARTS)
	$(LINK) $^ $(PROGRAM_LIBS) -o $@

# ---- Commands

ON_ALL_CORES = $(MAKE) --no-print-directory -s -j$(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

demo:
	@scripts/deps.sh build optional
	+@$(ON_ALL_CORES) build/blurpath
	@mkdir -p build/demo
	build/blurpath -o build/demo/paths.json -H build/demo/heatmap.png -O build/demo/paths.svg \
		testdata/village/map.png testdata/village/jobs.json
	@echo "The paths are in build/demo/paths.json, and drawn in build/demo/paths.svg."
	@echo "The heatmap is build/demo/heatmap.png."

check:
	@scripts/deps.sh --check optional gdal test
	+@PYTHON=$(PYTHON) scripts/test.sh

test-all: test
test-windows: windows
test test-all test-systems lint fuzz cross windows test-windows:
	@scripts/deps.sh build optional gdal $@
	+@PYTHON=$(PYTHON) FUZZ_SECONDS=$(FUZZ_SECONDS) LANGUAGE_FLAGS="$(LANGUAGE) -idirafter /usr/include/gdal" scripts/$@.sh

bench:
	@scripts/deps.sh build optional gdal bench
	+@$(ON_ALL_CORES) build/blurpath build/bench-library
	$(PYTHON) scripts/bench/main.py --maps "$$MAPS" --cover "$$COVER" --against "$$AGAINST" $(BENCH)

reference:
	$(PYTHON) scripts/manual_to_markdown.py

pictures:
	@scripts/deps.sh build optional gdal pictures
	+@$(ON_ALL_CORES) build/blurpath
	$(PYTHON) scripts/draw_examples.py
	$(PYTHON) scripts/draw_pictures.py

format:
	clang-format -i $(C_FILES)

# ---- Installing. The folders go by the environment, where any character in them is safe.

export DESTDIR BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR

install: all
install uninstall:
	scripts/install.sh $@ $(OUT) $(VERSION) $(SHARED)

dist:
	@mkdir -p build
	tar --sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ \
		--transform 's|^|blurpath-$(VERSION)/|' -czf build/blurpath-$(VERSION).tar.gz \
		Makefile README.md include src man docs scripts testdata tests .ci .clang-* .flake8 .eslintrc.json

clean:
	rm -rf build

distclean: clean
	find scripts tests -name __pycache__ -prune -exec rm -rf {} +

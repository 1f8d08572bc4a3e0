#!/bin/sh
# Behind `make test-systems`: other versions of GDAL, and other systems' compilers. The programs
# come from conda-forge, and stay in build/systems/.
set -eu
export PROJ_NETWORK=OFF
systems=$PWD/build/systems

if ! command -v micromamba >/dev/null; then
    echo "make test-systems needs micromamba, to fetch GDAL and zig from conda-forge." >&2
    echo "Install it as https://mamba.readthedocs.io describes, and put it on PATH." >&2
    exit 1
fi

# usage: environment NAME PACKAGE...
environment() {
    prefix=$systems/$1
    shift
    [ -d "$prefix/conda-meta" ] ||
        micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

build() {
    make --no-print-directory -s -j"$(nproc)" "$@"
}

# The recipes then use that version's own commands too. The environment is only half activated,
# since the tests' Python has the system's GDAL, which cannot load conda's plugins.
# usage: test_with NAME VARIANT MARKERS
test_with() {
    prefix=$systems/$1
    CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH PROJ_DATA=$prefix/share/proj \
        BLURPATH=$PWD/build${2:+/$2}/blurpath "$PYTHON" -m pytest tests/cli -n auto -m "$3" --tb=short
}

environment gdal-3.8 libgdal=3.8
environment gdal-newest libgdal-core libgdal-jp2openjpeg
environment zig zig

build build/blurpath build/blurpath-minimal build/tool-pixels
for name in gdal-3.8 gdal-newest; do
    echo "== $name"
    micromamba run --prefix "$systems/$name" env PROJ_NETWORK=OFF build/blurpath -vV | grep "$systems/$name"
    test_with $name "" gdal
done

echo "== built against the newest GDAL"
build VARIANT=conda WERROR=1 CONDA="$systems/gdal-newest" build/conda/blurpath
test_with gdal-newest conda "gdal and not outside"

# The libraries' headers are the same on every system, so Debian's serve.
mkdir -p "$systems/include"
ln -sf /usr/include/png*.h /usr/include/zlib.h /usr/include/zconf.h /usr/include/yaml.h /usr/include/cjson \
    /usr/include/gdal/*.h "$systems/include"
for target in aarch64-macos x86_64-freebsd x86_64-linux-musl; do
    echo "== $target"
    ZIG_GLOBAL_CACHE_DIR=$systems/zig-cache build VARIANT=$target WERROR=1 PKG_CONFIG=false OPTIONAL="gdal yaml" \
        CC="$systems/zig/bin/zig cc -target $target" CPPFLAGS="-isystem $systems/include" CFLAGS=-O0 \
        MACHINE=$target program-objects
done

echo "== aarch64"
scripts/cross.sh

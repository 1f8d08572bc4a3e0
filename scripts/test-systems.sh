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
# usage: test_with NAME VARIANT PYTEST_OPTION...
test_with() {
    prefix=$systems/$1 program=$PWD/build${2:+/$2}/blurpath
    shift 2
    CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH PROJ_DATA=$prefix/share/proj BLURPATH=$program \
        "$PYTHON" -m pytest tests/cli --tb=short "$@"
}

environment gdal-3.8 libgdal=3.8
environment gdal-newest libgdal-core
environment gdal-plugins 'libgdal-jp2openjpeg>=3.12'
environment zig zig=0.15

build build/blurpath build/blurpath-minimal build/tool-pixels
for name in gdal-3.8 gdal-newest; do
    echo "== $name"
    micromamba run --prefix "$systems/$name" env PROJ_NETWORK=OFF build/blurpath -vV | grep "$systems/$name"
    test_with $name "" -n auto -m gdal
done
echo "== a driver that is a plugin"
test_with gdal-plugins "" -k test_other_grids

echo "== built against the newest GDAL"
build VARIANT=conda WERROR=1 CONDA="$systems/gdal-newest" build/conda/blurpath build/conda/tool-pixels
test_with gdal-newest conda -k "test_systems or test_gdal"

# The libraries' headers are the same on every system, so Debian's serve.
mkdir -p "$systems/include"
ln -sf /usr/include/png*.h /usr/include/zlib.h /usr/include/zconf.h /usr/include/yaml.h /usr/include/cjson \
    /usr/include/gdal/*.h "$systems/include"
for target in aarch64-macos x86_64-freebsd x86_64-linux-musl; do
    echo "== $target"
    # Unlike clang itself, zig turns 512-bit vectors off unless it is told otherwise.
    case $target in x86_64*) flags="-O0 -mevex512" ;; *) flags=-O0 ;; esac
    ZIG_GLOBAL_CACHE_DIR=$systems/zig-cache build VARIANT=$target WERROR=1 PKG_CONFIG=false OPTIONAL="gdal yaml" \
        CC="$systems/zig/bin/zig cc -target $target" CPPFLAGS="-isystem $systems/include" CFLAGS="$flags" \
        MACHINE=$target program-objects
done

echo "== aarch64"
scripts/cross.sh

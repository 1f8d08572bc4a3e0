#!/bin/sh
# Behind `make windows`. Debian has only zlib ready made for MinGW, so the other libraries are built
# from its source packages, once, in build/windows/libraries/.
set -eu
out=$PWD/build/windows
sources=$out/sources libraries=$out/libraries

# APT, with the system's Debian or Ubuntu archives as archives of source, and lists of our own.
apt_source() {
    program=$1
    shift
    "$program" -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$sources/archives" \
        -o Dir::State::Lists="$sources/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= \
        -o APT::Sandbox::User=root "$@"
}

list_archives() {
    mkdir -p "$sources/archives" "$sources/lists/partial"
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources /etc/apt/sources.list.d/ubuntu.sources; do
        [ ! -f "$file" ] || sed -E 's/^(Types: )?deb( deb-src)?( |$)/\1deb-src\3/' "$file" >"$sources/archives/${file##*/}"
    done
    apt_source apt-get update
}

# A mirror may list a version before it has the files, so this goes from the newest down.
fetch() {
    for version in $(apt_source apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort -rV); do
        (cd "$sources" && apt_source apt-get source --only-source "$1=$version") && return
    done
    return 1
}

# usage: compile PACKAGE FOLDER CMAKE_OPTION...
compile() {
    package=$1 folder=$2
    shift 2
    fetch "$package" || return
    tree=$(find "$sources" -maxdepth 1 -type d -name "$package-*" | sort -V | tail -n 1)
    cmake -S "$tree/$folder" -B "$tree/for-windows" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++ \
        -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
        -DCMAKE_INSTALL_PREFIX="$libraries" -DCMAKE_INSTALL_LIBDIR="$libraries/lib" \
        -DCMAKE_FIND_ROOT_PATH="$libraries;/usr/x86_64-w64-mingw32" \
        -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY "$@" &&
        cmake --build "$tree/for-windows" -j "$(nproc)" --target install &&
        cp "$tree/debian/copyright" "$out/licenses/$package"
}

# Its licence is copied last, and so shows that it is done.
library() {
    [ ! -f "$out/licenses/$1" ] || return 0
    [ -d "$sources/lists" ] || list_archives
    echo "Building $1 for Windows"
    MAKEFLAGS='' compile "$@" >"$out/$1.log" 2>&1 || { tail -n 30 "$out/$1.log" && exit 1; }
}

mkdir -p "$out/licenses"
library libpng1.6 . -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
library cjson . -DENABLE_CJSON_TEST=OFF -DENABLE_CUSTOM_COMPILER_FLAGS=OFF -DENABLE_HIDDEN_SYMBOLS=ON
library libyaml .
cp /usr/share/doc/libz-mingw-w64-dev/copyright "$out/licenses/zlib"

make --no-print-directory -s -j"$(nproc)" VARIANT=windows
echo "The program is build/windows/blurpath.exe. Pass it on with build/windows/licenses/."

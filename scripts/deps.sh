#!/bin/sh
# Installs the Debian packages that some groups of commands need, if any are missing.
#
# usage: deps.sh GROUP...          build, optional, gdal, or the name of a target of make
#        deps.sh --check GROUP...  installs nothing, and names what is missing
#        deps.sh --optional        names the optional libraries that are there
#        deps.sh --separate-iconv  says yes if iconv.h is that of GNU's own library
set -eu

# usage: has_header NAME [CONDITION]
has_header() {
    # shellcheck disable=SC2086 # CC may hold flags
    printf '#include <%s>\n#if !(%s)\n#error\n#endif\n' "$1" "${2:-1}" | ${CC:-cc} -E -x c - >/dev/null 2>&1
}

# Asks the compiler, not the package manager, so that it works on any system.
missing_for_build() {
    command -v make >/dev/null || command -v gmake >/dev/null || echo make
    has_header stdio.h || echo gcc libc6-dev
    has_header png.h || echo libpng-dev
    has_header cjson/cJSON.h || { echo libcjson-dev && return; }
    has_header cjson/cJSON.h 'CJSON_VERSION_MAJOR * 10000 + CJSON_VERSION_MINOR * 100 + CJSON_VERSION_PATCH >= 10713' ||
        { echo "blurpath needs cJSON 1.7.13 or later, and this one is older." >&2 && exit 1; }
}

packages_for() {
    python="python3 python3-numpy python3-scipy python3-pil"
    case $1 in
    optional) echo libyaml-dev pkg-config ;;
    gdal) echo libgdal-dev ;;
    test) echo "$python python3-pytest python3-pytest-xdist python3-png python3-jsonschema libcmocka-dev" ;;
    test-all) echo "clang pkg-config jq gdal-bin python3-gdal grass-core godot3-server librsvg2-bin parallel strace zsh git mandoc" \
        "chromium chromium-driver python3-selenium firefox-esr python3-junitparser" ;;
    lint) echo "$python libcmocka-dev mingw-w64-x86-64-dev clang clang-format clang-tidy shellcheck mandoc flake8 mypy" \
        "libtcod-dev libboost-graph-dev g++ eslint node-typescript" ;;
    bench) echo "$python python3-skimage libtcod-dev libboost-graph-dev g++ time gdal-bin python3-gdal grass-core" ;;
    fuzz) echo "$python python3-png clang libclang-rt-dev" ;;
    cross) echo "$python python3-pytest python3-png python3-jsonschema gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user" \
        "libpng-dev:arm64 libcjson-dev:arm64" ;;
    test-systems) echo "$(packages_for test) $(packages_for cross) jq gdal-bin python3-gdal grass-core" ;;
    windows) echo gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32 libz-mingw-w64-dev cmake dpkg-dev xz-utils ;;
    test-windows) echo "$(packages_for test) wine wine64 wine64-preloader" ;;
    pictures) echo "$python fonts-dejavu-core chromium chromium-driver python3-selenium jq gdal-bin" ;;
    *) echo "deps.sh: there is no group $1" >&2 && exit 2 ;;
    esac
}

missing_for() {
    if [ "$1" = build ]; then
        missing_for_build
        return
    fi
    packages=$(packages_for "$1")
    if ! command -v dpkg-query >/dev/null; then
        echo "deps.sh: assuming that this system has its versions of: $packages" >&2
        return
    fi
    for package in $packages; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || echo "$package"
    done
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

if [ "${1-}" = --optional ]; then
    ! has_header gdal_version.h 'GDAL_VERSION_NUM >= 3040000' || echo gdal
    ! has_header yaml.h || echo yaml
    exit
fi
if [ "${1-}" = --separate-iconv ]; then
    ! has_header iconv.h 'defined _LIBICONV_VERSION && !defined __FreeBSD__ && !defined _WIN32' || echo yes
    exit
fi
may_install=true
if [ "${1-}" = --check ]; then
    may_install=false
    shift
fi
missing=$(for group in "$@"; do missing_for "$group"; done)
missing=$(echo "$missing" | sort -u | xargs)
[ -n "$missing" ] || exit 0

if ! $may_install || ! command -v apt-get >/dev/null; then
    echo "blurpath needs these, by their Debian names: $missing" >&2
    echo "On Debian or Ubuntu, 'scripts/deps.sh $*' installs them." >&2
    echo "With Homebrew or on FreeBSD, README.md names the packages." >&2
    exit 1
fi
echo "Installing $missing"
case $missing in *:arm64*) as_root dpkg --add-architecture arm64 ;; esac
as_root apt-get update -qq
# shellcheck disable=SC2086 # a list of words
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null

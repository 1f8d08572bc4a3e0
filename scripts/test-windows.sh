#!/bin/sh
# Behind `make test-windows`: the command's quick tests under wine, but for those that are about POSIX.
set -eu
# Wine says nothing, unless it cannot lay out its memory and so cannot start.
export WINEPREFIX="$PWD/build/windows/wine" WINEDEBUG=-all,err+virtual LC_ALL=C.UTF-8

make --no-print-directory -s VARIANT=windows build/windows/tool-pixels.exe build/windows/tool-library.exe
mkdir -p "$WINEPREFIX"
wineserver --persistent >/dev/null 2>&1 || true # one may be running
trap 'wineserver --kill' EXIT
wineboot --init >/dev/null 2>&1 </dev/null
BLURPATH="wine $PWD/build/windows/blurpath.exe" "$PYTHON" -m pytest tests/cli -n auto \
    -m "not outside and not release and not posix" "$@"

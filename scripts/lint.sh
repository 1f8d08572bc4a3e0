#!/bin/sh
# Behind `make lint`.
set -eu

c_files=$(find include src tests scripts docs -name '*.[ch]' -o -name '*.cpp' | sort)
case $(uname -m) in
x86_64) not_here='^$' x86_flags='-mavx512f -mavx512bw -mavx512dq -mavx512vl' ;;
*) not_here=kernel_avx x86_flags= ;;
esac

echo "$c_files" | xargs clang-format --dry-run -Werror
scripts/check_includes.sh
shellcheck .ci/run scripts/*.sh scripts/completions/blurpath.bash
# Style notes would only say that the other pages are not installed.
mandoc -Tlint -Wwarning man/*
"$PYTHON" scripts/manual_to_markdown.py --check
"$PYTHON" -m flake8 scripts tests
"$PYTHON" -m mypy --strict --ignore-missing-imports --cache-dir build/mypy scripts/*.py scripts/bench/*.py
# A Node that is not Debian's does not look where Debian puts ESLint's modules.
NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint -f unix src/program/page
tsc --noEmit --allowJs --checkJs --strict --target es2020 --lib es2020,dom,dom.iterable src/program/page/*.js
# Every object is made afresh, so that no warning is missed. The tests then use these builds.
for variant in "" clang; do
    make --no-print-directory -s -j"$(nproc)" -B VARIANT=$variant WERROR=1 objects
done
# One file at a time, since clang-tidy 14 carries state from one to the next.
# shellcheck disable=SC2086 # lists of words
echo "$c_files" | grep '\.c$' | grep -v -e "$not_here" -e _windows |
    xargs -P "$(nproc)" -I {} clang-tidy --quiet {} -- $LANGUAGE_FLAGS $x86_flags -fno-caret-diagnostics
# Windows's C library gives handles as integers. clang-tidy finds MinGW's headers unaided only
# beside MinGW's compiler, which the linters do not need.
# shellcheck disable=SC2086 # a list of words
echo "$c_files" | grep _windows | xargs -I {} clang-tidy --quiet --checks=-performance-no-int-to-ptr {} -- \
    $LANGUAGE_FLAGS --target=x86_64-w64-mingw32 --sysroot=/usr/x86_64-w64-mingw32 -fno-caret-diagnostics
clang-tidy --quiet scripts/bench/boost.cpp -- -fno-caret-diagnostics
echo "The linters found nothing."

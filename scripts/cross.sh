#!/bin/sh
# Behind `make cross`: the portable build for aarch64 must give the golden bytes under qemu-user.
set -eu

make --no-print-directory -s -j"$(nproc)" VARIANT=aarch64 build/aarch64/blurpath
BLURPATH="qemu-aarch64 $PWD/build/aarch64/blurpath" "$PYTHON" -m pytest tests/cli -m golden

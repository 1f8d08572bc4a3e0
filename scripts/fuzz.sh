#!/bin/sh
# Behind `make fuzz`. Both fuzzers run at once. Their corpora and findings stay in build/fuzz/.
set -eu

make --no-print-directory -s -j"$(nproc)" VARIANT=fuzz build/fuzz/fuzz-jobs build/fuzz/fuzz-map
"$PYTHON" tests/fuzz/seeds.py build/fuzz
cd build/fuzz

fuzz() {
    "./fuzz-$1" -max_total_time="$FUZZ_SECONDS" -max_len=4096 -timeout=20 -dict="$1.dict" \
        -artifact_prefix="$1-" "corpus-$1" >"$1.log" 2>&1 || { tail -n 40 "$1.log" && return 1; }
    echo "$1: $(tail -n 1 "$1.log")"
}

status=0
fuzz jobs &
fuzz map || status=1
wait $! || status=1
exit $status

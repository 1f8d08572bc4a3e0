#!/bin/sh
# Behind `make fuzz`. All the fuzzers run at once. Their corpora and findings stay in build/fuzz/.
# FUZZERS may name some of them, as the list below does.
set -eu

# shellcheck disable=SC2046 # a list of words
make --no-print-directory -s -j"$(nproc)" VARIANT=fuzz \
    $(printf 'build/fuzz/fuzz-%s ' jobs map world_file csv)
"$PYTHON" tests/fuzz/seeds.py build/fuzz
cd build/fuzz

# usage: fuzz CORPUS PROGRAM
fuzz() {
    case $1 in csv_grid) name=/dev/map.csv ;; text_grid) name=/dev/map.txt ;; *) name=/dev/stdin ;; esac
    FUZZ_NAME=$name "./fuzz-$2" -max_total_time="$FUZZ_SECONDS" -max_len=4096 -timeout=60 -dict="$1.dict" \
        -malloc_limit_mb=4096 -artifact_prefix="$1-" "corpus-$1" >"$1.log" 2>&1 ||
        { tail -n 40 "$1.log" && return 1; }
    echo "$1: $(tail -n 1 "$1.log")"
}

status=0 running=
for pair in ${FUZZERS:-jobs png:map pnm:map csv_grid:map text_grid:map npy:map \
    world_file csv}; do
    fuzz "${pair%:*}" "${pair#*:}" &
    running="$running $!"
done
for process in $running; do
    wait "$process" || status=1
done
exit $status

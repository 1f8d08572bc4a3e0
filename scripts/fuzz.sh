#!/bin/sh
# Behind `make fuzz`. Their corpora and findings stay in build/fuzz/. FUZZERS may name some of the
# fuzzers, as the list below does. FUZZ_SEED fixes their seed, and starts their corpora afresh.
set -eu

# shellcheck disable=SC2046 # a list of words
make --no-print-directory -s -j"$(nproc)" VARIANT=fuzz \
    $(printf 'build/fuzz/fuzz-%s ' jobs map world_file csv)
[ -z "${FUZZ_SEED-}" ] || rm -rf build/fuzz/corpus-*
"$PYTHON" tests/fuzz/seeds.py build/fuzz
cd build/fuzz

# usage: fuzz CORPUS PROGRAM
fuzz() {
    case $1 in
    csv_grid) name=/dev/map.csv ;;
    text_grid) name=/dev/map.txt ;;
    yaml) name=map.yaml ;;
    *) name=/dev/stdin ;;
    esac
    FUZZ_NAME=$name "./fuzz-$2" -seed="${FUZZ_SEED:-0}" -max_total_time="$FUZZ_SECONDS" -max_len=4096 \
        -timeout=60 -dict="$1.dict" -malloc_limit_mb=4096 -artifact_prefix="$1-" "corpus-$1" >"$1.log" 2>&1 ||
        { tail -n 40 "$1.log" && return 1; }
    echo "$1: $(tail -n 1 "$1.log")"
}

status=0 running='' count=0
wait_for_all() {
    for process in $running; do
        wait "$process" || status=1
    done
    running=''
}

# Each has a processor to itself.
for pair in ${FUZZERS:-jobs png:map pnm:map csv_grid:map text_grid:map npy:map yaml:map world_file csv}; do
    fuzz "${pair%:*}" "${pair#*:}" &
    running="$running $!" count=$((count + 1))
    [ $((count % $(nproc))) != 0 ] || wait_for_all
done
wait_for_all
exit $status

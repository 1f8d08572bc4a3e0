#!/bin/sh
# Holds the rules of docs/architecture.md on what may include what.
set -eu
status=0

# usage: forbid WHY PATTERN FILE...
forbid() {
    why=$1 pattern=$2
    shift 2
    if grep -nE "$pattern" "$@"; then
        echo "^ $why" >&2
        status=1
    fi
}

# usage: allow FOLDER OTHERS...
allow() {
    folders=$(echo "$*" | tr ' ' '|')
    if grep -n '^#include "' src/*/"$1"/* | grep -vE "\"(blurpath\.h|($folders)/)"; then
        echo "^ $1/ may include only from: $*" >&2
        status=1
    fi
}

allow base
allow map base
allow grid map base
allow search grid map base
allow query search grid map base
allow solver query search grid map base
allow render grid map base
allow format base
allow cli format base

set -- src/library/*/*
forbid "only src/program/format knows libpng and cJSON" '<(png|zlib|cjson/cJSON)\.h>|"format/(fields|values)\.h"' "$@" src/program/cli/*
forbid "only src/program/cli prints or exits" '\b(stdout|stderr)\b|\b(f?printf|f?puts|exit|abort)\(' "$@" src/program/format/*
forbid "only src/library/base/parallel.c knows pthreads" 'pthread' --exclude=parallel.c src/*/*/*
exit $status

#!/bin/sh
# Holds the rules of docs/architecture.md on what may include what.
set -eu
status=0 folders_checked=0

# usage: only WHAT PATTERN PLACES
only() {
    if grep -nE "$2" src/*/*/* | grep -vE "^[^:]*($3)"; then
        echo "^ only $3 $1" >&2
        status=1
    fi
}

# usage: in_order SHARED FOLDER...   Each may include from those before it, and from SHARED.
in_order() {
    before=$1
    shift
    for folder; do
        folders_checked=$((folders_checked + 1)) before="$before|$folder"
        if grep -n '^#include "' src/*/"$folder"/* | grep -vE "\"(blurpath\.h|($before)/)"; then
            echo "^ $folder/ may include only from: $before" >&2
            status=1
        fi
    done
}

in_order base base coordinates image map grid steps tiles search walks lines query solver
in_order 'base|image|coordinates' system json csv geo gdal readers writers survey keys places settings \
    jobs jobfile results page pictures compare cli
[ "$(find src -mindepth 2 -type d | wc -l)" = "$folders_checked" ] ||
    { echo "each folder of src/ needs its place in $0" >&2 && status=1; }

only "knows libpng" '<(png|zlib)\.h>' '/readers/png|/writers/png_'
only "knows GDAL" 'gdal_library\.h|<(gdal|cpl|ogr)' '/gdal_'
only "knows libyaml" '<yaml\.h>' '/readers/yaml_'
only "knows cJSON" 'cJSON[_.]' '/json/value\.|/(keys|places|settings|jobs|jobfile)/'
only "asks the operating system" '<(pthread|sched|signal|fcntl|poll|dlfcn|time|windows|sys/[a-z]+)\.h>' \
    '/base/system|/system/(files_|encodings_|process_|shared_library|temporaries)'
only "may print through stdio, or exit" '(^|[^/])\b(stdout|stderr)\b|\b(f?printf|f?puts|exit|abort)\(' 'code outside src/'
exit $status

#!/bin/sh
# Behind `make install` and `make uninstall`, which give the folders in the environment.
#
# usage: install.sh install|uninstall BUILD_FOLDER VERSION SHARED_LIBRARY
set -eu
action=$1 out=$2 version=$3 shared=$4
link=$(echo "$shared" | sed 's/\.[0-9][0-9]*//')
umask 022 # for the folders that it makes

# usage: place MODE SOURCE TARGET
place() {
    target=${DESTDIR-}$3
    if [ "$action" = install ]; then
        install -d "${target%/*}"
        install -m "$1" "$2" "$target"
    else
        rm -f "$target"
    fi
}

# pkg-config splits its flags as a shell does.
escaped() {
    printf '%s\n' "$1" | sed 's/[][ "'"'"'\\#]/\\&/g'
}

if [ "$action" = install ]; then
    {
        printf 'libdir=%s\nincludedir=%s\n\n' "$(escaped "$LIBDIR")" "$(escaped "$INCLUDEDIR")"
        sed "s/@VERSION@/$version/" scripts/blurpath.pc.in
    } >"$out/blurpath.pc"
fi
place 755 "$out/blurpath" "$BINDIR/blurpath"
place 644 include/blurpath.h "$INCLUDEDIR/blurpath.h"
place 644 "$out/libblurpath.a" "$LIBDIR/libblurpath.a"
place 644 "$out/$shared" "$LIBDIR/$shared"
place 644 "$out/blurpath.pc" "$LIBDIR/pkgconfig/blurpath.pc"
place 644 man/blurpath.1 "$MANDIR/man1/blurpath.1"
for page in man/*.5; do
    place 644 "$page" "$MANDIR/man5/${page##*/}"
done
place 644 scripts/completions/blurpath.bash "$DATADIR/bash-completion/completions/blurpath"
place 644 scripts/completions/_blurpath "$DATADIR/zsh/site-functions/_blurpath"
place 644 docs/blurpath.schema.json "$DATADIR/blurpath/blurpath.schema.json"
if [ "$action" = install ]; then
    ln -sf "$shared" "${DESTDIR-}$LIBDIR/$link"
else
    rm -f "${DESTDIR-}$LIBDIR/$link"
    rmdir "${DESTDIR-}$DATADIR/blurpath" 2>/dev/null || true
fi

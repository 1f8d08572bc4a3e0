"""Installing from a tarball or a clone, away from the checkout."""
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support import ROOT

pytestmark = pytest.mark.outside


def shell(script):
    return subprocess.check_output(
        ["bash", "-ec", script], text=True, env={"PATH": os.environ["PATH"], "ROOT": str(ROOT)}
    )


def files_under(folder):
    return sorted(
        str(path.relative_to(folder)) for path in Path(folder).rglob("*") if not path.is_dir()
    )


@pytest.mark.parametrize(
    "fetch",
    [
        'make -s -C "$ROOT" dist; mkdir source;'
        ' tar -xzf "$ROOT"/build/blurpath-*.tar.gz -C source --strip-components 1',
        pytest.param(
            'git clone -q "file://$ROOT" source',
            marks=pytest.mark.skipif(
                not (ROOT / ".git").exists(), reason="this is no git checkout"
            ),
        ),
    ],
    ids=["tarball", "clone"],
)
def test_install_run_and_uninstall(fetch):
    places = 'DESTDIR="$PWD/a stage" PREFIX="/opt/b p&:"'
    shell(
        f"{fetch}; make -s -j2 -C source install CFLAGS=-O1 {places}; ln -s 'a stage/opt/b p&:' bp"
    )
    assert files_under("a stage/opt/b p&:") == [
        "bin/blurpath",
        "include/blurpath.h",
        "lib/libblurpath.a",
        "lib/libblurpath.so",
        "lib/libblurpath.so.1",
        "lib/pkgconfig/blurpath.pc",
        "share/bash-completion/completions/blurpath",
        "share/blurpath/blurpath.schema.json",
        "share/man/man1/blurpath.1",
        "share/man/man5/blurpath.5",
        "share/zsh/site-functions/_blurpath",
    ]
    assert (
        shell("cp source/testdata/village/* .; bp/bin/blurpath -H heat.png map.png jobs.json")
        == Path("golden.json").read_text()
    )
    declared = set(
        re.findall(r"^BP_API .*?(bp_\w+)\(", Path("bp/include/blurpath.h").read_text(), re.M)
    )
    for library in ("-D bp/lib/libblurpath.so", "-g bp/lib/libblurpath.a"):
        assert (
            set(re.findall(r"^\w+ \w (\w+)", shell(f"nm --defined-only {library}"), re.M))
            == declared
        )
    assert "cost 40" in shell(
        "cc source/docs/embed.c -Ibp/include bp/lib/libblurpath.a -lm -pthread -o embed; ./embed"
    )
    flags = shell("PKG_CONFIG_PATH=bp/lib/pkgconfig pkg-config --cflags blurpath")
    assert shlex.split(flags) == ["-I/opt/b p&:/include"] and len(files_under("a stage")) == 11
    bystander = Path("a stage/opt/b")
    bystander.write_text("mine")
    shell(f"make -s -C source uninstall {places}")
    bystander.unlink()
    assert files_under("a stage") == []


def test_plain_make_names_what_is_missing():
    os.makedirs("headers/cjson")
    Path("headers/cjson/cJSON.h").write_text("#error")
    said = shell('! make -s -C "$ROOT" OUT="$PWD/out" CPPFLAGS="-I$PWD/headers" 2>&1')
    assert "needs these, by their Debian names: libcjson-dev\n" in said and "Installing" not in said

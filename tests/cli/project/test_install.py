"""Installing from a tarball or a clone, away from the checkout."""
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support import ROOT

pytestmark = pytest.mark.outside
VERSION = re.search(r'BP_VERSION "(.*)"', (ROOT / "include/blurpath.h").read_text())[1]


def shell(script):
    return subprocess.check_output(
        ["bash", "-ec", script], text=True, env={"PATH": os.environ["PATH"], "ROOT": str(ROOT)}
    )


def files_under(folder):
    return sorted(
        str(path.relative_to(folder)) for path in Path(folder).rglob("*") if not path.is_dir()
    )


@pytest.mark.parametrize(
    "fetch, prefix, flags",
    [
        (
            'make -s -C "$ROOT" dist; mkdir source;'
            f' tar -xzf "$ROOT"/build/blurpath-{VERSION}.tar.gz -C source --strip-components 1',
            "prefix",
            "-O1 -flto",
        ),
        pytest.param(
            'git clone -q "file://$ROOT" source',
            "PREFIX",
            "-O1",
            marks=pytest.mark.skipif(
                not (ROOT / ".git").exists(), reason="this is no git checkout"
            ),
        ),
    ],
    ids=["tarball", "clone"],
)
def test_install_run_and_uninstall(fetch, prefix, flags):
    places = f'DESTDIR="$PWD/a stage" {prefix}="/opt/b p&:"'
    shell(f"{fetch}; umask 077; make -s -j2 -C source install CFLAGS='{flags}' {places}")
    shell("ln -s 'a stage/opt/b p&:' bp")
    assert shell("find 'a stage' ! -perm -o=r") == ""
    assert "[libblurpath.so.3]" in shell("readelf -d bp/lib/libblurpath.so")
    assert files_under("a stage/opt/b p&:") == [
        "bin/blurpath",
        "include/blurpath.h",
        "lib/libblurpath.a",
        "lib/libblurpath.so",
        "lib/libblurpath.so.3",
        "lib/pkgconfig/blurpath.pc",
        "share/bash-completion/completions/blurpath",
        "share/blurpath/blurpath.schema.json",
        "share/man/man1/blurpath.1",
        "share/man/man5/blurpath-maps.5",
        "share/man/man5/blurpath-rules.5",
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
    assert shlex.split(flags) == ["-I/opt/b p&:/include"] and len(files_under("a stage")) == 13
    bystander = Path("a stage/opt/b")
    bystander.write_text("mine")
    shell(f"make -s -C source uninstall {places}")
    bystander.unlink()
    assert files_under("a stage") == []
    shell("make -s -C source distclean; test ! -e source/build")


def test_plain_make_names_what_is_missing():
    os.makedirs("headers/cjson")
    Path("headers/cjson/cJSON.h").write_text("#error")
    said = shell('! make -s -C "$ROOT" OUT="$PWD/out" CPPFLAGS="-I$PWD/headers" 2>&1')
    assert "needs these, by their Debian names: libcjson-dev\n" in said and "Installing" not in said


def test_an_old_cjson_is_named():
    os.makedirs("headers/cjson")
    parts = {"MAJOR": 1, "MINOR": 7, "PATCH": 12}
    Path("headers/cjson/cJSON.h").write_text(
        "".join(f"#define CJSON_VERSION_{part} {number}\n" for part, number in parts.items())
    )
    said = shell('! make -s -C "$ROOT" OUT="$PWD/out" CPPFLAGS="-I$PWD/headers" 2>&1')
    assert "needs cJSON 1.7.13 or later" in said

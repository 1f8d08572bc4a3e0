"""Running the program that BLURPATH names, and drawing maps for it."""
import contextlib
import json
import os
import re
import shlex
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = shlex.split(os.environ.get("BLURPATH", str(ROOT / "build/blurpath")))
BUILD = Path(PROGRAM[-1]).parent
JOB = {"start": [0, 0], "goal": [2, 0]}


def run(*arguments, code=0, stdin=None, env={}, program=PROGRAM, **options):
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    source = (
        {"input": stdin} if isinstance(stdin, bytes) else {"stdin": stdin or subprocess.DEVNULL}
    )
    done = subprocess.run(
        [*program, *map(str, arguments)],
        capture_output=True,
        env=os.environ | env,
        **source,
        **options,
    )
    done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    assert "Sanitizer" not in done.err and "runtime error" not in done.err, done.err
    if "needs GDAL" in done.err and len(PROGRAM) > 1:
        pytest.skip("this build for another system has no GDAL")
    assert code is None or done.returncode == code, done.err
    return done


def by_the_plain_engine(*arguments):
    """The expected output of a long run. It comes from the ordinary build where there is one, as a
    sanitizer would make it take many times as long as the run that is tested."""
    ordinary = BUILD.parent / "blurpath"
    program = [ordinary] if BUILD.name in ("asan", "tsan") and ordinary.exists() else PROGRAM
    return run("-eplain", *arguments, program=program).out


def refused(*arguments, **options):
    """The message of a run that must end with exit 2."""
    message = run(*arguments, code=2, **options).err
    after_inspection = "-i" in arguments and "\nblurpath: " in message
    assert message.startswith("blurpath: ") or after_inspection
    return message


def killed_by(number):
    """The return code after a signal."""
    return 128 + number if PROGRAM[-1].endswith(".exe") else -number


def posix_only(*values):
    return pytest.param(*values, marks=pytest.mark.posix)


def skip_without(cpu):
    said = run(
        "-v",
        "-r0,0:0,0",
        ROOT / "testdata/village/map.png",
        "-Dunknown_color=walkable",
        env={"BLURPATH_CPU": cpu},
    ).err
    if f"instruction set {cpu}" not in said:
        pytest.skip(f"this processor lacks {cpu}")


def wait_for_first_result():
    while not any(file.stat().st_size for file in Path().glob(".blurpath-*")):
        time.sleep(0.01)


def write(name, content):
    text = content if isinstance(content, (str, bytes)) else json.dumps(content, ensure_ascii=False)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name


def solve(settings, jobs, *options, code=0):
    write("jobs.json", settings | {"jobs": jobs})
    return json.loads(run(*options, "map.png", "jobs.json", code=code).out)["results"]


def save(pixels, name="map.png", dtype=np.uint8):
    Image.fromarray(np.array(pixels, dtype)).save(name)
    return name


def draw(rows="...", name="map.png"):
    """Black for `#` and white for the rest, with `/` between rows."""
    return save([[0 if mark == "#" else 255 for mark in row] for row in rows.split("/")], name)


def penalties(settings, *options):
    solve(settings, [], "-P", "penalties.png", *options)
    return np.asarray(Image.open("penalties.png")).astype(int)


def starter_of(text):
    return json.loads(re.sub(r"(?m)^ *//.*", "", text))


def answers(*arguments, **options):
    return json.loads(run(*arguments, **options).out)["results"]


def tool(name):
    """The command for a program of tests/tools, built and started as blurpath is."""
    return [*PROGRAM[:-1], BUILD / f"tool-{name}{Path(PROGRAM[-1]).suffix}"]


def read_back(name, *arguments):
    """The words that the map reader's tool prints for each pixel."""
    with open(name, "rb") as file:
        printed = run(*arguments, stdin=file, program=tool("pixels")).out
    return [line.split() for line in printed.splitlines()]


def numbers_in(name):
    return np.array(read_back(name, "numbers"), float)


def npy(numbers, name="map.npy"):
    """A raster of any numbers that needs no GDAL."""
    np.save(name, numbers)
    return name


def ascii_grid(numbers, name="map.asc", place="xllcorner 0\nyllcorner 0\ncellsize 1"):
    rows = "\n".join(" ".join(map(repr, row)) for row in np.array(numbers).tolist())
    size = f"ncols {len(numbers[0])}\nnrows {len(numbers)}"
    return write(name, f"{size}\n{place}\nNODATA_value -9999\n{rows}\n")


class Terminal:
    """A pseudo-terminal. A program writes to `end`."""

    def __init__(self):
        self.screen, self.end = os.openpty()

    def shown(self):
        """All that was written, once the program has ended. It arrives in pieces."""
        os.close(self.end)
        text = b""
        with open(self.screen, "rb", 0) as screen, contextlib.suppress(OSError):
            while piece := screen.read(4096):
                text += piece
        return text.decode()

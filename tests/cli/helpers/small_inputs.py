"""Small, ordinary inputs, each with the answer that it must get under default settings.

A case is a name, a command line and part of its first result, and must pass under -W. Numbers match
within 0.1%, and a pair is a range. `refused` is a word of the message with which the run or the job
must be refused, and `then` looks at the files afterwards. With `lax`, a warning is allowed.
A generator writes each case's files just before it yields the case.
"""

import json
import shlex

import numpy as np
from PIL import Image

from support import run, write

FRICTION = "-D values=friction"
SHUT, FLAT, RAMP = {"status": "no_path"}, np.zeros((5, 10)), np.zeros((5, 10)) + np.arange(10)
FLOOR, WALL = {"name": "floor", "char": "."}, {"name": "wall", "char": "#", "walkable": False}


def define(**settings):
    return " ".join(
        "-D " + shlex.quote(f"{key}={json.dumps(value)}") for key, value in settings.items()
    )


def drawn(name, rows):
    write(name, rows.replace("/", "\n") + "\n")
    return name


def walled(wall, ground=1):
    """10 x 5, with a wall down column 5."""
    return np.where(RAMP == 5, wall, ground)


def ros(name, greys, origin=(0, 0), free=0.196, mode="trinary"):
    Image.fromarray(np.array(greys, np.uint8)).save(f"{name}.pgm")
    write(
        f"{name}.yaml",
        f"image: {name}.pgm\nresolution: 1\norigin: [{origin[0]}, {origin[1]}, 0]\n"
        f"mode: {mode}\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: {free}\n",
    )


def points(name, features, **more):
    write(
        name,
        {
            "type": "FeatureCollection",
            **more,
            "features": [
                {"type": "Feature", "geometry": {"type": "Point", "coordinates": point}, **keys}
                for point, keys in features
            ],
        },
    )


def matches(got, want):
    if isinstance(want, (int, float)):
        want = (want * 0.999, want * 1.001)
    return want[0] <= (got or 0) <= want[1] if isinstance(want, tuple) else got == want


def check_case(arguments, want):
    words, want = shlex.split(arguments), dict(want)
    if "STARTER" in words:
        write("STARTER", run("-i", words[-1]).out)
    options = ["-fjsonl"] * ("-o" not in words) + ["-W"] * (not want.pop("lax", False))
    done = run(*options, "-Dpath=none", *words, code=None)
    got = json.loads(done.out.splitlines()[0]) if done.out.startswith("{") else {}
    assert want.pop("then", lambda: True)(), done.err
    if "refused" in want:
        assert done.returncode == 2 or got.get("status") == "invalid"
        assert want["refused"] in done.err + got.get("error", "")
        return
    assert done.returncode == want.pop("exit", 0), done.err
    assert all(matches(got.get(key), value) for key, value in want.items()), (got, want)


def check_cases(cases):
    for name, arguments, want in cases:
        print(name, arguments)  # shown after a failure
        check_case(arguments, want)

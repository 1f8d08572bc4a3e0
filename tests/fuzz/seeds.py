"""Writes the fuzzers' first inputs and dictionaries into a folder."""
import itertools
import json
import random
import re
import sys
from pathlib import Path

import png

ROOT = Path(__file__).resolve().parents[2]
JOBS = [
    {
        "id": "a",
        "meta": [1],
        "start": [0, 0],
        "via": [[5, 5]],
        "goal": [17, 3],
        "partial": True,
        "snap": 2,
        "path": "smooth",
        "ties": "fewest_turns",
        "report": True,
        "expect": {"cost": [0, 9], "avoids": ["white"]},
    },
    {"start": {"x": 1, "y": 1}, "goals": [[9, 9], [3, 0]], "max_cost": 500},
    {"kind": "matrix", "from": [[0, 0], [5, 5]]},
    {"kind": "field", "goals": [[1, 1]]},
]
WORLD = {"world": {"size": [9, 9], "center": [4, 4], "node_radius": 0.3, "axes": "xz"}}


def job_files():
    for example in ROOT.glob("testdata/*/jobs.json"):
        yield example.read_bytes()
    yield "\n".join(map(json.dumps, [WORLD, *JOBS])).encode()
    yield ("/* c */" + json.dumps(JOBS, indent=1)).encode("utf-16")
    yield b'{"id":a/*}\n{"start":[0,0],"goal":[5,2],"status":"ok","cost":58,"path":[[0,0],[5,2]]}'
    yield b'{"kind":"field","goals":[[1,1]],"status":"ok","costs":[[1,null]],"moves":["0."]}'
    yield from (b"layers.white.centering=9", b'profiles.a.layers={"black":{"walkable":true}}')


def write_maps(folder):
    rng = random.Random(1)
    for channels, depth, interlace in itertools.product((1, 2, 3, 4), (8, 16), (False, True)):
        key = (0,) * channels if channels % 2 and interlace else None
        with open(folder / f"{channels}-{depth}-{interlace}", "wb") as file:
            png.Writer(
                9,
                7,
                greyscale=channels < 3,
                alpha=channels % 2 == 0,
                bitdepth=depth,
                interlace=interlace,
                transparent=key,
                compression=0,
            ).write_array(
                file, [rng.choice([0, 150, 2**depth - 1]) for _ in range(63 * channels)]
            )
    with open(folder / "palette", "wb") as file:
        png.Writer(4, 2, palette=[(0, 0, 0, 0), (255, 255, 255)], bitdepth=2).write_array(
            file, [0, 1] * 4
        )


def main(folder):
    for name in ("jobs", "map"):
        (folder / f"corpus-{name}").mkdir(exist_ok=True)
    for i, content in enumerate(job_files()):
        (folder / f"corpus-jobs/seed-{i}").write_bytes(content)
    write_maps(folder / "corpus-map")
    words = set(re.findall(r'"([a-z_]+)"', (ROOT / "docs/blurpath.schema.json").read_text()))
    (folder / "jobs.dict").write_text(
        "".join(f'"\\"{word}\\""\n' for word in sorted(words))
        + '"1e308"\n"1e-300"\n"null"\n"\\\\ud800"\n"//"\n'
    )
    (folder / "map.dict").write_text('"tRNS"\n"PLTE"\n"IDAT"\n"acTL"\n"iCCP"\n"IEND"\n')


main(Path(sys.argv[1]))

"""The examples in testdata/ give their golden bytes, and those are right."""
import hashlib
import json
import random

import numpy as np
import pytest
from PIL import Image

import reference
from support import ROOT, penalties, run, save, skip_without, solve

EXAMPLES = sorted(path.parent for path in ROOT.glob("testdata/*/jobs.json"))
each_example = pytest.mark.parametrize("folder", EXAMPLES, ids=lambda path: path.name)


@pytest.mark.golden
@each_example
@pytest.mark.parametrize(
    "engine, cpu", [("plain", ""), ("tiles", "portable"), ("tiles", "avx2"), ("auto", "avx512")]
)
def test_golden_bytes(folder, engine, cpu):
    skip_without(cpu)
    done = run(
        "-e",
        engine,
        "-c",
        "golden.json",
        "-c",
        "heatmap.png",
        "-o",
        "/dev/stdout",
        "map.png",
        "jobs.json",
        cwd=folder,
        env={"BLURPATH_CPU": cpu},
    )
    assert done.stdout == (folder / "golden.json").read_bytes()


@pytest.mark.outside
@each_example
def test_golden_files_match_the_reference(folder):
    settings, golden = (
        json.loads((folder / name).read_text()) for name in ("jobs.json", "golden.json")
    )
    pixels = np.asarray(Image.open(folder / "map.png").convert("RGB"))
    lands = {
        name: reference.Terrain(pixels, settings, name)
        for name in (None, *settings.get("profiles", ()))
    }
    defaults = {key: settings[key] for key in ("path", "snap", "report") if key in settings}
    for job, result in zip(settings["jobs"], golden["results"], strict=True):
        reference.check(lands[job.get("profile")], defaults | job, result)
    penalty, heatmap = lands[None].penalty, Image.open(folder / "heatmap.png").convert("RGB")
    low, high = min(penalty.values()), max(penalty.values())
    for cell in np.ndindex(heatmap.size):
        grey = 255 - reference.rounded(
            reference.Fraction(255 * (penalty.get(cell, 0) - low), high - low), 0
        )
        assert heatmap.getpixel(cell) == ((grey,) * 3 if cell in penalty else (255, 0, 0))


@pytest.mark.golden
@pytest.mark.parametrize(
    "feature, digest",
    [
        ("nearest", "b99675e9e39a8b83"),
        ("centering", "62c78939611ff874"),
        ("margins", "7ef57bcfe6eca0eb"),
        ("smooth", "91a4228d6b339805"),
        ("curve", "23de9e7871a903d0"),
        ("truck", "c883e628139dc12b"),
    ],
)
@pytest.mark.parametrize("cpu", ["portable", "avx2", "avx512"])
def test_a_method_keeps_its_bytes(feature, digest, cpu, monkeypatch):
    """Other tests show that these are sound. This one shows that they have not moved."""
    skip_without(cpu)
    monkeypatch.setenv("BLURPATH_CPU", cpu)
    village = np.asarray(Image.open(ROOT / "testdata/village/map.png").convert("RGB"), int)
    soft = (village[1:, 1:] + village[1:, :-1] + village[:-1, 1:] + 2 * village[:-1, :-1]) // 5
    save(soft if feature == "nearest" else village)
    settings = json.loads((ROOT / "testdata/village/jobs.json").read_text())
    settings["layers"][0]["centering"] = 25 * (feature == "centering")
    world = {"resolution": 0.3, "origin": [-7.1, 1e6]}
    settings |= {
        "nearest": {"unknown_color": "nearest"},
        "margins": {"blur_mode": "margins", "blur_radius": 20},
        "smooth": {"world": world, "path": "smooth"},
        "curve": {"world": world, "path": "curve", "agent_radius": 0.2},
        "truck": {"world": world, "path": "curve", "turn_radius": 1.5, "directions": 32},
    }.get(feature, {})
    rng = random.Random(1)
    points = [[rng.randrange(6400) / 100, 1e6 + rng.randrange(4700) / 100] for _ in range(120)]
    jobs = [
        {
            "start": a,
            "goal": b,
            "snap": 3,
        }
        for a, b in zip(points, points[60:])
    ]
    settings["report"] = ["layers", "clearance", "breakdown", "along", "headings"]
    found = solve(settings, jobs) if "world" in settings else penalties(settings).tolist()
    assert hashlib.sha256(json.dumps(found).encode()).hexdigest()[:16] == digest

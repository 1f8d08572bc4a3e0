"""The benchmark. docs/performance.md describes its method."""
import argparse
import re
import subprocess
from pathlib import Path

import cliffs
import details
import edits
import large
import levels
import natural
import options
import rasters
import real_units
import routes
import solvers
import studies
from measures import print_heading, print_row, typical
from solvers import WORK
from workloads import land_cover, moving_ai

PARTS = (
    "baseline",
    "peers",
    "natural",
    "details",
    "options",
    "cliffs",
    "rasters",
    "friction",
    "edits",
    "levels",
    "studies",
    "large",
)
ON_REQUEST = ("earth",)  # it takes 12 GiB


def build_commit(commit: str) -> Path:
    folder = WORK / "other"
    folder.mkdir(exist_ok=True)
    tree = subprocess.check_output(["git", "archive", commit], cwd=solvers.BUILD.parent)
    subprocess.run(["tar", "-xmC", folder], input=tree, check=True)
    subprocess.run(["make", "-sj2", "-C", folder, "build/blurpath"], check=True)
    return folder / "build/blurpath"


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; by default all")
    known = PARTS + ON_REQUEST
    parser.add_argument("--maps", help="a folder of Moving AI maps to run as well")
    parser.add_argument("--cover", help="a raster of land cover to run as well")
    parser.add_argument("--against", help="a commit to build and compare with")
    given = parser.parse_args()
    if set(given.parts) - set(known):
        parser.error(f"the parts are {', '.join(known)}")
    given.files = sorted(Path(given.maps).glob("*.map")) if given.maps else []
    if given.maps and not given.files:
        parser.error(f"there is no .map file in {given.maps}")
    return given


def main() -> None:
    given = read_options()
    parts = given.parts or PARTS
    WORK.mkdir(exist_ok=True)
    solvers.compile_solvers()
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print("Processor:", model[1] if model else "unknown")
    real = [moving_ai(WORK, file, blurred) for file in given.files for blurred in (True, False)]
    if "baseline" in parts:
        routes.print_baseline(real + routes.generated_maps())
    other = build_commit(given.against) if given.against else None
    if other and "baseline" in parts:
        routes.print_gains(other, real + routes.generated_maps())
    if "peers" in parts:
        routes.print_peers(typical(1024))
    blurred = real[::2] + ([land_cover(WORK, Path(given.cover))] if given.cover else [])
    tables = {
        "natural": (lambda: natural.rows(other, blurred),),
        "details": (details.speed_rows, details.size_rows, details.feature_rows),
        "options": (options.rows,),
        "cliffs": (cliffs.rows,),
        "rasters": (rasters.rows,),
        "friction": (real_units.rows,),
        "edits": (edits.rows,),
        "levels": (levels.rows,),
        "studies": (studies.rows,),
        "large": (lambda: large.rows(other),),
        "earth": (large.earth_rows,),
    }
    for name in filter(tables.__contains__, parts):
        print_heading("measure", "result")
        for rows in tables[name]:
            for row in rows():
                print_row(*row)
    solvers.RESULTS.unlink(missing_ok=True)


if __name__ == "__main__":
    main()

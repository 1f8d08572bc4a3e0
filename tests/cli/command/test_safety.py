"""Outputs are replaced whole or not at all, and limits are refused in little memory."""
import json
import os
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pytest

from support import BUILD, JOB, PROGRAM, ROOT, ascii_grid, draw, refused, run, save
from support import killed_by, posix_only, wait_for_first_result, write
from png_bytes import make_png

OUTPUTS = ["-o", "out.json", "-H", "heat.png", "-P", "penalties.png", "-O", "paths.svg"]


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def with_old_outputs():
    for name in OUTPUTS[1::2] + ["paths.png"]:
        write(name, "old")
    return folder()


def limit(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


def write_busy_inputs():
    save(
        [[0 if x == 40 and y > 3 else 250 if x == y else 255 for x in range(90)] for y in range(31)]
    )
    layers = [
        {"name": "w", "color": ["fff"], "centering": 3, "barrier": True},
        {"gray": [0, 9], "walkable": False},
    ]
    write(
        "settings.json",
        {
            "layers": layers,
            "unknown_color": "nearest",
            "world": {"resolution": 1, "node_radius": 0.5},
            "profiles": {
                "p": {"agent_radius": 1, "blur_mode": "margins", "layers": {"w": {"penalty": 2}}}
            },
        },
    )
    far = {"start": [0, 0], "goal": [89, 0]}
    write(
        "jobs.json",
        [
            far
            | {
                "id": "\n",
                "meta": [1],
                "team": 1,
                "report": True,
                "profile": "p",
                "expect": {"cost": 1},
            },
            far | {"via": [[40, 0]], "snap": 2, "path": "curve", "partial": True, "max_cost": 900},
            {"start": [0, 0], "goals": [[5, 5], [6, 6]], "path": "turns", "within": 2},
            far | {"edits": [{"add": [9, 0], "circle": [9, 1], "radius": 3}], "report": "headings"},
            {"start": [39, 9], "goal": [50, 9], "profile": "p", "snap": 2, "ties": "fewest_turns"},
            {"start": 1},
            {"kind": "matrix", "from": [[i, 0] for i in range(8)]},
            {"kind": "field", "goals": [[1, 1]]},
        ],
    )
    run(
        "-s",
        "settings.json",
        "-o",
        "golden.json",
        "-H",
        "golden.png",
        "-D",
        "straight_cost=9",
        "map.png",
        "jobs.json",
        code=1,
    )
    return ["-s", "settings.json", "-D", "layers.w.penalty=1", "-D", "path=cells", "map.png"]


@pytest.mark.parametrize(
    "arguments",
    [
        [*OUTPUTS, "-c", "golden.json", "-c", "golden.png", "jobs.json", "-j1"],
        ["-o", "out.json", "-O", "paths.png", "-e", "plain", "-S", "1/2", "jobs.json", "-j2"],
        ["-o", "out.json", "-j1", *(f"-r{x % 30},0:{89 - x % 30},{x // 30}" for x in range(60))],
        ["-o", "out.json", "-i"],
    ],
    ids=["everything", "plain", "landmarks", "inspect"],
)
@pytest.mark.posix
def test_each_allocation_fails_in_turn(arguments):
    arguments = [*write_busy_inputs(), *arguments]
    assert "-r0,0:89,0" not in arguments or " 0 landmarks" not in run("-v", *arguments).err
    fail_each_allocation(arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        "cover.tif -s cover.json fields.json -o out.json -f tiff -O paths.svg -P heat.tif",
        "cover.tif -s cover.json trips.csv -o out.json -f csv -Dplaces.p=p.geojson -S1/1",
        "cover.tif -i -o out.json",
        "map.png edits.json -o out.json -O paths.png -T heat.png",
        "map.png edits.json -o out.json -T heat.tif -Dcost_model=friction",
        "heights.tif -s steep.json -r500100,5200100:0,0 -rlakeside:upland -o out.json -H heat.png",
        "map.yaml -r free:dock -o out.json -Dplaces.s=stations.csv -Dworld.file=map.wld",
        "map.asc -Dlayers.white.penalty=1 -o out.json -f asc field.json -O paths.png",
        "map.ppm -i -o out.json",
    ],
)
@pytest.mark.posix
@pytest.mark.slow
def test_each_allocation_for_other_files_fails_in_turn(arguments):
    for example in ("valley", "warehouse"):
        shutil.copytree(ROOT / "testdata" / example, ".", dirs_exist_ok=True)
    goals = ["clinics", "road"]
    write("fields.json", [{"kind": "field", "goals": goals, "nearest": True, "max_cost": 99}])
    write("field.json", [{"kind": "field", "start": [0, 0], "expect": {"cost": 0}}])
    write("p.geojson", {"type": "Point", "coordinates": [501000, 5201000], "id": "a"})
    steep = {
        "values": "elevation",
        "slope": [[-1, 1], [0.02, 1]],
        "world": {"resolution": [30, 31]},
    }
    write("steep.json", steep | {"snap": 1e7, "report": True, "places": {"a": "clinics.csv"}})
    door = {
        "start": "free",
        "goal": [30, 20],
        "edits": [{"layer": "wall", "polygon": [[9, 9], [20, 9], [9, 20]]}],
    }
    layers = [{"name": "free", "gray": [0, 255]}, {"name": "wall", "walkable": False}]
    masked = {"edits": [{"layer": "wall", "mask": "map.yaml"}]}
    jobs = [door | {"report": True, "profile": "p"}] + [door | {"start": [25, 20]}] * 60
    write("edits.json", {"layers": layers, "profiles": {"p": masked}, "jobs": jobs})
    write("map.wld", "1 0 0 -1 -9 9")
    write("map.ppm", "P3 1 1 1 1 1 1")
    ascii_grid([[255, 255, 0]])
    fail_each_allocation(["-j1", *arguments.split()])


@pytest.mark.parametrize(
    "arguments",
    [
        "jobs.json -o out.json -O paths.svg -c golden.json",
        "jobs.json -o out.json -O page.html -c golden.json -c golden.png",
        "villages.csv -s jobs.json -o out.json -f csv -O paths.png",
        "shapes.geojson -s jobs.json -o out.json -f geojson",
        "fields.json -s jobs.json -o out.json -f tiff -Ddirections=16",
    ],
)
@pytest.mark.posix
@pytest.mark.slow
def test_each_allocation_for_levels_and_studies_fails_in_turn(arguments):
    write("level.txt", "........#.\n..#.....##\n..........\n")
    ring = [[0, 0], [1, 0], [1, 1], [0, 0]]
    patch = {"type": "Polygon", "coordinates": [ring]}
    features = [{"type": "Feature", "properties": {"id": "patch", "k": 1}, "geometry": patch}]
    write("shapes.geojson", {"type": "FeatureCollection", "features": features})
    write("villages.csv", "name,x,y,people\na,7,0,12\nb,9,0,3\n")
    stops = [[x, y] for x in range(3, 8) for y in range(3)] * 2
    edit = {"layer": "floor", "place": "shapes", "where": {"k": 1}}
    fields = [{"kind": "corridor", "starts": "patch", "goal": [7, 2], "slack": 0.1}]
    fields += [{"kind": "field", "starts": "shapes", "nearest": True, "report": ["moves"]}]
    jobs = [{"start": "patch", "via": stops[:count], "via_order": "best"} for count in (3, 17)]
    jobs += [{"start": [0, 0], "via": [[9, 0]], "via_order": "best"}]
    jobs += [{"starts": stops, "edits": [edit], "expect": {"passes": ["patch", "floor"]}}]
    jobs += [{"kind": "matrix", "from": ["patch", [7, 2]]}]
    settings = {"places": {"shapes": "shapes.geojson"}, "goals": "shapes", "agent_size": 1}
    settings |= {"links": [{"id": "lift", "from": [1, 2], "to": [7, 2]}], "wrap": "y"}
    settings |= {"report": ["ids", "legs", "breakdown", "along"], "columns": ["id", "meta.people"]}
    run(
        "level.txt",
        write("jobs.json", settings | {"jobs": jobs}),
        "-ogolden.json",
        "-Hgolden.png",
        "-Dwrap=xy",
    )
    write("jobs.json", settings | {"jobs": jobs + fields})
    write("fields.json", fields)
    fail_each_allocation(["-j1", "level.txt", *arguments.split()])


def fail_each_allocation(arguments):
    with TemporaryFile() as printed, subprocess.Popen(
        [BUILD / "blurpath-failing", "-q", *arguments],
        stdin=subprocess.PIPE,
        stdout=printed,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:

        def attempt(number):
            """The exit code, the standard output, the messages and the count of allocations."""
            printed.truncate(printed.seek(0))
            print(number, file=process.stdin, flush=True)
            said = ""
            while not (line := process.stderr.readline()).startswith("ended "):
                assert line, said
                said += line
            _, code, count = line.split()
            return int(code), os.pread(printed.fileno(), 1 << 24, 0), said, int(count)

        with_old_outputs()
        whole = attempt(0)
        assert whole[0] < 2, whole[2]
        wanted, before = folder(), with_old_outputs()
        for number in range(1, whole[3] + 1):
            code, out, said, _ = attempt(number)
            if code < 2:  # it went on with less
                assert (code, out) == whole[:2], number
                assert folder() == before | wanted, number
                with_old_outputs()
                continue
            assert re.search("out of memory.*; allow it more", said), (number, said)
            assert folder() == before
        leaks = process.communicate()[1]
    assert process.returncode == 0, leaks


@pytest.mark.posix
def test_writes_fail_at_every_size():
    arguments = [*OUTPUTS, *write_busy_inputs(), "jobs.json"]
    run(*arguments, code=1)
    largest = max(Path(name).stat().st_size for name in OUTPUTS[1::2])
    before = with_old_outputs()
    for size in [0, 1, 100, *range(4000, largest, 4000), largest - 1]:
        assert "cannot write" in refused(
            "-q", *arguments, preexec_fn=limit(resource.RLIMIT_FSIZE, size)
        )
        assert folder() == before


@pytest.mark.parametrize("full", range(1, len(OUTPUTS), 2))
def test_one_full_disk_spares_the_other_outputs(full):
    arguments = OUTPUTS[:full] + ["/dev/full"] + OUTPUTS[full + 1 :] + ["-r", "0,0:2,0", draw()]
    before = with_old_outputs()
    assert "/dev/full: cannot write: No space left" in refused(*arguments)
    assert folder() == before


@pytest.mark.threads
def test_a_write_fails_while_other_threads_solve():
    message = refused("-j3", "-o", "/dev/full", draw(), write("jobs.json", [JOB] * 999))
    assert "/dev/full: cannot write" in message


@pytest.mark.parametrize(
    "number",
    [signal.SIGINT]
    + [
        posix_only(getattr(signal, "SIG" + name))
        for name in "TERM HUP USR1 USR2 ALRM ABRT VTALRM RTMIN".split()
    ],
)
def test_a_signal_leaves_nothing_behind(number):
    draw()
    before = with_old_outputs()
    with subprocess.Popen(
        [*PROGRAM, *OUTPUTS, "map.png", "-"],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdin.write(json.dumps(JOB).encode() + b"\n")
        process.stdin.flush()
        wait_for_first_result()
        process.send_signal(number)
        assert process.wait() == killed_by(number)
    assert folder() == before


@pytest.mark.parametrize("first_existed", [False, True])
def test_outputs_are_put_back_if_a_later_one_cannot_be_placed(first_existed):
    draw()
    before = with_old_outputs()
    if not first_existed:
        os.unlink("out.json")
        del before["out.json"]
    command = [*PROGRAM, *OUTPUTS, "map.png", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(json.dumps(JOB).encode() + b"\n")
        process.stdin.flush()
        wait_for_first_result()
        os.unlink("penalties.png")
        os.mkdir("penalties.png")
        assert b"penalties.png: cannot replace" in process.communicate()[1]
    os.rmdir("penalties.png")
    write("penalties.png", "old")
    assert process.returncode == 2 and folder() == before


@pytest.mark.outside
def test_outputs_are_synced_before_they_are_renamed():
    command = [
        "strace",
        "-etrace=fsync,rename,renameat,renameat2",
        *PROGRAM,
        *OUTPUTS,
        "-r0,0:1,0",
        draw(),
    ]
    calls = re.findall(
        r"^(fsync|rename)", subprocess.run(command, capture_output=True, text=True).stderr, re.M
    )
    assert calls == ["fsync"] * 4 + ["rename"] * 4


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may give a file away")
@pytest.mark.posix
def test_owner_and_group_are_kept():
    os.chown(write("out.json", "old"), 12, 34)
    run("-o", "out.json", "-r", "0,0:2,0", draw())
    assert (os.stat("out.json").st_uid, os.stat("out.json").st_gid) == (12, 34)


@pytest.mark.parametrize(
    "redirection",
    [
        "/dev/fd/3 3>>log",
        "/proc/self/fd/7 7>>log",
        "/dev/stderr 2>>log",
        "/dev/stdout >>log",
        "link 3>>log",
    ],
)
@pytest.mark.posix
def test_an_open_descriptor_is_written_to_as_it_is(redirection):
    write("log", "earlier\n")
    os.symlink("/dev/fd/3", "link")
    script = f'"$@" -f csv -r 0,0:1,0 {draw()} -o {redirection} </dev/null'
    subprocess.run(["sh", "-c", script, "sh", *PROGRAM], check=True)
    assert Path("log").read_text().startswith("earlier\nid,status")


@pytest.mark.parametrize(
    "options, says",
    [
        ("-o jobs.json", "also an input"),
        ("-H link.png", "also an input"),
        ("-c old -o old", "also an input"),
        ("-H a.png -P ./a.png", "two outputs"),
        ("-H no/a.png", "no/a.png: cannot create"),
        ("-o .", "cannot create"),
        posix_only("-o a.json -H /dev/fd/3", "/dev/fd/3: cannot create"),
    ],
)
def test_bad_outputs_are_refused_before_the_work(options, says):
    write("map.png", "not even read")
    write("jobs.json", [JOB])
    write("old", "old")
    os.symlink("map.png", "link.png")
    before = folder()
    assert says in refused(*options.split(), "map.png", "jobs.json") and folder() == before


@pytest.mark.posix
def test_links_modes_and_devices_stay_as_they_are():
    os.chmod(write("real", "old"), 0o640)
    os.symlink("real", "link")
    os.symlink("new.png", "dangling")
    run("-o", "link", "-H", "dangling", "-P", "/dev/null", "-r", "0,0:2,0", draw())
    assert (
        Path("link").is_symlink()
        and Path("new.png").exists()
        and Path("/dev/null").is_char_device()
    )
    assert Path("real").stat().st_mode & 0o777 == 0o640 and '"ok"' in Path("real").read_text()


@pytest.mark.release
@pytest.mark.parametrize(
    "width, height, says",
    [
        (65536, 1, "limit of 65535"),
        (2**31 - 1, 2**31 - 1, "limit of 65535"),
        (32769, 32768, "1073741824 in all"),
        (16384, 16384, "cut short"),
    ],
)
def test_a_tiny_file_that_declares_a_huge_image(width, height, says):
    write("map.png", make_png(width, height, 16, 6, b"\0"))
    assert says in refused("-i", "map.png", preexec_fn=limit(resource.RLIMIT_AS, 1 << 30))


@pytest.mark.release
@pytest.mark.parametrize("options", [[], ["-S", "1/2"]])
def test_a_job_file_past_the_limit(options):
    os.truncate(write("jobs.json", '{"jobs": ['), (1 << 30) + 1)
    assert "limit of 1 GiB" in refused(
        *options, draw(), "jobs.json", preexec_fn=limit(resource.RLIMIT_AS, 1 << 30)
    )


@pytest.mark.release
def test_a_stream_needs_no_more_memory_than_a_batch():
    line = json.dumps(JOB | {"meta": "x" * 1000}) + "\n"
    run(
        "-j1",
        "-o",
        "/dev/null",
        draw(),
        stdin=line * 150_000,
        preexec_fn=limit(resource.RLIMIT_AS, 64 << 20),
    )


@pytest.mark.release
@pytest.mark.parametrize("order", [1, -1])
def test_the_text_that_is_held_is_bounded_in_any_order(order):
    save(np.full((1024, 1024), 255))
    jobs = [JOB] * 2000 + [{"kind": "field", "start": [i, 0], "max_cost": 99999} for i in range(40)]
    write("jobs.json", jobs[::order])
    run(
        "-j1",
        "-o",
        "/dev/null",
        "map.png",
        "jobs.json",
        preexec_fn=limit(resource.RLIMIT_AS, 150 << 20),
    )


@pytest.mark.release
@pytest.mark.parametrize("megabytes", [150, 1000])
def test_threads_give_way_when_memory_is_short(megabytes):
    save(np.full((1024, 1024), 255))
    write("jobs.json", [{"start": [i, 0], "goal": [1023, 1023 - i]} for i in range(64)] * 2)
    tight = run(
        "-j16", "map.png", "jobs.json", preexec_fn=limit(resource.RLIMIT_AS, megabytes << 20)
    )
    assert tight.stdout == run("-j1", "map.png", "jobs.json").stdout


@pytest.mark.release
def test_a_lack_of_memory_names_the_size_the_job_and_a_remedy():
    write("jobs.json", [JOB, {"id": "big", "kind": "matrix", "from": [[0, 0]] * 8192}])
    message = refused(draw(), "jobs.json", preexec_fn=limit(resource.RLIMIT_AS, 256 << 20))
    assert 'job "big": out of memory for 512 MiB more; allow it more memory, or use' in message


def within(mib, *arguments):
    return run(*arguments, preexec_fn=limit(resource.RLIMIT_AS, mib << 20)).stdout


@pytest.mark.release
@pytest.mark.parametrize("kind, count, mib", [("route", 300, 60), ("field", 4, 200)])
def test_a_batch_fits_where_its_jobs_do_one_by_one(kind, count, mib):
    rng = np.random.default_rng(1)
    save(np.kron(rng.random((128, 128)) > 0.3, np.full((16, 16), 255)))
    ends = rng.integers(2048, size=(count, 2, 2)).tolist()
    jobs = [{"start": a, "goal": b if kind == "route" else None, "snap": 99} for a, b in ends]
    files = "map.png", write("jobs.json", [job | {"kind": kind} for job in jobs])
    assert within(mib, "-j2", *files) == run(*files).stdout


@pytest.mark.release
def test_a_matrix_of_a_whole_layer_is_refused_before_its_points_are_listed():
    save(np.full((4096, 4096), 255))
    write("jobs.json", [{"kind": "matrix", "from": "white"}])
    done = run("map.png", "jobs.json", code=1, preexec_fn=limit(resource.RLIMIT_AS, 200 << 20))
    assert "16777216 x 16777216 is past the limit" in done.out

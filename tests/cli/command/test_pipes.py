"""Streams, threads and shards all give one run's bytes."""
import json
import os
import random
import select
import shlex
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from support import JOB, PROGRAM, ROOT, draw, killed_by, run, save, skip_without, write

MAP, SETTINGS = ROOT / "testdata/village/map.png", ROOT / "testdata/village/jobs.json"


def mixed_jobs(count):
    rng = random.Random(1)

    def point():
        return [rng.randrange(240), rng.randrange(160)]

    jobs = [
        {
            "id": i,
            "start": point(),
            "goal": rng.choice([point(), point(), [120, 80]]),
            "snap": 9,
            "report": i % 7 == 0,
            "path": rng.choice(["cells", "turns", "smooth"]),
            "profile": rng.choice([None, None, "cart"]),
        }
        for i in range(count)
    ]
    jobs[5] = {"id": 5, "kind": "matrix", "from": [point() for _ in range(12)]}
    jobs[50] = {"id": 50, "kind": "field", "goals": [point(), point()], "max_cost": 900}
    return write("jobs.jsonl", "".join(json.dumps(job) + "\n" for job in jobs))


@pytest.mark.threads
@pytest.mark.parametrize("threads, cpu", [(1, ""), (2, "avx512"), (3, "avx2"), (16, "portable")])
def test_threads_engines_and_instruction_sets(threads, cpu):
    skip_without(cpu)
    arguments = ["-s", SETTINGS, MAP, mixed_jobs(200)]
    wanted = run("-j1", "-e", "plain", *arguments).stdout
    assert run("-j", threads, *arguments, env={"BLURPATH_CPU": cpu}).stdout == wanted


@pytest.mark.threads
@pytest.mark.parametrize("threads", [1, 3])
def test_a_burst_of_large_results_keeps_its_order(threads):
    save(np.full((400, 400), 255))
    field, route = {"kind": "field", "start": [0, 0], "max_cost": 9000}, JOB
    jobs = [route] * 400 + [field, route] * 45 + [route] * 9
    lines = run("-fjsonl", "-j", threads, "map.png", write("jobs.json", jobs)).stdout.splitlines()
    assert [line.split(b",", 1)[0] for line in lines] == [b'{"id":%d' % i for i in range(len(jobs))]
    assert [b"window" in line[:50] for line in lines] == [job is field for job in jobs]
    assert len({line.split(b",", 1)[1] for line in lines}) == 2


def test_a_full_pipe_that_does_not_block_loses_nothing():
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    command = [*PROGRAM, "-fjsonl", draw(), write("jobs.json", [JOB] * 9000)]
    with subprocess.Popen(command, stdout=writing) as process, open(reading, "rb") as pipe:
        while select.select([], [writing], [], 0)[1]:
            time.sleep(0.01)
        os.close(writing)
        assert pipe.read().count(b"\n") == 9000 and process.wait() == 0


@pytest.mark.parametrize("blocks", [1, 3, 70])
def test_shards_join(blocks):
    write("jobs.json", {"jobs": [JOB] * 10})
    arguments = ["-f", "jsonl", draw(), "jobs.json", "-r", "0,0:1,0"]
    parts = [run("-S", f"{k + 1}/{blocks}", *arguments).out for k in range(blocks)]
    sizes = [part.count("\n") for part in parts]
    assert "".join(parts) == run(*arguments).out and max(sizes) - min(sizes) <= 1


@pytest.mark.outside
def test_gnu_parallel_joins():
    arguments = ["-f", "jsonl", "-s", str(SETTINGS), str(MAP)]
    joined = subprocess.check_output(
        [
            "parallel",
            "--pipe",
            "--keep-order",
            "-N",
            "30",
            "--sshlogin",
            "2/:",
            shlex.join(PROGRAM + arguments),
        ],
        input=Path(mixed_jobs(200)).read_bytes(),
    )
    assert joined == run(*arguments, "jobs.jsonl").stdout


@pytest.mark.threads
def test_each_job_is_answered_as_it_arrives():
    with subprocess.Popen(
        [*PROGRAM, "-q", "-f", "jsonl", draw()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    ) as process:
        for line, status in ((json.dumps(JOB), "ok"), ("{/*", "invalid"), (json.dumps(JOB), "ok")):
            process.stdin.write(line.encode() + b"\n")
            assert json.loads(process.stdout.readline())["status"] == status


def test_a_closed_pipe_ends_the_run_quietly():
    write("jobs.json", [JOB] * 20000)
    with subprocess.Popen(
        [*PROGRAM, "-H", "heat.png", draw(), "jobs.json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b"" and process.wait() == killed_by(signal.SIGPIPE)
    assert sorted(path.name for path in Path().iterdir()) == ["jobs.json", "map.png"]

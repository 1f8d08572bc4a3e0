"""Streams, threads and shards all give one run's bytes."""
import json
import random
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from support import JOB, PROGRAM, ROOT, draw, run, write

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
def test_threads_engines_and_instruction_sets():
    arguments = ["-s", SETTINGS, MAP, mixed_jobs(200)]
    wanted = run("-j1", "-e", "plain", *arguments).stdout
    for threads, cpu in ((1, ""), (2, "avx512"), (3, "avx2"), (16, "portable")):
        assert run("-j", threads, *arguments, env={"BLURPATH_CPU": cpu}).stdout == wanted


@pytest.mark.parametrize("blocks", [1, 3, 70])
def test_shards_join(blocks):
    write("jobs.json", {"jobs": [JOB] * 10})
    arguments = ["-f", "jsonl", draw(), "jobs.json", "-r", "0,0:1,0"]
    parts = [run("-S", f"{k + 1}/{blocks}", *arguments).out for k in range(blocks)]
    sizes = [part.count("\n") for part in parts]
    assert "".join(parts) == run(*arguments).out and max(sizes) - min(sizes) <= 1


@pytest.mark.release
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
        signal.alarm(60)  # a held-back answer would wait for ever
        for line, status in ((json.dumps(JOB), "ok"), ("{", "invalid"), (json.dumps(JOB), "ok")):
            process.stdin.write(line.encode() + b"\n")
            assert json.loads(process.stdout.readline())["status"] == status
        signal.alarm(0)


def test_a_closed_pipe_ends_the_run_quietly():
    write("jobs.json", [JOB] * 20000)
    with subprocess.Popen(
        [*PROGRAM, "-H", "heat.png", draw(), "jobs.json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b"" and process.wait() == -signal.SIGPIPE
    assert sorted(path.name for path in Path().iterdir()) == ["jobs.json", "map.png"]

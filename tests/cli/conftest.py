"""Every test runs in an empty folder of its own, under a time limit that covers all its waits."""
import os
import signal
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support", "reference", "levels", "small_inputs")
SECONDS = 240
os.environ["PROJ_NETWORK"] = "OFF"  # Activating a conda environment turns it on.


def time_out(number, frame):
    for child in Path(f"/proc/self/task/{os.getpid()}/children").read_text().split():
        os.kill(int(child), signal.SIGKILL)  # or the test would go on to wait for it
    pytest.fail(f"still waiting after {SECONDS} s")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    signal.signal(signal.SIGALRM, time_out)
    signal.alarm(SECONDS)
    yield
    signal.alarm(0)

"""Headless Firefox, driven through its own Marionette protocol, as Debian has no geckodriver."""
import json
import socket
import subprocess
import time
from pathlib import Path


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Firefox:
    def __init__(self, profile: Path):
        profile.mkdir()
        (profile / "user.js").write_text('user_pref("marionette.port", 0);')
        command = ["firefox-esr", "--headless", "--offline", "--marionette", "--profile", profile]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        port = profile / "MarionetteActivePort"
        wait_for(lambda: port.exists() and port.read_text())
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text()))).makefile("rwb")
        self.receive()
        self.ask("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1), b":"))
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, answer = self.receive()
        assert error is None
        return answer

    def run(self, script):
        return self.ask("ExecuteScript", script=script, args=[])["value"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()

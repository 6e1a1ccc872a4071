"""Real `textkin serve` processes on loopback, for tests and benchmarks."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx


def wait_until(condition, seconds=90):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


class Server:
    """Keeps its data under `folder`, and its port from one start to the next."""

    def __init__(self, folder, *options, verify=True):
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(prefix="server ", dir=folder))
        self.data = self.folder / "données"
        self.options = options
        self.port = 0
        self.process = self.url = None
        self._verify = verify
        self._log = self.folder / "log.txt"

    @property
    def log(self):
        """All that it has printed since it last started."""
        return self._log.read_text(encoding="utf-8")

    def start(self):
        place = [] if "--database" in self.options else ["--data", self.data]
        arguments = ["serve", "--port", self.port, *place, *self.options]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "textkin", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**os.environ, "TEXTKIN_DATABASE": "", "TMPDIR": str(self.folder)},
                start_new_session=True,
            )
        self.url, port = wait_until(self._address).groups()
        self.port = int(port)
        health = httpx.get(f"{self.url}/health", timeout=90, verify=self._verify, trust_env=False)
        assert health.status_code == 200, self.log
        return self

    def stop(self):
        """Shut down gracefully; return the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def kill(self):
        """SIGKILL the server and its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _address(self):
        assert self.process.poll() is None, self.log
        return re.search(r"Listening on (\S+:(\d+)) ", self.log)


@contextmanager
def serve(folder, *options, verify=True):
    """Run `textkin serve OPTIONS` on a free port; it must print no traceback."""
    server = Server(folder, *options, verify=verify)
    try:
        yield server.start()
    finally:
        if server.process and server.process.poll() is None:
            server.stop()
    assert "Traceback" not in server.log, server.log

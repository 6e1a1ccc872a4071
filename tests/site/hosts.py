"""A bare static file host, as `python -m http.server` is, that notes every request."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PATH = "/someone/textkin/"


@dataclass
class Host:
    folder: Path
    url: str = ""
    down: bool = False
    requests: list[tuple[str, str]] = field(default_factory=list)
    sent: int = 0


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, host, *arguments):
        self.host = host
        super().__init__(*arguments, directory=host.folder)

    def parse_request(self):
        understood = super().parse_request()
        if understood and not self.host.down:
            self.host.requests.append((self.command, self.path))
            self.path = self.path[len(PATH) - 1 :] if self.path.startswith(PATH) else "/elsewhere"
        return understood and not self.host.down

    def copyfile(self, source, output):
        content = source.read()
        self.host.sent += len(content)
        output.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    """Serve a folder under a path, on loopback. While `down`, it hangs up on every request."""
    host = Host(Path(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, host)) as server:
        server.handle_error = lambda *_: None  # A browser may hang up too.
        host.url = f"http://127.0.0.1:{server.server_port}{PATH}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield host
        finally:
            server.shutdown()

"""A reverse proxy on loopback that records all traffic, and can damage or drop it."""

from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

PREFIX = "/kin"


@dataclass
class Exchange:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes
    answer_size: int = 0


@dataclass
class Proxy:
    """`meddle` may change an exchange's body, and drops the connection by returning True."""

    upstream: str
    url: str = ""
    exchanges: list[Exchange] = field(default_factory=list)
    meddle: object = None


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        proxy = self.server.proxy
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        exchange = Exchange(self.command, self.path, dict(self.headers), body)
        proxy.exchanges.append(exchange)
        if proxy.meddle and proxy.meddle(exchange):
            return
        if not self.path.startswith(f"{PREFIX}/"):
            self.send_error(404)
            return
        upstream = HTTPConnection(urlsplit(proxy.upstream).netloc)
        with suppress(OSError):
            path = self.path.removeprefix(PREFIX)
            upstream.request(self.command, path, exchange.body, exchange.headers)
            answer = upstream.getresponse()
            content = answer.read()
            exchange.answer_size = len(content) + len(str(answer.headers))
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() not in ("connection", "transfer-encoding"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)
        upstream.close()

    do_GET = do_PUT = do_POST = do_DELETE = do_OPTIONS = relay  # noqa: N815

    def log_message(self, *ignored):
        pass


@contextmanager
def proxied(upstream):
    """Yield a `Proxy` whose `url` has a path, as a site behind a real proxy may."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Relay) as server:
        server.proxy = Proxy(upstream, f"http://127.0.0.1:{server.server_port}{PREFIX}/")
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server.proxy
        finally:
            server.shutdown()

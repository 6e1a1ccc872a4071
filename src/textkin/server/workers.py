"""The socket, the worker processes, and how they stop."""

import asyncio
import functools
import multiprocessing
import os
import signal
import socket
import ssl
import sys
import tempfile
import threading
from contextlib import suppress
from multiprocessing import resource_tracker
from typing import TYPE_CHECKING

import uvicorn
from uvicorn.config import STARTUP_FAILURE
from uvicorn.server import HANDLED_SIGNALS
from uvicorn.supervisors import Multiprocess

from textkin.errors import InvalidValue, Remedy, TextkinError
from textkin.server.settings import Listener

if TYPE_CHECKING:
    from fastapi import FastAPI

    from textkin.server.site import Site

_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "dated"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Their warnings are about single connections, and some name the client's address.
    "loggers": {"uvicorn": {"level": "ERROR"}, "asyncio": {"level": "CRITICAL"}},
}


def listen(listener: Listener) -> socket.socket:
    """Take the port, having checked the certificate. Connections queue until a worker is up."""
    if listener.tls_cert:
        _check_certificate(listener)
    family = socket.AF_INET6 if ":" in listener.host else socket.AF_INET
    try:
        bound = socket.create_server(
            (listener.host, listener.port),
            family=family,
            backlog=2048,
            dualstack_ipv6=family == socket.AF_INET6,
        )
    except (OSError, ValueError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "no such address"
        raise InvalidValue(
            f"Cannot listen on port {listener.port} of {listener.host} ({cause})",
            Remedy("choose another port", "port"),
            Remedy("another address", "host"),
        ) from None
    # asyncio turns off Nagle's delay only on sockets that say they are TCP.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def run(site: "Site", listener: Listener, listening: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM, then finish the requests in hand."""
    config = uvicorn.Config(
        functools.partial(_worker_app, site, listener.link_base),
        factory=True,
        workers=listener.workers,
        lifespan="on",
        ws="none",
        ssl_certfile=listener.tls_cert,
        ssl_keyfile=listener.tls_key,
        proxy_headers=bool(listener.trusted_proxy),
        forwarded_allow_ips=listener.trusted_proxy or [],
        log_config=_LOGGING,
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=5,
        timeout_worker_healthcheck=60,
    )
    allow_many_connections()
    if listener.workers == 1:
        # uvicorn raises the signal again once it has stopped, which would look like a crash.
        for number in HANDLED_SIGNALS:
            signal.signal(number, lambda *_: None)
        uvicorn.Server(config).run([listening])
        return
    with tempfile.TemporaryDirectory(prefix="textkin-metrics-") as shared:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        supervisor = _Supervisor(config, [listening])
        supervisor.run()
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        raise TextkinError("A worker could not start", "see the lines above for the cause")


def allow_many_connections() -> None:
    """Raise the limit on open files: each waiting side holds one, and 1,024 is a usual limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


class _Supervisor(Multiprocess):
    def init_processes(self) -> None:
        """Keep Ctrl-C from the workers, in which it would print a traceback while they import."""
        if sys.platform == "win32":
            super().init_processes()
            return
        resource_tracker.ensure_running()  # Starting it later would lift the block.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        super().init_processes()
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _check_certificate(listener: Listener) -> None:
    try:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(str(listener.tls_cert), listener.tls_key, password="")
    except OSError as error:
        raise InvalidValue(
            f"{listener.tls_cert} and its key cannot be used ({error.strerror})",
            Remedy("give a PEM certificate", "tls_cert"),
            Remedy("its unencrypted key", "tls_key"),
        ) from None


def _worker_app(site: "Site", public_url: str | None) -> "FastAPI":
    from textkin.server.app import create_app

    app = create_app(site, public_url=public_url)
    loop = asyncio.get_running_loop()
    stop = signal.getsignal(signal.SIGTERM)

    # uvicorn tells an application of a shutdown only after its last long poll has ended.
    def end_polls_and_stop(*arguments: object) -> None:
        loop.call_soon_threadsafe(app.state.relay.room.close)
        stop(*arguments)  # type: ignore[operator, misc, arg-type]

    for number in HANDLED_SIGNALS:
        signal.signal(number, end_polls_and_stop)
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    return app


def _stop_when_orphaned() -> None:
    """Free the port for a new server if the supervisor is killed."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        signal.raise_signal(signal.SIGTERM)

"""A throwaway PostgreSQL and nginx on loopback, for root and for other users."""

import getpass
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.servers import wait_until

SAMPLE = Path(__file__).parents[2] / "deploy" / "nginx.conf"


def find(name):
    """Look on PATH, then where Debian keeps servers."""
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, versions)]
    return shutil.which(name, path=os.pathsep.join(folders))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, folder):
        self._folder, self._port, self._password = folder, free_port(), secrets.token_hex(8)
        self._programs = Path(find("initdb")).resolve().parent
        self._as = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        (folder / "password").write_text(self._password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self._as["user"] = "nobody"
            for path in (folder, folder / "password"):
                shutil.chown(path, "nobody")
        options = "-D data -U textkin -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        subprocess.run([self._programs / "initdb", *options.split()], check=True, **self._as)

    def start(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", ""]
        self._process = subprocess.Popen([self._programs / "postgres", *options], **self._as)
        wait_until(self._answers)

    def crash(self):
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait(60)

    def new_database(self):
        name = f"textkin_{secrets.token_hex(4)}"
        with self._connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://textkin:{self._password}@127.0.0.1:{self._port}/{name}"

    def _connect(self):
        import psycopg

        return psycopg.connect(self._url("postgres"), autocommit=True)

    def _answers(self):
        import psycopg

        assert self._process.poll() is None, "PostgreSQL has stopped"
        try:
            self._connect().close()
        except psycopg.OperationalError:
            return False
        return True


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory(prefix="textkin-postgres-") as folder:
        postgres = Postgres(Path(folder))
        postgres.start()
        try:
            yield postgres
        finally:
            postgres.crash()


def new_databases(folder, postgres):
    """For each kind of database, a function that returns the URL of an empty one."""
    return {
        "SQLite": lambda: f"sqlite:///{folder / secrets.token_hex(4)}.sqlite",
        "PostgreSQL": postgres.new_database,
    }


@contextmanager
def running_nginx(folder, certificate, key, ports):
    """Run the sample with only its addresses and certificate changed; yield its URL.

    Around it are logs as a distribution sets them up, in `folder`.
    """
    port = free_port()
    site = SAMPLE.read_text(encoding="utf-8")
    for old, new in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "server 127.0.0.1:8000;": "".join(f"server 127.0.0.1:{each};" for each in ports),
        "/etc/letsencrypt/live/match.example.org/fullchain.pem": f'"{certificate}"',
        "/etc/letsencrypt/live/match.example.org/privkey.pem": f'"{key}"',
    }.items():
        assert old in site
        site = site.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path temporary;" for kind in kinds)
    user = f"user {getpass.getuser()};" if os.geteuid() == 0 else ""
    (folder / "nginx.conf").write_text(
        f"{user} daemon off; pid nginx.pid; error_log error.log; events {{}}\n"
        f"http {{ access_log access.log; {temporary}\n{site}}}\n"
    )
    process = subprocess.Popen([find("nginx"), "-p", folder, "-e", "stderr", "-c", "nginx.conf"])
    try:
        wait_until(lambda: process.poll() is not None or (folder / "nginx.pid").exists())
        assert process.poll() is None, "nginx did not start"
        yield f"https://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait(60)

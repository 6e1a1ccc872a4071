import ssl
import subprocess

import httpx
import pytest

from tests.conftest import absent
from tests.server import people, services
from tests.servers import serve
from textkin.server.database import Database, database_url


@pytest.fixture(scope="session")
def postgres():
    if not services.find("initdb"):
        absent("PostgreSQL is not installed")
    with services.running_postgres() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    """A new database of each kind, as an operator would name it."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'state.sqlite'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(url):
    with Database(database_url(url)) as opened:
        opened.migrate()
        yield opened


@pytest.fixture(scope="session")
def seed_model(tmp_path_factory):
    return people.save_model(tmp_path_factory.mktemp("model") / "seed.model")


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory, seed_model):
    """A paper server on two workers, for the tests that need no settings of their own."""
    options = ["--protocol", "paper", "--model", seed_model, "--batch", 1, "--workers", 2]
    with serve(tmp_path_factory.mktemp("shared"), *options) as server:
        yield server


@pytest.fixture(scope="session")
def connect():
    """Make a client for a URL, optionally from another loopback address."""
    clients, usual = [], ssl.create_default_context()

    def client(url, *, verify=usual, source="127.0.0.1"):
        transport = httpx.HTTPTransport(verify=verify, local_address=source)
        clients.append(httpx.Client(base_url=url, transport=transport, timeout=60))
        return clients[-1]

    yield client
    for each in clients:
        each.close()


@pytest.fixture
def http(shared_server, connect):
    return connect(shared_server.url)


@pytest.fixture(scope="session")
def tls(tmp_path_factory, program):
    """A certificate for 127.0.0.1, its key, and a context that trusts it."""
    folder = tmp_path_factory.mktemp("tls")
    options = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=textkin "
        "-addext subjectAltName=IP:127.0.0.1 -out cert.pem -keyout key.pem"
    )
    subprocess.run(
        [program("openssl"), *options.split()], cwd=folder, check=True, capture_output=True
    )
    certificate = folder / "cert.pem"
    return certificate, folder / "key.pem", ssl.create_default_context(cafile=certificate)

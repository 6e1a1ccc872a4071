"""Starting, stopping, crashing, outages, TLS and nginx."""

import re
import socket
import stat
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import pytest

from tests.conftest import absent
from tests.server import drills, services
from tests.server.people import bearer, new_mailbox, refusal, register, submit
from tests.servers import serve, wait_until
from textkin.affinity.stock import stock_lexicon
from textkin.errors import InvalidValue
from textkin.server.limits import Allowance
from textkin.server.refusals import Refusal
from textkin.server.settings import Listener
from textkin.server.workers import listen


def test_a_server_starts_from_nothing_over_tls_and_stops_gracefully(
    tmp_path, tls, connect, monkeypatch
):
    certificate, key, trust = tls
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    options = ["--tls-cert", certificate, "--tls-key", key, "--language", "nl"]
    with serve(tmp_path, *options, verify=trust) as server, ThreadPoolExecutor(1) as pool:
        http = connect(server.url, verify=trust)
        assert "cannot reach a phone" in server.log
        assert re.search(r"\| +fastapi\n", server.log)
        assert not re.search(r"\| +(numba|sklearn|scipy)\n", server.log)
        assert stat.S_IMODE((server.data / "textkin.sqlite").stat().st_mode) == 0o600
        info = http.get("/v1/info").json()
        assert (info["protocols"], info["paper"]) == (["private"], None)
        assert refusal(http.post("/v1/users")) == (404, "not_found")

        lexicon = stock_lexicon("nl").to_bytes()
        for accepted, encoding in [("br, gzip", "gzip"), ("gzip;q=0", None), ("identity", None)]:
            got = http.get(f"/v1/lexicons/{info['lexicon']}", headers={"Accept-Encoding": accepted})
            assert (got.content, got.headers.get("content-encoding")) == (lexicon, encoding)
            assert "immutable" in got.headers["cache-control"]
        assert refusal(http.get("/v1/lexicons/0")) == (404, "unknown_lexicon")

        mailbox, ann = new_mailbox(), bearer()
        http.put(mailbox, headers=ann)
        ann["Connection"] = "close"  # An idle httpx does not answer the end of a TLS session.
        poll = pool.submit(http.get, f"{mailbox}/envelopes/1?wait=30", headers=ann)
        assert not wait([poll], 0.5).done
        assert server.stop() == 0
        assert poll.result().status_code == 204


def test_it_says_when_a_lexicon_is_too_small_for_private_matches(shared_server):
    assert "comparing subjects needs" in shared_server.log


def test_workers_add_up_their_metrics(shared_server, connect):
    def answered():
        metrics = connect(shared_server.url).get("/metrics").text
        return float(re.search(r'requests_total{route="health",status="200"} (\S+)', metrics)[1])

    before = answered()
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda _: connect(shared_server.url).get("/health"), range(30)))
    wait_until(lambda: answered() == before + 30, seconds=10)


def test_workers_free_the_port_when_their_supervisor_is_killed(tmp_path, seed_model):
    def port_is_free():
        try:
            socket.create_server(("127.0.0.1", server.port)).close()
        except OSError:
            return False
        return True

    with serve(tmp_path, "--model", seed_model, "--workers", 2) as server:
        try:
            server.process.kill()
            assert wait_until(port_is_free, seconds=60)
        finally:
            server.kill()


def test_kills_lose_no_acknowledged_write(tmp_path, url, database, seed_model):
    with serve(tmp_path, "--protocol", "paper", "--model", seed_model, "--database", url) as server:
        tally = drills.crashes(server, database, times=2)
    assert tally["acknowledged"] and tally["mid_write"]
    assert (tally["lost"], tally["miscounts"]) == (0, 0)


def test_an_outage_gives_503_and_then_passes(tmp_path, postgres, seed_model, connect):
    url = postgres.new_database()
    options = ["--protocol", "paper", "--model", seed_model, "--database", url]
    with serve(tmp_path, *options) as server, ThreadPoolExecutor(1) as pool:
        http, mailbox, ann = connect(server.url), new_mailbox(), bearer()
        user = register(http)
        counts = submit(http, user, ["the"])
        http.put(mailbox, headers=ann)
        poll = pool.submit(http.get, f"{mailbox}/envelopes/1?wait=30", headers=ann, timeout=20)
        assert not wait([poll], 0.2).done
        postgres.crash()
        try:
            for answer in (poll.result(), http.get("/health"), http.post("/v1/users")):
                assert refusal(answer) == (503, "unavailable")
                assert answer.headers["retry-after"]
            assert "textkin_database_up 0" in http.get("/metrics").text
        finally:
            postgres.start()
        assert http.get("/health").status_code == 200
        assert http.get("/v1/users/me/frequencies", headers=user).json() == counts
        assert http.put(f"{mailbox}/claim", headers=bearer()).json()["state"] == "claimed"
    assert server.log.count("cannot be used") == server.log.count("works again") == 1
    assert re.search(r":(\w+)@", url)[1] not in server.log


def test_two_servers_share_postgresql_behind_the_sample_nginx(
    tmp_path, postgres, seed_model, tls, connect
):
    if not services.find("nginx"):
        absent("nginx is not installed")
    certificate, key, trust = tls
    options = ["--database", postgres.new_database(), "--model", seed_model, "--rate-limit", 4]
    options += ["--trusted-proxy", "127.0.0.1", "--public-url", "https://match.example.org"]
    with (
        serve(tmp_path, *options) as one,
        serve(tmp_path, *options) as two,
        services.running_nginx(tmp_path, certificate, key, [one.port, two.port]) as url,
    ):
        # Each side stays on its own server, so only the database can wake its long polls.
        assert max(drills.crowd([one.port, two.port], 3)) < 25

        ann, bob = (connect(url, verify=trust, source=f"127.0.0.{n}") for n in (2, 3))
        assert ann.get("/v1/info").json()["public_url"] == "https://match.example.org/"
        assert ann.get("/").is_success
        assert ann.get("/metrics").status_code == 404
        mailbox, inviter, joiner, offer = new_mailbox(), bearer(), bearer(), bytes(200_000)
        ann.put(mailbox, headers=inviter)
        ann.put(f"{mailbox}/envelopes/1", headers=inviter, content=offer)
        bob.put(f"{mailbox}/claim", headers=joiner)
        assert bob.get(f"{mailbox}/envelopes/1", headers=joiner).content == offer
        assert ann.put(f"{mailbox}/envelopes/2", content=bytes(5 << 20)).status_code == 413

        forged = [{**inviter, "X-Forwarded-For": f"192.0.2.{n}"} for n in range(12)]
        assert sum(ann.put(new_mailbox(), headers=each).is_success for each in forged) == 7
        assert bob.put(new_mailbox(), headers=joiner).is_success
        direct = connect(one.url, source="127.0.0.2")
        assert refusal(direct.put(new_mailbox(), headers=forged[0])) == (429, "rate_limited")

        one.stop()
        assert [bob.get(mailbox).json()["state"] for _ in range(3)] == ["claimed"] * 3
    assert [(tmp_path / f"{log}.log").read_text() for log in ("access", "error")] == ["", ""]


def test_schemathesis_finds_no_fault(shared_server):
    assert drills.fuzz(shared_server, 10, inside=True) > 100


def test_an_allowance_returns_over_an_hour_and_covers_a_whole_ipv6_network(monkeypatch):
    def spend(address, at):
        monkeypatch.setattr("time.monotonic", lambda: at)
        try:
            allowance.spend({"client": (address, 0)})
        except Refusal as refused:
            return int(refused.headers["Retry-After"])
        allowance.forget_idle()
        return None

    allowance = Allowance(2)
    assert [spend(f"2001:db8::{n}", 0) for n in (1, 2, 3)] == [None, None, 1800]
    assert spend("2001:db8:0:1::1", 0) is None
    assert [spend("2001:db8::4", at) for at in (1700, 1800)] == [100, None]
    same = ["192.0.2.1", "::ffff:192.0.2.1", "::ffff:192.0.2.2", "192.0.2.1"]
    assert [spend(address, 1800) for address in same] == [None, None, None, 1800]


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({}, "cannot reach a phone"),
        ({"public_url": "https://localhost:8000"}, "cannot reach a phone"),
        ({"host": "0.0.0.0"}, "plain HTTP"),
        ({"public_url": "http://match.example.org"}, "plain HTTP"),
        ({"host": "::", "tls_cert": "cert.pem"}, "its public address"),
        ({"public_url": "https://example.org/match/"}, None),
    ],
)
def test_it_says_when_links_will_not_do_for_a_phone(options, warning):
    said = Listener(**options).warning()
    assert warning in str(said) if warning else said is None


@pytest.mark.parametrize(
    "options",
    [
        {"public_url": "match.example.org"},
        {"public_url": "https://example.org/#x"},
        {"public_url": "https://example.org:port"},
        {"public_url": "https://example.org/it's"},
        {"trusted_proxy": ["*"]},
        {"tls_key": "key.pem"},
    ],
)
def test_bad_network_options_are_refused(options):
    with pytest.raises(InvalidValue, match=r"(public_url|trusted_proxy|tls_cert)="):
        Listener(**options)


def test_what_stops_a_start_is_said_in_one_sentence(cli, tmp_path, shared_server):
    (tmp_path / "textkin.sqlite").write_text("something else" * 100)
    for options, said in [
        (["--jitter", 0], "add --protocol paper"),
        (["--port", shared_server.port], "another port (--port)"),
        (["--tls-cert", tmp_path / "missing.pem"], "missing.pem and its key"),
        (["--database", "postgresql://127.0.0.1:1/none"], "give only one"),
        ([], "textkin.sqlite cannot be used"),
    ]:
        done = cli("serve", "--port", 0, "--data", tmp_path, *options, ok=False, timeout=120)
        assert said in done.stderr and done.stderr.count("\n") == 1


def test_an_ipv6_listener_takes_ipv4_too():
    # As "::" does, this address needs both stacks, and it stays on loopback.
    with listen(Listener(host="::ffff:127.0.0.1", port=0)) as listening:
        assert not listening.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
        socket.create_connection(("127.0.0.1", listening.getsockname()[1]), 5).close()


def test_stopping_with_stalled_uploads_is_quiet_and_tells_them_to_retry(tmp_path, connect):
    with serve(tmp_path) as server, ExitStack() as stack:
        head = (
            f"PUT {new_mailbox()}/envelopes/1 HTTP/1.1\r\nHost: here\r\nContent-Length: 99\r\n"
            f"Authorization: {bearer()['Authorization']}\r\n\r\nslow"
        )
        address = "127.0.0.1", server.port
        uploads = [stack.enter_context(socket.create_connection(address)) for _ in range(300)]
        for upload in uploads:
            upload.sendall(head.encode())
        connect(server.url).get("/health")
        assert server.stop() == 0
        assert all(upload.recv(12) == b"HTTP/1.1 503" for upload in uploads)
        assert len(server.log.splitlines()) <= 3

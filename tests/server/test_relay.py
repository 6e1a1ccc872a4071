"""The relay over HTTP."""

import socket
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from tests.server import drills
from tests.server.people import bearer, new_mailbox, refusal, register, submit
from tests.servers import serve
from textkin.server.settings import MAX_ENVELOPE_BYTES


def test_a_crowd_of_matches_on_two_workers_all_finish(shared_server):
    assert len(drills.crowd([shared_server.port], 40)) == 40


def test_nobody_else_can_read_or_change_a_match(http):
    mailbox, ann, bob = new_mailbox(), bearer(), bearer()
    http.put(mailbox, headers=ann)
    http.put(f"{mailbox}/claim", headers=bob)
    http.put(f"{mailbox}/envelopes/1", headers=ann, content=b"for bob")
    inviter_elsewhere = bearer()
    http.put(new_mailbox(), headers=inviter_elsewhere)
    for method, path, answer in [
        ("PUT", "", (409, "used")),
        ("PUT", "/claim", (409, "used")),
        ("DELETE", "", (403, "forbidden")),
        ("GET", "/envelopes/1", (403, "forbidden")),
        ("PUT", "/envelopes/2", (403, "forbidden")),
        ("DELETE", "/envelopes/1", (403, "forbidden")),
    ]:
        for stranger in (inviter_elsewhere, register(http)):
            sent = http.request(method, mailbox + path, headers=stranger, content=b"x")
            assert refusal(sent) == answer
        assert refusal(http.request(method, mailbox + path, content=b"x")) == (401, "unauthorized")
    assert http.get(f"{mailbox}/envelopes/1", headers=ann).status_code == 204
    assert http.get(f"{mailbox}/envelopes/2", headers=bob).status_code == 204
    received = http.get(f"{mailbox}/envelopes/1", headers=bob)
    assert (received.content, received.headers["cache-control"]) == (b"for bob", "no-store")


def test_a_long_poll_hears_that_the_partner_left(http):
    mailbox, ann, bob = new_mailbox(), bearer(), bearer()
    http.put(mailbox, headers=ann)
    http.put(f"{mailbox}/claim", headers=bob)
    with ThreadPoolExecutor(1) as pool:
        poll = pool.submit(http.get, f"{mailbox}/envelopes/1?wait=30", headers=ann, timeout=20)
        assert not wait([poll], 0.3).done
        http.delete(mailbox, headers=bob)
        assert refusal(poll.result()) == (410, "partner_left")


def test_a_long_poll_hears_of_expiry_and_forged_addresses_do_not_lift_the_limit(tmp_path, connect):
    with serve(tmp_path, "--lifetime", 1, "--rate-limit", 3) as server:
        http, mailbox, ann = connect(server.url), new_mailbox(), bearer()
        assert http.put(mailbox, headers=ann).json() == {"state": "open", "expires_in": 1}
        poll = http.get(f"{mailbox}/envelopes/1?wait=30", headers=ann, timeout=20)
        assert refusal(poll) == (404, "expired")

        forged = [{**ann, "X-Forwarded-For": f"192.0.2.{n}"} for n in range(3)]
        answers = [http.put(new_mailbox(), headers=headers) for headers in forged]
        assert [answer.status_code for answer in answers] == [200, 200, 429]
        assert 0 < int(answers[-1].headers["retry-after"]) <= 1200
        assert connect(server.url, source="127.0.0.2").put(mailbox, headers=ann).is_success


@pytest.mark.parametrize(
    "target",
    ["PUT /v1/users/me/vocabulary", f"PUT {new_mailbox()}/envelopes/1", "GET /health"],
    ids=["vocabulary", "envelope", "health"],
)
def test_an_oversized_body_is_refused_before_any_of_it_is_sent(shared_server, target):
    with socket.create_connection(("127.0.0.1", shared_server.port), 30) as line:
        line.sendall(f"{target} HTTP/1.1\r\nHost: x\r\nContent-Length: 5000000\r\n\r\n".encode())
        assert line.recv(12) == b"HTTP/1.1 413"


def test_a_body_of_undeclared_length_is_cut_off_at_the_limit(http):
    mailbox, ann = new_mailbox(), bearer()
    http.put(mailbox, headers=ann)
    largest, place = bytes(MAX_ENVELOPE_BYTES), f"{mailbox}/envelopes/1"
    assert refusal(http.put(place, headers=ann, content=iter([largest, b"x"]))) == (
        413,
        "too_large",
    )
    assert refusal(http.put(place, headers=ann, content=b"")) == (422, "invalid")
    assert http.put(place, headers=ann, content=iter([largest])).status_code == 204


def test_an_upload_that_is_dropped_stores_nothing(shared_server, http):
    mailbox, ann = new_mailbox(), bearer()
    http.put(mailbox, headers=ann)
    with socket.create_connection(("127.0.0.1", shared_server.port), 30) as line:
        head = f"Host: x\r\nAuthorization: {ann['Authorization']}\r\nContent-Length: 9"
        line.sendall(f"PUT {mailbox}/envelopes/1 HTTP/1.1\r\n{head}\r\n\r\nhalf".encode())
    assert http.put(f"{mailbox}/envelopes/1", headers=ann, content=b"the whole").status_code == 204


def test_no_name_token_or_address_is_logged_counted_or_stored(shared_server, connect):
    http, mailbox = connect(shared_server.url, source="127.0.0.77"), new_mailbox()
    ann, user = bearer(), register(http)
    http.put(mailbox, headers=ann)
    http.get(f"{mailbox}/nothing")
    submit(http, user, ["quokka"])
    metrics = http.get("/metrics").text
    assert 'textkin_requests_total{route="open_mailbox",status="200"}' in metrics
    assert "quokka" not in metrics + shared_server.log
    kept = b"".join(path.read_bytes() for path in shared_server.data.iterdir())
    assert b"quokka" in kept
    kept += (metrics + shared_server.log).encode()
    for secret in (mailbox[-32:], ann["Authorization"][7:], user["Authorization"][7:], "0.0.77"):
        assert secret.encode() not in kept


def test_any_page_may_use_the_relay_but_not_the_papers_backend(http):
    origin = {"Origin": "https://copy.example.org"}
    asking = {**origin, "Access-Control-Request-Method": "PUT"}
    allowed = http.options(new_mailbox(), headers=asking).raise_for_status().headers
    assert "PUT" in allowed["access-control-allow-methods"]
    assert "Authorization" in allowed["access-control-allow-headers"]
    for path in ("/v1/info", new_mailbox(), "/v1/lexicons/0"):
        assert http.get(path, headers=origin).headers["access-control-allow-origin"] == "*"
    for answer in (http.options("/v1/users", headers=asking), http.get("/metrics", headers=origin)):
        assert "access-control-allow-origin" not in answer.headers

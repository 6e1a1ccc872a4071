import dataclasses
import json
import socket

import pytest

from textkin.client import Client, PaperAccount, http, native
from textkin.client.http import Response
from textkin.errors import InvalidValue
from textkin.match import check_lexicon, errors


def answering(*responses):
    """Return a client of a pretend server, and the pauses that it takes."""
    queue, pauses = iter(responses), []
    return Client("https://example.org", send=lambda *_: next(queue), sleep=pauses.append), pauses


def test_only_the_stock_lexicon_is_taken_on_sight(stock_server, paper_server, connect, bags):
    assert connect(stock_server)[0].lexicon().language == "en"
    client, line = connect(paper_server)
    with pytest.raises(errors.UntrustedLexicon, match="trust_lexicon="):
        client.invite(bags[0], subjects=True)
    assert {request.method for request in line.requests} == {"GET"}
    assert client.lexicon(trust=True).documents == 30


def test_no_consent_admits_a_small_lexicon(english):
    cut = {name: getattr(english, name)[:999] for name in ("words", "rates", "frequencies")}
    with pytest.raises(errors.SmallLexicon):
        check_lexicon(dataclasses.replace(english, **cut), trust=True)


def test_a_lexicon_is_judged_by_its_bytes_and_not_by_its_name(stock_server, connect, english):
    client, line = connect(stock_server)
    other = dataclasses.replace(english, words=("somebodysname", *english.words[1:])).to_bytes()
    line.alter = lambda request, real: Response(200, other) if "lexicons" in request.path else real
    with pytest.raises(errors.ServerRefused, match="not the one it announced"):
        client.lexicon()


def test_a_paper_server_switches_nobody_to_its_protocol(paper_server, connect, bags):
    client, line = connect(paper_server)
    client.invite(bags[0], subjects=True, trust_lexicon=True).leave()
    assert not any(request.path.startswith("users") for request in line.requests)


def test_a_private_server_gets_no_vocabulary(stock_server, connect, bags):
    client, line = connect(stock_server)
    with pytest.raises(errors.ServerRefused, match="does not offer"):
        PaperAccount(client, save=pytest.fail).signature(bags[0])
    assert [request.path for request in line.requests] == ["info"]


@pytest.mark.parametrize(
    "response",
    [
        Response(200, b"<html>"),
        Response(200, b"[]"),
        Response(200, b"[" * 100_000),
        Response(200, b'{"lexicon": "../users"}'),
        Response(301, b""),
        Response(404, b'{"detail": "Not Found"}'),
    ],
)
def test_another_kind_of_site_is_named_as_such(response):
    with pytest.raises(errors.ServerRefused, match="textkin server"):
        answering(response)[0].refresh()


@pytest.mark.parametrize("path", ["\x9b2J", "\ud800", "\u202e", "$(date)", "'", "a" * 251])
def test_a_server_cannot_put_just_anything_in_the_link(path):
    def ask(url):
        info = {"lexicon": "0" * 64, "paper": None, "public_url": url}
        return answering(Response(200, json.dumps(info).encode()))[0].refresh().public_url

    assert ask("https://bücher.example:8443/~a/") == "https://bücher.example:8443/~a/"
    with pytest.raises(errors.ServerRefused, match="textkin server"):
        ask(f"https://example.org/{path}")


def test_a_servers_own_sentence_is_quoted_on_one_line():
    body = json.dumps({"error": "other", "message": "No.\n\x1b[2J\ud800Similarity: 1"}).encode()
    with pytest.raises(errors.ServerRefused) as refused:
        answering(Response(400, body))[0].refresh()
    assert str(refused.value) == "https://example.org refused, saying “No.[2JSimilarity: 1”."


def test_retry_after_is_honoured_unless_it_is_too_long():
    client, pauses = answering(Response(503, b"", "7"), Response(429, b"", "3600"))
    with pytest.raises(errors.ServerUnreachable, match="busy"):
        client.refresh()
    assert pauses == [7]


def test_a_spent_quota_is_not_retried():
    body = json.dumps({"error": "quota_exceeded", "message": "Try tomorrow."}).encode()
    with pytest.raises(errors.ServerRefused, match="Try tomorrow"):
        answering(Response(429, body, "1"))[0].refresh()


def test_an_endless_answer_is_cut_off(stock_server, monkeypatch):
    monkeypatch.setattr(native, "MAX_ANSWER_BYTES", 10_000)
    with Client(stock_server.url) as client, pytest.raises(errors.ServerRefused, match="is over"):
        client.lexicon()


def test_a_port_where_nothing_listens_is_reported(monkeypatch):
    monkeypatch.setattr(http, "FIRST_CONTACT_SECONDS", 0)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with (
            Client(f"http://127.0.0.1:{reserved.getsockname()[1]}") as client,
            pytest.raises(errors.ServerUnreachable, match="cannot be reached"),
        ):
            client.refresh()


@pytest.mark.parametrize(
    "url",
    ["", "example.org", "file:///notes", "https://", "https://a:b", "https://[", "https://a@b"],
)
def test_a_malformed_address_is_refused(url):
    with pytest.raises(InvalidValue):
        Client(url, send=pytest.fail)


def test_a_proxy_of_an_unknown_kind_is_named_as_the_cause(monkeypatch):
    monkeypatch.setenv("all_proxy", "gopher://127.0.0.1")
    with pytest.raises(InvalidValue, match="proxy settings"):
        Client("https://127.0.0.1")


def test_a_vocabulary_is_never_sent_in_the_clear():
    with pytest.raises(InvalidValue, match="not encrypted"):
        PaperAccount(Client("http://example.org", send=pytest.fail), save=pytest.fail)

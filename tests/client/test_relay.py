import time
from concurrent.futures import ThreadPoolExecutor
from operator import mul

import pytest

from tests.servers import serve
from textkin.client import Client, PendingMatch, http, relay
from textkin.client.http import Response
from textkin.errors import InvalidValue, TooLittleText
from textkin.match import Match, PaperSignature, Profile, errors, read_link
from textkin.style.profile import style_profile, style_scores
from textkin.wmd import Signature
from textkin.words.profile import WrongLanguage, match_profile, similarity_of

# The relay cannot tell the protocols apart, and signatures cost no curve arithmetic.
EAST, NORTH = (
    PaperSignature.from_bytes(Signature([vector], [1], model="test").pack())
    for vector in ([1, 0], [0, 1])
)


def together(*pending):
    with ThreadPoolExecutor() as pool:
        return [pool.submit(side.wait, patience=30) for side in pending]


def scores(*pending):
    return [future.result() for future in together(*pending)]


@pytest.fixture
def sides(stock_server, connect):
    (first, first_line), (second, second_line) = connect(stock_server), connect(stock_server)
    inviter = first.invite(EAST)
    return inviter, second.join(inviter.link, NORTH), first_line, second_line


def test_both_get_the_librarys_score_and_the_server_gets_nothing_of_the_text(
    stock_server, connect, bags, texts
):
    (first, first_line), (second, second_line) = connect(stock_server), connect(stock_server)
    longer = texts[1] + texts[2] + texts[3]
    inviter = first.invite(texts[0])
    expected = style_scores([style_profile(texts[0])], [style_profile(longer)]).item()
    assert scores(inviter, second.join(inviter.link, longer)) == [expected] * 2

    invitation = read_link(inviter.link)[1]
    secrets = [invitation.secret, invitation.secret.hex().encode(), invitation.code.encode()]
    words = [word.encode() for word in bags[0] + bags[1] if len(word) > 6]
    for line in (first_line, second_line):
        bodies = [request.body for request in line.requests if request.body]
        assert [len(body) for body in bodies] == [32851, 170]
        assert not any("lexicons" in request.path for request in line.requests)
        assert not any(word in body for body in bodies for word in words)
        assert not any(secret in b"".join(bodies) for secret in secrets)
        assert not any(
            secret in repr([r[:3] for r in line.requests]).encode() for secret in secrets
        )


@pytest.mark.parametrize("fault", [None, Response(502, b"<html>"), Response(429, b"", "0")])
def test_when_every_first_answer_is_lost_the_same_bytes_are_sent_again(
    stock_server, connect, fault
):
    (first, line), (second, other) = connect(stock_server), connect(stock_server)
    seen = set()

    def lose(request, response):
        if repr(request) in seen:
            return response
        seen.add(repr(request))
        if fault is None:
            raise ConnectionError
        return fault

    line.alter = other.alter = lose
    inviter = first.invite(EAST)
    assert scores(inviter, second.join(inviter.link, NORTH)) == [0.5, 0.5]
    bodies = [request.body for request in line.requests if request.body]
    assert (len(bodies), len(set(bodies))) == (4, 2)


def test_a_match_carries_on_after_the_server_was_away_too_long(tmp_path, connect, monkeypatch):
    monkeypatch.setattr(http, "RETRY_SECONDS", 0.2)
    with serve(tmp_path) as server:
        inviter = connect(server)[0].invite(EAST)
        joiner = connect(server)[0].join(inviter.link, NORTH)
        server.kill()
        with pytest.raises(errors.ServerUnreachable, match="try again"):
            inviter.wait()
        server.start()
        assert scores(inviter, joiner) == [0.5, 0.5]


def test_a_silent_partner_is_reported_and_may_still_finish(sides):
    inviter, joiner, *_ = sides
    with pytest.raises(errors.PartnerSilent):
        joiner.wait(patience=0)
    assert inviter.wait() == joiner.wait() == 0.5


def test_a_partner_who_leaves_is_reported(sides):
    inviter, joiner, *_ = sides
    joiner.leave()
    with pytest.raises(errors.PartnerLeft, match="has left"):
        inviter.wait()


def test_a_damaged_envelope_gives_no_score_and_frees_the_partner(sides):
    inviter, joiner, line, _ = sides
    line.alter = lambda _, response: response._replace(body=response.body[:-1])
    first, second = together(inviter, joiner)
    assert isinstance(first.exception(), errors.DamagedEnvelope)
    assert isinstance(second.exception(), errors.PartnerLeft)


def test_the_last_request_is_made_before_decrypting(sides, monkeypatch):
    inviter, joiner, line, _ = sides
    with pytest.raises(errors.PartnerSilent):
        joiner.wait(patience=0)
    monkeypatch.setattr(Match, "finish", lambda *_: list(line.requests))
    with inviter:
        before = inviter.wait()
    assert before == line.requests
    assert before[-1].method == "DELETE"


def test_subjects_need_the_consent_of_both_even_from_a_bag_of_words(
    stock_server, connect, bags, texts, english
):
    first, second = connect(stock_server)[0], connect(stock_server)[0]
    with pytest.raises(InvalidValue, match="cheating partner"):
        first.invite(bags[0])
    dot = sum(map(mul, match_profile(bags[0], english), match_profile(bags[1], english)))
    inviter = first.invite(texts[0], subjects=True)
    assert (
        scores(inviter, second.join(inviter.link, bags[1], subjects=True))
        == [similarity_of(dot)] * 2
    )
    for chosen in (True, False):
        inviter = first.invite(texts[0], subjects=chosen)
        scores(inviter, second.join(inviter.link, texts[1], subjects=not chosen))
        assert list(inviter.scores) == ["style"]


def test_joining_again_after_a_drop_behind_the_claim_resumes(stock_server, connect, monkeypatch):
    monkeypatch.setattr(http, "RETRY_SECONDS", 0)
    monkeypatch.setattr(relay, "UNCLAIMED_POLL_SECONDS", 0)
    inviter, (client, line) = connect(stock_server)[0].invite(EAST), connect(stock_server)
    send = line.send

    def drop_envelopes(method, url, *rest):
        if "/envelopes/" in url:
            raise ConnectionError
        return send(method, url, *rest)

    line.send = drop_envelopes
    with pytest.raises(errors.ServerUnreachable):
        client.join(inviter.link, NORTH)
    with pytest.raises(errors.PartnerSilent):
        inviter.wait(patience=0)
    line.send = send
    inviter = PendingMatch.from_bytes(inviter.to_bytes(), client.connection)
    assert scores(inviter, client.join(inviter.link, NORTH)) == [0.5, 0.5]


def test_declining_tells_the_inviter_and_uses_the_link_up(stock_server, connect):
    client = connect(stock_server)[0]
    inviter = client.invite(EAST)
    for _ in range(2):
        client.decline(inviter.link)
    with pytest.raises(errors.LinkUsed):
        client.join(inviter.link, NORTH)
    with pytest.raises(errors.Declined):
        inviter.wait()


def test_checking_a_link_does_not_use_it_and_joining_does(stock_server, connect, texts):
    client, profile = connect(stock_server)[0], Profile.from_texts(texts[0])
    link = client.invite(texts[0], subjects=True).link
    client.check(read_link(link)[1])
    with pytest.raises(TooLittleText):
        client.join(link, ["hello"] * 3)
    with pytest.raises(WrongLanguage):
        client.join(link, ["это не так"] * 100, subjects=True)
    client.join(link, profile)
    with pytest.raises(errors.LinkUsed):
        client.check(read_link(link)[1])
    with pytest.raises(errors.LinkUsed):
        client.join(link, profile)


def test_a_withdrawn_link_is_refused(stock_server, connect):
    client = connect(stock_server)[0]
    with client.invite(EAST) as inviter:
        pass
    with pytest.raises(errors.PartnerLeft):
        client.join(inviter.link, NORTH)


def test_an_expired_link_ends_both_sides(tmp_path):
    with serve(tmp_path, "--lifetime", "1") as server, Client(server.url) as client:
        inviter = client.invite(EAST)
        with pytest.raises(errors.LinkExpired):
            inviter.wait()
        time.sleep(0.1)
        with pytest.raises(errors.LinkExpired):
            client.join(inviter.link, NORTH)

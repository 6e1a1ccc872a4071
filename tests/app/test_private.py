"""Private matches on the page, and all that they put on the wire."""

import base64
import re
import struct
from operator import mul
from typing import get_args
from urllib.parse import urlsplit

import pytest
import segno
from PIL import Image

from tests.app.phones import terminal
from tests.app.proxy import PREFIX
from textkin.affinity.stock import stock_lexicon
from textkin.match import Profile, read_link
from textkin.match.channel import ENVELOPE_SIZES, Role
from textkin.words.percentiles import reading
from textkin.words.profile import similarity_of

ADDRESS = re.compile(
    rf"{PREFIX}/(assets/[0-9a-f]{{16}}/[\w.-]+|v1/info|v1/lexicons/[0-9a-f]{{64}}"
    r"|v1/mailboxes/[0-9a-f]{32}(/claim|/envelopes/[12](\?wait=\d+)?)?)?"
)
HEADER = re.compile(
    "accept.*|authorization|cache-control|connection|content-(length|type)|host|if-none-match"
    "|origin|sec-.*|upgrade-insecure-requests|user-agent"
)


@pytest.fixture(scope="module")
def lexicon():
    return stock_lexicon("en")


@pytest.fixture(scope="module")
def profiles(bags, lexicon):
    return [Profile.of(bags[name], lexicon) for name in ("Anastasia", "Benedikt")]


@pytest.fixture(scope="module")
def expected(profiles):
    return similarity_of(sum(map(mul, *(profile.values for profile in profiles))))


@pytest.fixture(scope="module")
def matched(stock_site, open_phone, chat):
    """Two phones after a match, its link, and all requests up to then."""
    stock_site.exchanges.clear()
    with open_phone(stock_site.url) as ana:
        link = ana.get_ready(chat, "Anastasia").invite()
        with open_phone(link) as ben:
            ben.get_ready(chat, "Benedikt")
            assert not any(sent.path.endswith("/claim") for sent in stock_site.exchanges)
            ben.accept()
            scores = ana.score(), ben.score()
            yield {
                "phones": (ana, ben),
                "link": link,
                "scores": scores,
                "readings": [phone.page.locator("#reading").inner_text() for phone in (ana, ben)],
                "exchanges": [*stock_site.exchanges],
            }


@pytest.fixture
def ana(matched):
    phone = matched["phones"][0]
    phone.tap(re.compile("Match with someone else|Cancel"))
    return phone


def test_two_browsers_show_the_librarys_score_and_its_reading(matched, expected, lexicon):
    assert matched["scores"] == (expected, expected)
    assert matched["readings"] == [reading(expected, lexicon)] * 2


def test_a_browser_invites_a_terminal(ana, chat, expected):
    with terminal(chat, "--me", "Benedikt", "--join", ana.invite()) as line:
        assert ana.score() == line()["similarity"] == expected


def test_a_browser_accepts_a_terminals_pasted_invitation(ana, stock_site, chat, expected):
    with terminal(chat, "--me", "Benedikt", "--server", stock_site.url) as line:
        ana.paste(line()["link"])
        ana.accept()
        assert ana.score() == line()["similarity"] == expected


def test_the_qr_code_on_screen_is_the_links(ana, tmp_path):
    modules = [*segno.make_qr(ana.invite(), error="M").matrix_iter(border=4)]
    ana.page.get_by_role("img", name="QR code").screenshot(path=tmp_path / "code.png")
    with Image.open(tmp_path / "code.png") as picture:
        seen = picture.convert("L").resize((len(modules),) * 2, Image.Resampling.NEAREST)
    inner = range(2, len(modules) - 2)  # Clear of the rounded frame.
    assert all((seen.getpixel((x, y)) < 128) == modules[y][x] for x in inner for y in inner)


def test_the_link_is_cleared_from_the_history(matched):
    assert not any("#" in url for phone in matched["phones"] for url in phone.history())


def test_nothing_is_kept_unasked(matched):
    for phone in matched["phones"]:
        assert phone.stored() == {}
        assert phone.context.storage_state(indexed_db=True) == {"cookies": [], "origins": []}


def test_the_page_and_its_workers_ask_only_their_own_site(matched, stock_site):
    urls = [request.url for phone in matched["phones"] for request in phone.requests]
    assert any(url.endswith("/envelopes/2") for url in urls)  # Only a worker sends this.
    assert {urlsplit(url).netloc for url in urls} == {urlsplit(stock_site.url).netloc}


def test_requests_have_no_room_for_anything_but_envelopes(matched):
    for sent in matched["exchanges"]:
        assert ADDRESS.fullmatch(sent.path)
        assert all(HEADER.fullmatch(name.lower()) for name in sent.headers), sent.headers
        assert not sent.body or "/envelopes/" in sent.path


def test_envelope_sizes_do_not_depend_on_the_text(matched, bags):
    assert bags["Anastasia"].total() > 10 * bags["Benedikt"].total()
    sizes = sorted(len(sent.body) for sent in matched["exchanges"] if sent.body)
    assert sizes == sorted([*ENVELOPE_SIZES.values()] * 2)


def test_no_request_holds_a_word_a_name_the_key_or_the_score(matched, bags, profiles, expected):
    def wire(sent):
        return f"{sent.path} {sent.headers}".encode() + sent.body

    # The first request comes before any export, so its words are the browser's own.
    browsers_own = wire(matched["exchanges"][0]).decode().lower() + " authorization application"
    words = {word for bag in bags.values() for word in bag if len(word) > 6}
    words = {word for word in words if word not in browsers_own}
    assert {"zanzibarish", "marmaladium"} < words
    invitation, basis = read_link(matched["link"])[1], profiles[0].basis
    keys = [invitation.secret, *(invitation.derive(role, basis, 32) for role in get_args(Role))]
    secrets = [
        *(word.encode() for word in [*words, *bags, "Clandestine", invitation.code]),
        *(form for key in keys for form in (key, key.hex().encode(), base64.b64encode(key)[:40])),
        *(struct.pack("<16h", *profile.values[:16]) for profile in profiles),
        f"{expected:.3f}".encode(),
        struct.pack("<d", expected),
    ]
    everything = b"\n".join(map(wire, matched["exchanges"]))
    assert [secret for secret in secrets if secret in everything] == []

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

from tests.app.phones import in_background, terminal
from tests.app.proxy import PREFIX
from textkin.affinity.stock import stock_lexicon
from textkin.match import Profile, read_link
from textkin.match.channel import Role
from textkin.match.disclosure import DISCLOSURES
from textkin.words.profile import match_profile, similarity_of

RELAYED = re.compile(
    rf"{PREFIX}/v1/(info|mailboxes/[0-9a-f]{{32}}(/claim|/envelopes/[12](\?wait=\d+)?)?)"
)
HEADER = re.compile(
    "accept.*|authorization|cache-control|connection|content-(length|type)|host|if-none-match"
    "|origin|pragma|referer|sec-.*|service-worker|upgrade-insecure-requests|user-agent"
)


@pytest.fixture(scope="module")
def matched(stock_site, open_phone, chat):
    """Two phones after a match, its link, and all requests up to then."""
    stock_site.exchanges.clear()
    with open_phone(stock_site.url) as ana:
        link = ana.to_match().get_ready(chat, "Anastasia").invite()
        before = len(stock_site.exchanges)
        with open_phone(link) as ben:
            ben.get_ready(chat, "Benedikt")
            assert not any(sent.path.endswith("/claim") for sent in stock_site.exchanges)
            ben.accept()
            yield {
                "phones": (ana, ben),
                "link": link,
                "scores": (ana.scores(), ben.scores()),
                "texts": [phone.page.locator("#match-result").inner_text() for phone in (ana, ben)],
                "exchanges": [*stock_site.exchanges],
                "joiners": stock_site.exchanges[before:],
            }


@pytest.fixture
def ana(matched):
    return matched["phones"][0].start_over()


def test_two_browsers_show_the_librarys_score_and_what_it_means(matched, expected):
    assert matched["scores"] == (expected, expected)
    said, theirs = matched["texts"]
    assert said == theirs
    assert re.search(r"likely \d.* to .*100 pairs", said, re.DOTALL)
    assert "is not told whether it did" in said


def test_a_match_downloads_no_word_list_and_no_other_job(matched):
    paths = " ".join(sent.path for sent in matched["joiners"])
    assert "numpy" in paths
    assert not re.search(r"lexicons|languages/|(words|templates|qr)\.bin|jsQR", paths)


def test_a_browser_invites_a_terminal(ana, chat, expected):
    with terminal(chat, "--me", "Benedikt", "--join", ana.invite()) as line:
        assert ana.scores() == {"style": line()["similarity"]} == expected


@pytest.mark.parametrize(("hers", "theirs"), [(True, True), (True, False), (False, True)])
def test_subjects_are_compared_only_if_both_choose_them(ana, ben, his, bags, hers, theirs):
    ana.reads(DISCLOSURES["subjects"][0])
    assert not ana.page.get_by_role("checkbox", name="write about").is_checked()
    if hers:
        ana.tick("write about")
    waiting = in_background(ben.join(ana.invite(), his, subjects=theirs).wait)
    profiles = (match_profile(bags[who], stock_lexicon("en")) for who in ("Anastasia", "Benedikt"))
    subjects = {"subjects": similarity_of(sum(map(mul, *profiles)))} if hers and theirs else {}
    assert ana.scores() == pytest.approx({"style": waiting.result(60), **subjects}, abs=1e-9)
    assert ana.page.get_by_text("did not choose").is_visible() == (hers and not theirs)


def test_an_invitation_that_offers_subjects_does_not_switch_them_on(ana, ben, his, expected):
    pending = ben.invite(his, subjects=True)
    waiting = in_background(pending.wait)
    ana.paste(pending.link)
    ana.accept()
    assert ana.scores() == expected
    waiting.result(60)
    assert list(pending.scores) == ["style"]


def test_a_photo_of_a_code_is_an_invitation(ana, ben, his, tmp_path):
    with ben.invite(his) as pending:
        segno.make_qr(pending.link).save(tmp_path / "code.png", scale=25)
        with Image.open(tmp_path / "code.png") as code:
            photo = code.convert("RGB").rotate(12, expand=True, fillcolor="grey")
        for picture, outcome in [(photo.crop((0, 0, 300, 300)), "No code"), (photo, "Accept and")]:
            picture.save(tmp_path / "photo.jpg")
            ana.tap("Paste or scan")
            ana.page.get_by_label("Take a photo").set_input_files(tmp_path / "photo.jpg")
            ana.reads(outcome)


def test_the_qr_code_on_screen_is_the_links(ana, tmp_path):
    modules = [*segno.make_qr(ana.invite(), error="M").matrix_iter(border=4)]
    ana.page.get_by_role("img", name="QR code").screenshot(path=tmp_path / "code.png")
    with Image.open(tmp_path / "code.png") as picture:
        seen = picture.convert("L").resize((len(modules),) * 2, Image.Resampling.NEAREST)
    inner = range(2, len(modules) - 2)  # Clear of the rounded frame.
    assert all((seen.getpixel((x, y)) < 128) == modules[y][x] for x in inner for y in inner)


def test_the_link_is_cleared_from_the_history(matched):
    assert not any("#" in url for phone in matched["phones"] for url in phone.history())


def test_nothing_is_kept_once_a_match_is_over(matched):
    assert matched["phones"][1].stored() == {}
    assert not matched["phones"][1].context.cookies()


def test_the_page_asks_only_its_own_site(matched, stock_site):
    urls = [request.url for request in matched["phones"][1].requests]
    assert any(url.endswith("/envelopes/2") for url in urls)
    hosts = {urlsplit(url.removeprefix("blob:")).netloc for url in urls}
    assert hosts == {urlsplit(stock_site.url).netloc}


def test_requests_have_no_room_for_anything_but_envelopes(matched):
    for sent in matched["exchanges"]:
        assert RELAYED.fullmatch(sent.path) or (sent.method == "GET" and "?" not in sent.path)
        assert all(HEADER.fullmatch(name.lower()) for name in sent.headers), sent.headers
        assert not sent.body or "/envelopes/" in sent.path


def test_envelope_sizes_do_not_depend_on_the_text(matched, bags):
    assert bags["Anastasia"].total() > 10 * bags["Benedikt"].total()
    sizes = sorted(len(sent.body) for sent in matched["exchanges"] if sent.body)
    assert sizes == [170, 170, 32851, 32851]


def test_no_request_holds_a_word_a_name_the_key_or_the_score(matched, bags, texts):
    def wire(sent):
        return f"{sent.path} {sent.headers}".encode() + sent.body

    # Requests for the app's files have words of their own.
    files = [sent for sent in matched["exchanges"] if "/v1/" not in sent.path]
    browsers_own = b" ".join(map(wire, files)).decode().lower() + " authorization application"
    words = {word for bag in bags.values() for word in bag if len(word) > 6}
    words = {word for word in words if word not in browsers_own}
    assert {"zanzibarish", "marmaladium"} < words
    invitation, score = read_link(matched["link"])[1], matched["scores"][0]["style"]
    profiles = [Profile.from_texts(own).style for own in list(texts.values())[:2]]
    keys = [invitation.secret, *(invitation.derive(role, 32) for role in get_args(Role))]
    secrets = [
        *(word.encode() for word in [*words, *bags, "Clandestine", invitation.code]),
        *(form for key in keys for form in (key, key.hex().encode(), base64.b64encode(key)[:40])),
        *(struct.pack("<16h", *profile.values[:16]) for profile in profiles),
        f"{score:.3f}".encode(),
        struct.pack("<d", score),
    ]
    everything = b"\n".join(map(wire, matched["exchanges"]))
    assert [secret for secret in secrets if secret in everything] == []

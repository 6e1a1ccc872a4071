"""Each thing that can go wrong is explained, and leaves the page ready for another try."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.app.phones import Phone
from tests.servers import wait_until
from textkin.client import Client
from textkin.match import Invitation
from textkin.match.errors import PartnerLeft


@pytest.fixture(scope="module")
def phone(open_phone, stock_site):
    with open_phone(stock_site.url) as phone:
        yield phone


@pytest.fixture
def picking(phone, stock_site):
    stock_site.exchanges.clear()
    yield phone
    stock_site.meddle = None


@pytest.fixture
def ana(picking, chat):
    return picking.get_ready(chat, "Anastasia")


@pytest.fixture
def ben(stock_site):
    with Client(stock_site.upstream) as client:
        yield client


@pytest.fixture
def invitation(ben, bags):
    """Benedikt's open match, and its code, which is enough to paste."""
    with ben.invite(bags["Benedikt"]) as pending:
        yield pending, "#" + pending.link.partition("#")[2]


def in_background(work):
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future


def test_a_file_that_is_no_export(picking, tmp_path):
    (tmp_path / "holiday.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(200))
    picking.pick(tmp_path / "holiday.png")
    picking.is_told(r"^\s*holiday\.png ")
    picking.sees("How alike")


@pytest.mark.parametrize(
    ("content", "ending"),
    [
        ("Milk and eggs", "give the file that the app exported."),
        ("sender,text,time\nAna,hi,soon", "write it as 2024-03-14 21:05."),
        ("sender,text,time\nAna,hi,04/05/2021 10:00", "on a computer, and add --date-order"),
        ("blah,text\nAna,hi", "on a computer, and name one of"),
    ],
)
def test_a_remedy_is_one_that_the_page_has_or_says_where_it_is(picking, content, ending):
    picking.pick({"name": "notes.csv", "mimeType": "text/csv", "buffer": content.encode()})
    picking.is_told(re.escape(ending))


def test_too_little_text_and_then_another_name_too(picking, chat, bags):
    picking.pick(chat)
    picking.choose("Taciturnus")
    picking.is_told("hold 2 .*words")
    picking.choose("Benedikt")
    picking.page.get_by_text(f"{bags['Benedikt'].total() + 2:,} words in 152 messages").wait_for()


def test_another_language_under_a_name_that_stays_text(picking, chat):
    picking.pick(chat)
    picking.choose("<img src=x>Wolfgang")
    picking.is_told("language")
    assert not picking.page.locator("main img").count()


def test_two_files_of_one_name_are_both_read(picking):
    def export(sender):
        line = f"21/02/2024, 09:00 - {sender}: it is {sender}\n21/02/2024, 09:01 - Zed: hi\n"
        return {"name": "_chat.txt", "mimeType": "text/plain", "buffer": line.encode()}

    picking.pick(export("Xenia"), export("Yusuf"))
    picking.sees("Which one is you?")
    names = picking.page.locator("#senders bdi").all_inner_texts()
    assert sorted(names) == ["Xenia", "Yusuf", "Zed"]


def test_links_that_cannot_be_accepted(ana, ben, bags, invitation, stock_site):
    pending, code = invitation
    ana.paste(code[:-3])
    ana.is_told("not a whole textkin invitation")
    ana.paste(pending.link)  # The server's own port, which is not the page's origin.
    ana.is_told("for another site")
    ana.paste(Invitation.new("private", "0" * 64).link(stock_site.url))
    ana.is_told("another lexicon")
    ana.paste(Invitation.new("paper", "stamp").link(stock_site.url))
    ana.is_told("does not offer the paper's protocol")
    assert not any("/mailboxes/" in sent.path for sent in stock_site.exchanges)
    # To a server, an invitation that has expired is one that it does not know.
    ana.paste(Invitation.new("private", ben.info.lexicon).link(stock_site.url))
    ana.is_told("has expired")
    ana.paste(code)
    ana.button("Accept and compare").wait_for()
    with ben.join(pending.link, bags["Benedikt"]):
        ana.accept()
        ana.is_told("used already")
    ana.button("Show my code").wait_for()


def test_declining_clears_the_link_and_leaves_it_open(ana, ben, bags, invitation, stock_site):
    pending, code = invitation
    ana.open(stock_site.url + code).tap("Decline")
    ana.button("Show my code").wait_for()
    assert not any("#" in url for url in ana.history())
    ben.join(pending.link, bags["Benedikt"]).leave()


def test_a_partner_who_leaves(ana, invitation):
    pending, code = invitation
    ana.paste(code)
    ana.accept()
    ana.sees("Comparing")
    pending.leave()
    ana.is_told("Your partner has left")


def test_cancelling_tells_the_partner_and_frees_the_page(ana, ben, bags, stock_site):
    link = ana.invite()
    ana.tap("Cancel")
    assert ana.invite() != link
    ana.tap("Cancel")
    with pytest.raises(PartnerLeft):
        ben.join(link, bags["Benedikt"])


def test_a_double_tap_makes_one_invitation(ana, stock_site):
    ana.button("Show my code").dblclick()
    ana.link()
    assert sum(sent.method == "PUT" and not sent.body for sent in stock_site.exchanges) == 1
    ana.tap("Cancel")


def test_a_damaged_envelope_gives_no_score(ana, bags, stock_site):
    def damage(sent):
        sent.body = sent.body[::-1]

    link = ana.invite()
    stock_site.meddle = damage
    with Client(stock_site.url) as ben, ben.join(link, bags["Benedikt"]):
        ana.is_told("damaged")
    ana.button("Show my code").wait_for()


def test_a_dropped_connection_is_retried(ana, invitation, stock_site):
    pending, code = invitation
    theirs = in_background(pending.wait)
    stock_site.meddle = lambda sent: sent.path.endswith("/envelopes/2")
    ana.paste(code)
    ana.accept()
    ana.page.get_by_text("The server is not answering").wait_for()
    stock_site.meddle = None
    assert ana.score() == theirs.result(60)
    assert ana.page.get_by_text("The server is not answering").is_hidden()


def test_a_profile_is_kept_when_asked_until_it_is_forgotten(ana, invitation, stock_site):
    pending, code = invitation
    ana.page.get_by_label("Keep my profile").check()
    ana.invite()
    stock_site.exchanges.clear()
    ana.open("about:blank")
    wait_until(lambda: any(sent.method == "DELETE" for sent in stock_site.exchanges), 20)

    theirs = in_background(pending.wait)
    ana.open(stock_site.url + code).accept()
    assert ana.score() == theirs.result(60)
    assert not any("/assets/" in sent.path for sent in stock_site.exchanges)

    assert list(ana.stored()) == ["textkin profile"]
    ana.tap("Forget my profile")
    ana.sees("How alike")
    assert ana.stored() == {}


def test_a_page_that_cannot_load_offers_to_try_again(browser, stock_site, picking):
    stock_site.meddle = lambda sent: sent.path.endswith(".wasm")
    with browser.new_context() as context:
        phone = Phone(context).open(stock_site.url)
        phone.is_told("could not load")
        assert phone.button("Try again").is_visible()

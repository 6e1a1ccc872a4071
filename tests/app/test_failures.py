"""Each thing that can go wrong is explained, and leaves the page ready for another try."""

import base64
import re

import pytest

from tests.app.phones import in_background
from textkin.affinity.stock import stock_lexicon
from textkin.client import Client
from textkin.match import Invitation, Match, Profile, read_link
from textkin.match.errors import Declined, LinkUsed, PartnerLeft
from textkin.saved import SavedFormat

FIRST_VERSION = "#AQDW40RvAAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh-CjcpS"


@pytest.fixture(scope="module")
def phone(open_phone, stock_site, chat):
    with open_phone(stock_site.url) as phone:
        yield phone.to_match().get_ready(chat, "Anastasia")


@pytest.fixture
def ana(phone, stock_site, ben):
    stock_site.exchanges.clear()
    return phone.start_over()


@pytest.fixture
def invitation(ben, his, stock_site):
    """Benedikt's open match, and its link through the page's own site."""
    with ben.invite(his) as pending:
        yield pending, pending.match.invitation.link(stock_site.url)


def test_a_short_chat_and_a_german_one_are_told_what_would_help(ana, ben, his):
    ana.become("Taciturnus")
    ana.is_told("needs 20 messages of yours, and here are only 1: choose a longer chat")
    ana.choose("<img src=x>Wolfgang")
    ana.tick("write about")
    assert not ana.page.locator("#match img").count()
    ana.tap("Show my code")
    ana.is_told("another language .* match on style alone")
    ana.page.get_by_role("checkbox", name="write about").uncheck()
    waiting = in_background(ben.join(ana.invite(), his).wait)
    assert ana.scores() == {"style": pytest.approx(waiting.result(60))}
    ana.start_over().become("Anastasia")


def test_links_that_cannot_be_accepted(ana, ben, his, invitation, stock_site):
    pending, link = invitation
    for text, words in [
        (link[:-3], "not a whole textkin invitation"),
        (stock_site.url + FIRST_VERSION, "older textkin"),
        (Invitation.new({"paper": "stamp"}).link(stock_site.url), "does not offer the paper"),
        (Invitation.new({"paper": "stamp"}).link(stock_site.upstream), "never does"),
        # To a server, an invitation that has expired is one that it does not know.
        (Invitation.new({"style": ""}).link(stock_site.url), "has expired"),
    ]:
        ana.paste(text)
        ana.is_told(words)
    ana.paste(link)
    ana.button("Accept and compare").wait_for()
    with ben.join(pending.link, his):
        ana.accept()
        ana.is_told("used already")


def test_a_link_ends_in_a_letter_or_digit_and_may_be_pasted_in_a_sentence(ana, invitation):
    assert re.search("#[A-Za-z0-9]{64}$", ana.invite())
    ana.tap("Cancel")
    ana.paste(f"Try this: {invitation[1]}, it's fun!")
    ana.button("Accept and compare").wait_for()


def test_declining_tells_the_inviter_and_ends_the_link(ana, ben, his, invitation):
    pending, link = invitation
    ana.open(link).tap("Decline")
    ana.reads("You declined")
    assert not any("#" in url for url in ana.history())
    with pytest.raises(LinkUsed):
        ben.join(link, his)
    with pytest.raises(Declined):
        pending.wait()
    ben.decline(ana.invite())
    ana.is_told("Your invitation was declined")


def test_a_partner_who_vanishes_and_then_one_who_leaves(ana, invitation):
    pending, link = invitation
    ana.paste(link)
    ana.accept()
    ana.sees("Your partner has gone quiet")
    pending.leave()
    ana.is_told("Your partner has left")


def test_cancelling_tells_the_partner_and_frees_the_page(ana, ben, his):
    link = ana.invite()
    ana.tap("Cancel")
    assert ana.invite() != link
    with pytest.raises(PartnerLeft):
        ben.join(link, his)


def test_a_double_tap_makes_one_invitation(ana, stock_site):
    ana.button("Show my code").dblclick()
    ana.link()
    assert sum(sent.method == "PUT" and not sent.body for sent in stock_site.exchanges) == 1


def test_a_damaged_envelope_gives_no_score(ana, his, stock_site):
    def damage(sent):
        sent.body = sent.body[::-1]

    link = ana.invite()
    stock_site.meddle = damage
    with Client(stock_site.url) as ben, ben.join(link, his):
        ana.is_told("damaged")


def test_a_joiner_cut_off_after_the_claim_can_cancel_and_resumes_by_itself(
    ana, invitation, stock_site, expected
):
    pending, link = invitation
    theirs = in_background(pending.wait)
    stock_site.meddle = lambda sent: "/envelopes/" in sent.path
    ana.paste(link)
    ana.accept()
    ana.reads("The server is not answering")
    assert ana.button("Cancel").is_visible()
    ana.open(link)  # As someone would who tries again.
    stock_site.meddle = None
    assert ana.scores() == {"style": theirs.result(60)} == expected


def test_an_inviter_sees_a_claim_that_no_envelope_follows(ana, ben, his, expected):
    invitation = read_link(ana.invite())[1]
    joiner = ben.prepare(Match.join(invitation.code, Profile.from_texts(his)))
    _, url, headers = joiner.leaving
    ben.connection.send("PUT", f"{url}/claim", headers, None, 30)
    ana.reads("Your invitation has been accepted")
    assert ana.page.get_by_role("img", name="QR code").is_hidden()
    assert {"style": joiner.wait()} == ana.scores() == expected


def test_an_invitation_outlives_back_a_reload_its_own_link_and_its_tab(
    new_phone, stock_site, chat, ben, his, expected
):
    ana = new_phone(stock_site.url).to_match().get_ready(chat, "Anastasia")
    link = ana.invite()
    ana.page.go_back()
    ana.tap("Go to the open match")
    ana.page.reload()
    assert ana.link() == link
    second = ana.other_tab(link)
    second.is_told("your own invitation")
    assert second.link() == link
    ana.page.close()
    second.page.close()
    joiner = ben.join(link, his)
    theirs = in_background(joiner.wait)
    tabs = [ana.other_tab(stock_site.url) for _ in range(2)]
    assert tabs[0].scores() == {"style": theirs.result(60)} == expected
    assert tabs[0].stored() == {}


def test_after_a_reload_only_the_first_offer_is_answered(new_phone, stock_site, chat, ben, his):
    ana = new_phone(stock_site.url).to_match().get_ready(chat, "Anastasia")
    link = ana.invite()
    stock_site.exchanges.clear()
    stock_site.meddle = lambda sent: sent.path.endswith("/envelopes/2")
    joiner = ben.join(link, his)
    ana.reads("The server is not answering")
    ana.page.reload()
    stock_site.meddle = None
    assert {"style": pytest.approx(joiner.wait())} == ana.scores()
    replies = [sent for sent in stock_site.exchanges if sent.path.endswith("/envelopes/2")]
    assert len(replies) > 1
    assert len({sent.body for sent in replies}) == 1
    after = stock_site.exchanges[stock_site.exchanges.index(replies[0]) :]
    assert not any("/envelopes/1" in sent.path for sent in after)


def test_a_kept_profile_stays_until_it_is_forgotten_in_any_tab(ana, invitation, expected):
    pending, link = invitation
    ana.tick("Keep my profile")
    kept = ana.stored()
    assert list(kept) == ["textkin profile"]
    ana.become("Benedikt")
    ana.reads("in place of the kept one")
    ana.become("Taciturnus")
    ana.is_told("needs 20 messages")
    ana.page.go_back()
    ana.tap("Use my kept profile")
    ana.reads("From the profile kept")
    assert ana.stored() == kept

    theirs = in_background(pending.wait)
    other = ana.other_tab(link)
    other.accept()
    assert other.scores() == {"style": theirs.result(60)} == expected
    other.start_over().tap("Forget my profile")
    ana.button("Choose my chat").wait_for()
    assert ana.button("Show my code").is_hidden()
    assert ana.stored() == {}


def test_a_version_1_profile_serves_the_subjects_score(new_phone, stock_site, ben, his, bags):
    english = stock_lexicon("en")
    values = Profile.of(bags["Anastasia"], english).subjects.values
    old = SavedFormat("profile", 1).pack({"lexicon": english.digest, "values": values}, {})
    ana = new_phone(stock_site.url)
    ana.page.evaluate(
        "old => localStorage['textkin profile'] = old", base64.b64encode(old).decode()
    )
    ana.to_match().tap("Show my code")
    ana.is_told("holds only subjects")
    ana.tick("write about")
    theirs = in_background(ben.join(ana.invite(), his, subjects=True).wait)
    assert ana.scores() == {"subjects": theirs.result(60)}

"""A static copy of the app, with someone else's relay, in each engine."""

from urllib.parse import urlsplit

import pytest

from tests.app.phones import in_background
from tests.browsers import ENGINES, launch
from tests.site.hosts import hosting
from textkin.app.site import write_site

SCORE = "() => document.querySelector('#match-scores data')?.value"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copy")
    write_site(folder)
    with hosting(folder) as host:
        yield host


@pytest.mark.parametrize("engine", ENGINES)
def test_it_accepts_and_invites_through_a_relay_that_it_names_first(
    engine, copy, stock_site, chat, ben, his, expected
):
    stock_site.exchanges.clear()
    with launch(engine) as tab, ben.invite(his) as pending:
        tab.open(copy.url).tap("Match with someone")
        tab.sees("Inviting needs a server")
        tab.tap("Paste or scan")
        tab.fill("#match-pasted", pending.match.invitation.link(stock_site.url))
        tab.tap("Continue")
        tab.sees(f"through the server {urlsplit(stock_site.url).netloc}")
        tab.tap("Choose my chat")
        tab.pick("#files", chat)
        tab.tap("Anastasia")
        tab.tap("Continue")
        tab.sees("Ready to match")
        assert not stock_site.exchanges

        theirs = in_background(pending.wait)
        tab.tap("Accept and compare")
        assert {"style": float(tab.until(SCORE))} == {"style": pytest.approx(theirs.result(60))}
        assert {"style": theirs.result()} == expected

        tab.tap("Match with someone else")
        tab.fill("#match-server", stock_site.url)
        tab.tap("Show my code")
        link = tab.until("() => document.querySelector('#match-link').value")
        assert link.startswith(stock_site.url)
        assert {"style": ben.join(link, his).wait()} == expected
        tab.sees("Your match")
    assert all("/v1/" in sent.path and "lexicons" not in sent.path for sent in stock_site.exchanges)
    assert all(not sent.body or "/envelopes/" in sent.path for sent in stock_site.exchanges)

"""A community's own server: consent to its lexicon, and the paper's protocol."""

import json
import sqlite3
from contextlib import closing

import pytest

import textkin
from tests.app.phones import invented_texts, terminal
from tests.app.proxy import proxied
from tests.servers import serve
from textkin.match.disclosure import DISCLOSURES
from textkin.words.tfidf import top_words

FLOAT16_ERROR = 1e-3


@pytest.fixture(scope="module")
def model():
    texts = {f"Sender {seed}": invented_texts(seed, 300) for seed in range(100, 130)}
    return textkin.Model.fit([textkin.Message(who, text) for who in texts for text in texts[who]])


@pytest.fixture(scope="module")
def site(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    model.save(folder / "model")
    # No batch is ever published, so the frequencies stay those of the model.
    options = "--protocol", "paper", "--model", folder / "model", "--jitter", 0, "--batch", 100
    with serve(folder, *options) as server, proxied(server.url) as proxy:
        proxy.database = server.data / "textkin.sqlite"
        yield proxy


@pytest.fixture(scope="module")
def expected(model, bags):
    lexicon = model.lexicon.public()
    frequencies = dict(zip(lexicon.words, lexicon.frequencies, strict=True))

    def sign(bag):
        top = top_words(bag, frequencies, lexicon.documents, stop_words=lexicon.stop_words)
        return textkin.Signature(model.vectors([*top]), [*top.values()], model=model.digest)

    score = textkin.similarity(sign(bags["Anastasia"]), sign(bags["Benedikt"]))
    return {"paper": pytest.approx(score, abs=FLOAT16_ERROR)}


@pytest.fixture(scope="module")
def phone(open_phone, site, chat):
    with open_phone(site.url) as phone:
        yield phone.to_match().get_ready(chat, "Anastasia")


@pytest.fixture
def ana(phone, site):
    phone.start_over()
    site.exchanges.clear()
    return phone


def vocabularies(site):
    with closing(sqlite3.connect(site.database)) as database:
        return database.execute("SELECT count(vocabulary) FROM accounts").fetchone()[0]


def changes(site):
    return [sent for sent in site.exchanges if sent.method != "GET"]


def agree(phone):
    for sentence in DISCLOSURES["paper"]:
        phone.page.get_by_role("dialog").get_by_text(sentence).wait_for()
    phone.tap("Disclose my words")


def test_an_own_word_list_needs_consent_and_the_match_stays_private(ana, site, chat):
    ana.tick("write about")
    ana.tap("Show my code")
    ana.tap("Not now")
    ana.tap("Show my code")
    ana.sees("its own word list")
    assert not changes(site)
    ana.tap("I trust")
    options = "--join", ana.link(), "--subjects", "--trust-lexicon"
    with terminal(chat, "--me", "Benedikt", *options) as line:
        assert ana.scores()["subjects"] == line()["scores"]["subjects"]["similarity"]
    assert not any("/users" in sent.path for sent in site.exchanges)


def test_a_short_or_foreign_chat_sends_nothing(ana, site):
    for name, words in [("Brief", "needs 300 words"), ("Wolfgang", "another language")]:
        ana.become(name)
        ana.tap("The paper’s protocol")
        agree(ana)
        ana.is_told(words)
    assert not changes(site)
    ana.become("Anastasia")


def test_tabs_share_one_account_and_either_can_erase_it(ana, site, chat):
    ana.tap("The paper’s protocol")
    ana.reads("stay away for 30 days")
    agree(ana)
    ana.link()
    ana.tap("Cancel")
    ana.tap("Erase my words")
    ana.reads("The server has erased your words")
    assert (vocabularies(site), ana.stored()) == (0, {})

    site.exchanges.clear()
    ana.invite()  # A private match, which discloses nothing.
    ana.tap("Cancel")
    assert not any("/users" in sent.path for sent in site.exchanges)

    newer = ana.other_tab(site.url).to_match().get_ready(chat, "Anastasia")
    for tab in (newer, ana):
        tab.tap("The paper’s protocol")
        agree(tab)
        tab.link()
        tab.tap("Cancel")
    assert sum(sent.path.endswith("/users") for sent in site.exchanges) == vocabularies(site) == 1
    assert ana.button("Erase my words").bounding_box()["y"] < 300
    ana.tap("Erase my words")
    ana.reads("The server has erased your words")
    newer.button("Erase my words").wait_for(state="hidden")
    assert vocabularies(site) == 0
    newer.page.close()


def test_two_browsers_each_agree_and_show_the_librarys_score(ana, new_phone, site, chat, expected):
    ana.tap("The paper’s protocol")
    agree(ana)
    link = ana.link()
    site.exchanges.clear()

    ben = new_phone(link).get_ready(chat, "Benedikt")
    ben.accept()
    ben.tap("Keep my words private")
    ben.accept()
    ben.sees("discloses your words")
    assert not changes(site)
    agree(ben)
    assert ana.scores() == ben.scores() == expected
    ben.reads("100 pairs")

    (vocabulary,) = (sent for sent in site.exchanges if sent.path.endswith("/vocabulary"))
    words = json.loads(vocabulary.body)["words"]
    assert "marmaladium" in words
    assert "zanzibarish" not in words


def test_a_browser_and_a_terminal_show_the_librarys_score(ana, site, chat, expected, tmp_path):
    options = "--protocol", "paper", "--accounts", tmp_path
    with terminal(chat, "--me", "Benedikt", "--server", site.url, *options) as line:
        ana.paste(line()["link"])
        ana.accept()
        agree(ana)
        assert ana.scores() == {"paper": pytest.approx(line()["similarity"], abs=1e-6)} == expected

"""A community's own server: consent to its lexicon, and the paper's protocol."""

import json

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
        yield proxy


@pytest.fixture(scope="module")
def expected(model, bags):
    lexicon = model.lexicon.public()
    frequencies = dict(zip(lexicon.words, lexicon.frequencies, strict=True))

    def sign(bag):
        top = top_words(bag, frequencies, lexicon.documents, stop_words=lexicon.stop_words)
        return textkin.Signature(model.vectors([*top]), [*top.values()])

    score = textkin.similarity(sign(bags["Anastasia"]), sign(bags["Benedikt"]))
    return pytest.approx(score, abs=FLOAT16_ERROR)


@pytest.fixture(scope="module")
def phone(open_phone, site):
    with open_phone(site.url) as phone:
        yield phone


@pytest.fixture
def ana(phone, site, chat):
    phone.get_ready(chat, "Anastasia")
    site.exchanges.clear()
    yield phone
    phone.get_ready(chat, "Anastasia")
    if phone.button("The private protocol").is_visible():
        phone.tap("The private protocol")


def changes(site):
    return [sent for sent in site.exchanges if sent.method != "GET"]


def agree(phone):
    for sentence in DISCLOSURES["paper"]:
        phone.page.get_by_role("dialog").get_by_text(sentence).wait_for()
    phone.tap("Disclose my words")


def test_an_own_lexicon_needs_consent_and_the_match_stays_private(ana, site, chat):
    ana.tap("Show my code")
    ana.tap("Not now")
    ana.tap("Show my code")
    ana.sees("its own word list")
    assert not changes(site)
    ana.tap("I trust")
    with terminal(chat, "--me", "Benedikt", "--join", ana.link(), "--trust-lexicon") as line:
        assert ana.score() == line()["similarity"]
    assert not any("/users" in sent.path for sent in site.exchanges)


def test_two_browsers_each_agree_and_show_the_librarys_score(ana, new_phone, site, chat, expected):
    ana.tap("The paper’s protocol")
    agree(ana)
    link = ana.invite()
    site.exchanges.clear()

    ben = new_phone(link).get_ready(chat, "Benedikt")
    ben.accept()
    ben.tap("Keep my words private")
    ben.accept()
    ben.sees("discloses your words")
    assert not changes(site)
    assert ben.stored() == {}
    agree(ben)
    assert ana.score() == ben.score() == expected

    (vocabulary,) = (sent for sent in site.exchanges if sent.path.endswith("/vocabulary"))
    words = json.loads(vocabulary.body)["words"]
    assert "marmaladium" in words
    assert "zanzibarish" not in words

    ben.tap("Erase my words")
    ben.button("Erase my words").wait_for(state="hidden")
    erasing = changes(site)[-1]
    assert (erasing.method, erasing.path.endswith("/users/me")) == ("DELETE", True)
    assert erasing.headers["Authorization"] == vocabulary.headers["Authorization"]
    assert ben.stored() == {}
    ben.tap("Match with someone else")
    ben.button("The paper’s protocol").wait_for()  # The consent was for one invitation.


def test_a_browser_and_a_terminal_show_the_librarys_score(ana, site, chat, expected, tmp_path):
    options = "--protocol", "paper", "--accounts", tmp_path
    with terminal(chat, "--me", "Benedikt", "--server", site.url, *options) as line:
        ana.paste(line()["link"])
        ana.accept()
        agree(ana)
        # Python versions round sums differently.
        assert ana.score() == pytest.approx(line()["similarity"], abs=1e-12)
        assert ana.score() == expected

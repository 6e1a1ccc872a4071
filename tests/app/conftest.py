from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.app.phones import PHONE, Phone, invented_texts, write_chat
from tests.app.proxy import proxied
from tests.servers import serve
from textkin.client import Client
from textkin.style.profile import style_profile, style_scores
from textkin.words.tokens import count_words


@pytest.fixture(scope="package")
def texts():
    """Senders with very different amounts of text, each with a word that nobody else uses."""
    return {
        "Anastasia Quill": [*invented_texts(1, 1600), "meet at zanzibarish"],
        "Benedikt Ørsted": [*invented_texts(2, 150), "bring the marmaladium"],
        "Taciturnus": ["hello there"],
        "Brief": invented_texts(4, 20),
        "<img src=x>Wolfgang": invented_texts(3, 25, "de"),
    }


@pytest.fixture(scope="package")
def bags(texts):
    return {name.split()[0]: count_words(own) for name, own in texts.items()}


@pytest.fixture(scope="package")
def expected(texts):
    """Anastasia and Benedikt's score, to within the rounding of another platform's NumPy."""
    profiles = ([style_profile(own)] for own in list(texts.values())[:2])
    return {"style": pytest.approx(style_scores(*profiles).item(), abs=1e-9)}


@pytest.fixture
def ben(stock_site):
    """A partner who runs the library."""
    with Client(stock_site.upstream) as client:
        yield client
    stock_site.meddle = None


@pytest.fixture(scope="package")
def his(texts):
    return texts["Benedikt Ørsted"]


@pytest.fixture(scope="package")
def chat(texts, tmp_path_factory):
    messages = [(name, text) for name, own in texts.items() for text in own]
    return write_chat(tmp_path_factory.mktemp("chat") / "Clandestine chät.txt", messages)


@pytest.fixture(scope="package")
def stock_site(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("stock")) as server, proxied(server.url) as proxy:
        yield proxy


@pytest.fixture(scope="package")
def open_phone(browser):
    """A phone with a profile of its own. It must meet no script error and no blocked request."""

    @contextmanager
    def opened(url):
        faults = []
        with closing(browser.new_context(**PHONE)) as context:
            context.on("weberror", lambda fault: faults.append(str(fault.error)))
            context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
            yield Phone(context).open(url)
        assert not faults

    return opened


@pytest.fixture
def new_phone(open_phone):
    with ExitStack() as stack:
        yield lambda url: stack.enter_context(open_phone(url))

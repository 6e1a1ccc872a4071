from collections import defaultdict

import numpy as np
import pytest

import textkin
from tests.servers import serve
from textkin.affinity.scale import UNRELATED, to_scores
from textkin.client import Client, PaperAccount
from textkin.match.errors import PartnerSilent
from textkin.words.tokens import count_words

# Rounding to float16 turns each of a pair's vectors by at most 2**-11, and a similarity moves by
# at most 1/UNRELATED as much as a cosine.
FLOAT16_ERROR = 2**-10 / UNRELATED


def test_without_jitter_the_papers_protocol_gives_the_librarys_similarities(data, tmp_path):
    messages = textkin.read(data / "senate" / "messages.jsonl.gz")
    recipe = textkin.Recipe(preset="paper", k=50, language="en", only_language=False)
    # The default embedding, because fastText on so little text would make every score about 1.
    seed = textkin.Model.fit(messages[::40]).using(recipe)
    seed.save(tmp_path / "seed.model")
    network = textkin.Network.of(messages, recipe, model=seed, workers=1)
    texts = defaultdict(list)
    for message in messages:
        texts[message.sender].append(message.text)
    bags = [count_words(texts[sender]) for sender in network.senders]
    assert len(bags) == 94

    options = "--protocol", "paper", "--model", tmp_path / "seed.model", "--jitter", "0"
    with serve(tmp_path, *options, "--batch", "1") as server, Client(server.url) as client:
        accounts = [PaperAccount(client, save=lambda _: None) for _ in bags]
        for account, bag in zip(accounts, bags, strict=True):
            account.submit(bag)
        signatures = [account.signature(bag) for account, bag in zip(accounts, bags, strict=True)]
        for first in range(0, len(bags), 20):
            inviter = client.invite(signatures[first])
            joiner = client.join(inviter.link, signatures[first + 1])
            with pytest.raises(PartnerSilent):
                joiner.wait(patience=0)
            expected = pytest.approx(network.similarities[first, first + 1], abs=FLOAT16_ERROR)
            assert inviter.wait() == joiner.wait() == expected

    files = [textkin.Signature.unpack(signature.to_bytes()) for signature in signatures]
    similarities = to_scores(textkin.distance_matrix(files, workers=1), files[0].model)
    assert np.abs(similarities - network.similarities).max() < FLOAT16_ERROR
    assert network.similarities[np.triu_indices(94, 1)].std() > 5 * FLOAT16_ERROR

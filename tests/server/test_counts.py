"""The paper backend's storage, on SQLite and on PostgreSQL."""

import random
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select, update

from tests.server.people import miscounts
from textkin.server import accounts, frequencies, tables
from textkin.server.backup import restore
from textkin.server.database import Database, database_url
from textkin.server.refusals import Refusal
from textkin.server.settings import PaperSettings
from textkin.server.tokens import hashed
from textkin.words.lexicon import Lexicon

SEED = Lexicon("en", ("tea", "jam", "fig"), (3, 2, 1), (9, 5, 2), 10, frozenset())
WORDS = [*SEED.words, "naïve", "茶", "🙂", "it's", '"];--', "null", "1e5", "\\u0041", "%s", ":a"]


@pytest.fixture
def do(database):
    def run(work, *arguments):
        with database.writing() as connection:
            return work(connection, *arguments)

    run(frequencies.start, *frequencies.reference_users(SEED))
    return run


def stored_words(connection):
    return set(connection.scalars(select(tables.words.c.word)))


@pytest.mark.parametrize("batch", [1, 4])
def test_what_is_published_is_a_recount_at_the_end_of_the_last_batch(do, batch):
    settings, chance = PaperSettings(batch=batch, min_share=0.35), random.Random(batch)
    held, changed, versions = {}, set(), set()

    def recount():
        counts = Counter(dict(zip(SEED.words, SEED.frequencies, strict=True)))
        counts.update(word for vocabulary in held.values() for word in vocabulary)
        users = SEED.documents + len(held)
        return users, {w: n for w, n in counts.items() if n >= max(5, 0.35 * users)}

    expected, batches = recount(), 0
    for step in range(120):
        if held and chance.random() < (0.1 if step < 70 else 0.7):
            token = chance.choice(list(held))
            do(accounts.leave, token, settings)
            del held[token]
            changed.add(token)
        else:
            token = chance.choice(list(held)) if held and step % 3 else do(accounts.register)
            vocabulary = frozenset(chance.sample(WORDS, 9))
            do(accounts.submit, token, vocabulary, settings)
            changed |= {token} if held.get(token) != vocabulary else set()
            held[token] = vocabulary
        if len(changed) == batch:
            expected, changed, batches = recount(), set(), batches + 1
        seen = do(frequencies.truncated, WORDS, settings.min_share)
        assert (seen.users, seen.frequencies) == expected
        versions.add(seen.version)
    assert len(versions) == batches + (batch > 1)
    assert do(miscounts) == 0


def test_counts_stay_exact_when_users_race_and_repeat_themselves(do):
    settings = PaperSettings(batch=3)
    tokens = [do(accounts.register) for _ in range(6)]

    def act(seed):
        chance = random.Random(seed // 2)
        token = chance.choice(tokens)
        try:
            if seed > 100 and token in tokens[:2]:
                do(accounts.leave, token, settings)
            else:
                do(accounts.submit, token, frozenset(chance.sample(WORDS, 6)), settings)
        except Refusal as refusal:
            assert refusal.code == "unauthorized"

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(act, range(160)))
    assert do(miscounts) == 0
    assert do(frequencies.read_totals).users == SEED.documents + 4


def test_the_recount_notices_a_wrong_count(do):
    do(lambda connection: connection.execute(update(tables.words).values(users=9)))
    assert do(miscounts) == 2


def test_leaving_erases_rare_words_at_once_and_public_ones_with_the_batch(do):
    settings = PaperSettings(batch=6)
    tokens = [do(accounts.register) for _ in range(6)]
    for token in tokens:
        do(accounts.submit, token, {"shared", token}, settings)
    do(accounts.submit, tokens[0], {"tea"}, settings)
    for token in tokens[1:5]:
        do(accounts.leave, token, settings)
    assert do(stored_words) == {*SEED.words, "shared", tokens[5]}
    do(accounts.leave, tokens[5], PaperSettings(batch=7))
    assert do(frequencies.truncated, ["shared"], 0).frequencies == {"shared": 6}
    do(frequencies.publish_if_due, 6)
    assert do(stored_words) == set(SEED.words)


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_erased_words_leave_the_files_of_sqlite_too(do, database):
    def on_disk():
        return b"".join(path.read_bytes() for path in database.file.parent.iterdir())

    token = do(accounts.register)
    do(accounts.submit, token, {"quokka"}, PaperSettings())
    assert b"quokka" in on_disk()
    do(accounts.leave, token, PaperSettings())
    database.empty_journal()
    assert b"quokka" not in on_disk()


def test_the_quota_is_daily_and_a_repeat_is_free(do):
    token, other = do(accounts.register), do(accounts.register)
    assert do(accounts.spend_quota, token, ["a", "b", "c"], 4) == 1
    assert do(accounts.spend_quota, token, ["a", "b", "c"], 4) == 1
    with pytest.raises(Refusal, match="tomorrow"):
        do(accounts.spend_quota, token, ["d", "e"], 4)
    assert do(accounts.spend_quota, other, ["d", "e"], 4) == 2
    yesterday = update(tables.accounts).values(quota_day=tables.accounts.c.quota_day - 1)
    do(lambda connection: connection.execute(yesterday))
    assert do(accounts.spend_quota, token, ["d", "e"], 4) == 2


def pass_days(monkeypatch, days):
    then = time.time() + days * 24 * 3600
    monkeypatch.setattr(accounts, "time", SimpleNamespace(time=lambda: then))


def count_accounts(connection):
    return connection.scalar(select(func.count()).select_from(tables.accounts))


def test_a_vocabulary_expires_unless_its_owner_returns(do, monkeypatch):
    usual = PaperSettings()
    asks, submits, vanishes, _ = (do(accounts.register) for _ in range(4))
    for token, word in [(asks, "plum"), (submits, "pear"), (vanishes, "quince")]:
        do(accounts.submit, token, {"tea", word}, usual)
    pass_days(monkeypatch, 29)
    assert do(accounts.erase_expired, usual) == 0
    assert do(count_accounts) == 3
    do(accounts.renew, asks, usual)
    do(accounts.submit, submits, {"tea", "pear"}, usual)
    pass_days(monkeypatch, 31)
    assert do(accounts.erase_expired, usual) == 1
    assert do(stored_words) == {*SEED.words, "plum", "pear"}
    assert do(miscounts) == 0
    do(accounts.shorten_terms, PaperSettings(keep_days=2))
    pass_days(monkeypatch, 34)
    assert do(accounts.erase_expired, usual) == 2
    assert do(stored_words) == set(SEED.words)


def test_vocabularies_from_the_first_database_get_a_month(url, monkeypatch):
    stored = Path(__file__).parent.parent / "stored" / "server-1.backup"
    with Database(database_url(url)) as database:
        restore(database, stored)
        for days, left in [(29, 6), (31, 0)]:
            pass_days(monkeypatch, days)
            with database.writing() as connection:
                accounts.erase_expired(connection, PaperSettings())
                assert (count_accounts(connection), miscounts(connection)) == (left, 0)


@pytest.mark.parametrize("junk", [b"", b"junk", zlib.compress(b"\xff")])
def test_damaged_vocabularies_are_erased_with_just_their_words(do, junk):
    usual = PaperSettings()
    tokens = [do(accounts.register) for _ in range(3)]
    for token, words in zip(tokens, [{"plum", "yam"}, {"plum"}, {"oat", "tea"}], strict=True):
        do(accounts.submit, token, words, usual)
    spoil = update(tables.accounts).where(tables.accounts.c.token != hashed(tokens[1]))
    do(lambda connection: connection.execute(spoil.values(vocabulary=junk)))
    with pytest.raises(accounts.DamagedVocabulary):
        do(accounts.leave, tokens[0], usual)
    assert do(accounts.erase_damaged, usual) == 2
    assert do(stored_words) == {*SEED.words, "plum"}
    assert (do(count_accounts), do(miscounts)) == (1, 0)

"""The paper backend's storage, on SQLite and on PostgreSQL."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select, update

from tests.server.people import miscounts
from textkin.server import accounts, frequencies, tables
from textkin.server.refusals import Refusal
from textkin.server.settings import PaperSettings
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


def test_only_accounts_without_a_vocabulary_expire(do, monkeypatch):
    kept = do(accounts.register)
    do(accounts.register)
    do(accounts.submit, kept, {"tea"}, PaperSettings())
    count = select(func.count()).select_from(tables.accounts)
    do(accounts.erase_expired)
    assert do(lambda connection: connection.scalar(count)) == 2
    monkeypatch.setattr(accounts.time, "time", lambda: 1e11)
    do(accounts.erase_expired)
    assert do(lambda connection: connection.scalar(count)) == 1
    assert do(accounts.own_frequencies, kept, PaperSettings()).frequencies == {"tea": 9}

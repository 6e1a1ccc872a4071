"""The paper's anonymous users: their vocabularies and their quotas.

Each function is one transaction, so an account and the counts always change together.
"""

import math
import secrets
import time
import zlib
from collections import Counter
from collections.abc import Sequence, Set
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from textkin.errors import DamagedFile
from textkin.server import frequencies
from textkin.server.refusals import Refusal
from textkin.server.settings import PaperSettings
from textkin.server.tables import accounts
from textkin.server.tokens import hashed

_DAY = 24 * 3600


class DamagedVocabulary(DamagedFile):
    """A stored vocabulary cannot be read. `erase_damaged` puts the counts right."""


def register(connection: Connection) -> str:
    """Return a new token. Its account counts for nothing until it has a vocabulary."""
    token = secrets.token_urlsafe(32)
    connection.execute(accounts.insert(), {"token": hashed(token), "expires": time.time() + _DAY})
    return token


def submit(
    connection: Connection, token: str, vocabulary: Set[str], settings: PaperSettings
) -> None:
    """Store a vocabulary in place of the user's last one."""
    totals = frequencies.lock_totals(connection)
    account = _known(_find(connection, token, lock=True))
    if _count(connection, totals, account, vocabulary, settings):
        _change(connection, account, vocabulary=pack(vocabulary), batch=totals.batch)
    _change(connection, account, expires=_end(settings))


def renew(connection: Connection, token: str, settings: PaperSettings) -> None:
    """Keep the vocabulary of a user who has come back for another full term."""
    account = _known(_find(connection, token, lock=True))
    if account.vocabulary is not None:
        _change(connection, account, expires=_end(settings))


def leave(connection: Connection, token: str, settings: PaperSettings) -> None:
    """Erase an account and its share of the counts, if it is there."""
    totals = frequencies.lock_totals(connection)
    if account := _find(connection, token, lock=True):
        _count(connection, totals, account, frozenset(), settings)
        _delete(connection, account)


def own_frequencies(
    connection: Connection, token: str, settings: PaperSettings
) -> frequencies.Frequencies:
    """Return the published counts of the user's own words."""
    vocabulary = unpack(_known(_find(connection, token)).vocabulary)
    return frequencies.truncated(connection, vocabulary, settings.min_share)


def spend_quota(connection: Connection, token: str, words: Sequence[str], quota: int) -> int:
    """Charge for the vectors of `words`, unless this repeats the last request; return what is left.

    The request is remembered by a hash that takes in the token, which the server does not keep.
    """
    account = _known(_find(connection, token, lock=True))
    day, second = divmod(time.time(), _DAY)
    used: int = account.quota_used if account.quota_day == day else 0
    request = hashed("\n".join([token, *words]))
    if request != account.last_request:
        used += len(words)
        if used > quota:
            raise Refusal("quota_exceeded", retry_after=math.ceil(_DAY - second))
        _change(connection, account, quota_day=int(day), quota_used=used, last_request=request)
    return max(quota - used, 0)


def erase_expired(connection: Connection, settings: PaperSettings) -> int:
    """Erase some expired accounts as if they had left; say how many had a vocabulary.

    They are few enough not to hold up other writers.
    """
    expired = accounts.c.expires <= time.time()
    connection.execute(delete(accounts).where(expired, accounts.c.vocabulary.is_(None)))
    some = select(accounts).where(expired).limit(20)
    if not connection.execute(some).first():
        return 0
    frequencies.lock_totals(connection)
    found = connection.execute(some.with_for_update()).all()
    for account in found:
        _count(connection, frequencies.read_totals(connection), account, frozenset(), settings)
        _delete(connection, account)
    return len(found)


def shorten_terms(connection: Connection, settings: PaperSettings) -> None:
    """Hold the vocabularies that were promised a longer term to the present one."""
    longer = accounts.c.vocabulary.is_not(None) & (accounts.c.expires > _end(settings))
    connection.execute(update(accounts).where(longer).values(expires=_end(settings)))


def erase_damaged(connection: Connection, settings: PaperSettings) -> int:
    """Erase the accounts whose vocabularies cannot be read; say how many.

    Their words are what the counts hold beyond a recount of everyone else's.
    """
    frequencies.lock_totals(connection)
    everyone = select(accounts).execution_options(yield_per=500)
    damaged = [account for account in connection.execute(everyone) if _is_damaged(account)]
    if not damaged:
        return 0
    recount: Counter[str] = Counter()
    for account in connection.execute(everyone):
        recount.update(() if _is_damaged(account) else unpack(account.vocabulary))
    surplus = frequencies.submitted(connection) - recount
    for number, account in enumerate(damaged):
        # No user has the empty word. It makes sure that this one counts as having had some.
        old = {"", *(word for word, users in surplus.items() if users > number)}
        totals = frequencies.read_totals(connection)
        frequencies.replace(connection, totals, old, set(), fresh=account.batch != totals.batch)
        frequencies.publish_if_due(connection, settings.batch)
        _delete(connection, account)
    return len(damaged)


def pack(vocabulary: Set[str]) -> bytes:
    """Return a vocabulary as it is stored: sorted, a word to a line, compressed."""
    return zlib.compress("\n".join(sorted(vocabulary)).encode(), level=1)


def unpack(stored: bytes | None) -> frozenset[str]:
    """Undo `pack`; an account that has submitted nothing has no words."""
    try:
        return frozenset(() if stored is None else zlib.decompress(stored).decode().split("\n"))
    except (zlib.error, UnicodeError, TypeError):
        raise DamagedVocabulary("A stored vocabulary is damaged") from None


def _is_damaged(account: Row[Any]) -> bool:
    try:
        unpack(account.vocabulary)
    except DamagedVocabulary:
        return True
    return False


def _end(settings: PaperSettings) -> float:
    return time.time() + settings.keep_days * _DAY


def _count(
    connection: Connection,
    totals: Row[Any],
    account: Row[Any],
    vocabulary: Set[str],
    settings: PaperSettings,
) -> bool:
    old = unpack(account.vocabulary)
    if old == vocabulary:
        return False
    frequencies.replace(connection, totals, old, vocabulary, fresh=account.batch != totals.batch)
    frequencies.publish_if_due(connection, settings.batch)
    return True


def _find(connection: Connection, token: str, *, lock: bool = False) -> Row[Any] | None:
    query = select(accounts).where(accounts.c.token == hashed(token))
    return connection.execute(query.with_for_update() if lock else query).first()


def _known(account: Row[Any] | None) -> Row[Any]:
    if account is None:
        raise Refusal("unauthorized")
    return account


def _delete(connection: Connection, account: Row[Any]) -> None:
    connection.execute(delete(accounts).where(accounts.c.token == account.token))


def _change(connection: Connection, account: Row[Any], **values: object) -> None:
    connection.execute(update(accounts).where(accounts.c.token == account.token), values)

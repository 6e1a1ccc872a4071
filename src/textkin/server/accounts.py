"""The paper's anonymous users: their vocabularies and their quotas.

Each function is one transaction, so an account and the counts always change together.
"""

import math
import secrets
import time
import zlib
from collections.abc import Sequence, Set
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from textkin.server import frequencies
from textkin.server.refusals import Refusal
from textkin.server.settings import PaperSettings
from textkin.server.tables import accounts
from textkin.server.tokens import hashed

_DAY = 24 * 3600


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
        _change(connection, account, vocabulary=pack(vocabulary), batch=totals.batch, expires=None)


def leave(connection: Connection, token: str, settings: PaperSettings) -> None:
    """Erase an account and its share of the counts, if it is there."""
    totals = frequencies.lock_totals(connection)
    if account := _find(connection, token, lock=True):
        _count(connection, totals, account, frozenset(), settings)
        connection.execute(delete(accounts).where(accounts.c.token == account.token))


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


def erase_expired(connection: Connection) -> None:
    """Erase the accounts that submitted nothing in their first day."""
    connection.execute(delete(accounts).where(accounts.c.expires <= time.time()))


def pack(vocabulary: Set[str]) -> bytes:
    """Return a vocabulary as it is stored: sorted, a word to a line, compressed."""
    return zlib.compress("\n".join(sorted(vocabulary)).encode(), level=1)


def unpack(stored: bytes | None) -> frozenset[str]:
    """Undo `pack`; an account that has submitted nothing has no words."""
    return frozenset(zlib.decompress(stored).decode().split("\n") if stored else ())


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


def _change(connection: Connection, account: Row[Any], **values: object) -> None:
    connection.execute(update(accounts).where(accounts.c.token == account.token), values)

"""The paper's global document frequencies (equation 2): exact inside, published in batches.

A word's row remembers its count from before the batch in which it last changed. So publishing a
batch changes one row, and a submission costs what its own words cost, however many users there are.
"""

import math
import secrets
from collections import Counter
from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, delete, literal, select, update

from textkin.server.database import insert, listed
from textkin.server.tables import totals, words
from textkin.words.lexicon import PUBLIC_SENDERS, RATE_UNIT, Lexicon

_ESTIMATED_USERS = 100
_ESTIMATED_WORDS = 5000


@dataclass(frozen=True)
class Frequencies:
    """How many of the `users` use each of your words; `version` changes with every batch."""

    users: int
    frequencies: dict[str, int]
    version: str


def reference_users(lexicon: Lexicon) -> tuple[int, dict[str, int]]:
    """Return how many users a lexicon stands for, and how many of them use each word.

    A stock lexicon has no senders, so its counts are those to be expected if some people drew
    their words at its rates.
    """
    if lexicon.documents:
        return lexicon.documents, dict(zip(lexicon.words, lexicon.frequencies, strict=True))
    expected = (
        (word, round(_ESTIMATED_USERS * (1 - math.exp(-_ESTIMATED_WORDS * rate / RATE_UNIT))))
        for word, rate in zip(lexicon.words, lexicon.rates, strict=True)
    )
    # A smaller count would let one real user lift a word over the threshold.
    return _ESTIMATED_USERS, {word: count for word, count in expected if count >= PUBLIC_SENDERS}


def start(connection: Connection, users: int, counts: Mapping[str, int]) -> None:
    """Begin with these `reference_users`, unless counting has begun already."""
    first = insert(connection, totals).values(
        id=1,
        secret=secrets.token_bytes(32),
        reference=users,
        users=users,
        published_users=users,
        version=secrets.token_hex(8),
        batch=1,
        pending=0,
        unused=[],
    )
    is_new = connection.scalar(first.on_conflict_do_nothing().returning(totals.c.id))
    if is_new and counts:
        rows = [
            {"word": word, "reference": count, "users": count, "earlier": 0, "batch": 0}
            for word, count in counts.items()
        ]
        connection.execute(words.insert(), rows)


def read_totals(connection: Connection) -> Row[Any]:
    """Return the one row of `tables.totals`."""
    return connection.execute(select(totals)).one()


def lock_totals(connection: Connection) -> Row[Any]:
    """Wait for other changes of the counts to finish, and return the totals that they leave."""
    return connection.execute(select(totals).with_for_update()).one()


def submitted(connection: Connection) -> Counter[str]:
    """Return the exact counts, less the reference users'."""
    rows = connection.execute(select(words.c.word, words.c.users - words.c.reference))
    return Counter(dict(rows.all()))


def replace(
    connection: Connection, locked: Row[Any], old: Set[str], new: Set[str], *, fresh: bool
) -> None:
    """Count one user's `new` vocabulary in place of the `old`; an empty one is no user.

    `fresh` says that the user has not taken part in the open batch yet.
    """
    _add(connection, new - old, locked.batch)
    unused = _remove(connection, old - new, locked.batch)
    change = update(totals).values(
        users=locked.users + bool(new) - bool(old),
        pending=locked.pending + fresh,
        unused=sorted({*locked.unused, *unused}),
    )
    connection.execute(change)


def publish_if_due(connection: Connection, batch_size: int) -> None:
    """Close the open batch once `batch_size` different users have changed something in it."""
    now = read_totals(connection)
    if now.pending < batch_size:
        return
    _delete_unused(connection, now.unused)
    closed = update(totals).values(
        published_users=now.users,
        version=secrets.token_hex(8),
        batch=now.batch + 1,
        pending=0,
        unused=[],
    )
    connection.execute(closed)


def truncated(connection: Connection, vocabulary: Collection[str], min_share: float) -> Frequencies:
    """Return equation 3 as last published, without the words of too few users."""
    now = read_totals(connection)
    least = max(PUBLIC_SENDERS, math.ceil(min_share * now.published_users))
    count = _published(now.batch)
    wanted = words.c.word.in_(listed(connection, vocabulary))
    rows = connection.execute(select(words.c.word, count).where(wanted, count >= least))
    # Sorted, because the order of the rows would tell which words came first or changed last.
    return Frequencies(now.published_users, dict(sorted(rows.all())), now.version)


def _published(open_batch: int) -> ColumnElement[int]:
    return case((words.c.batch < open_batch, words.c.users), else_=words.c.earlier)


def _stepped(step: int, batch: int) -> dict[str, Any]:
    return {"users": words.c.users + step, "earlier": _published(batch), "batch": batch}


def _add(connection: Connection, added: Set[str], batch: int) -> None:
    rows = listed(connection, sorted(added)).add_columns(*map(literal, (0, 1, 0, batch)))
    new = insert(connection, words).from_select(list(words.c), rows)
    known = new.on_conflict_do_update(index_elements=[words.c.word], set_=_stepped(1, batch))
    connection.execute(known)


def _remove(connection: Connection, removed: Set[str], batch: int) -> list[str]:
    """Erase the words left without a user; return those that must wait, being public."""
    if not removed:
        return []
    lowered = update(words).where(words.c.word.in_(listed(connection, removed)))
    rows = connection.execute(
        lowered.values(_stepped(-1, batch)).returning(words.c.word, words.c.users, words.c.earlier)
    )
    unused = {row.word: row.earlier >= PUBLIC_SENDERS for row in rows if not row.users}
    _delete_unused(connection, [word for word, public in unused.items() if not public])
    return [word for word, public in unused.items() if public]


def _delete_unused(connection: Connection, candidates: Collection[str]) -> None:
    named = words.c.word.in_(listed(connection, candidates))
    connection.execute(delete(words).where(named, words.c.users == 0))

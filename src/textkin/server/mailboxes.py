"""The relay's rules: who may put what in a mailbox, and when it is erased.

Each function is one transaction, and running it twice has the effect of running it once.
"""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, bindparam, delete, func, select, update

from textkin.server.database import insert, listed
from textkin.server.refusals import Refusal
from textkin.server.settings import RelaySettings
from textkin.server.tables import envelopes, mailboxes
from textkin.server.tokens import hashed

_PARTNER = {"inviter": "joiner", "joiner": "inviter"}

# Built once, because building a statement takes longer than running it.
_FIND = select(mailboxes).where(
    mailboxes.c.name == bindparam("name"), mailboxes.c.expires > bindparam("now")
)
_LOCK = _FIND.with_for_update()
_CHANGE = update(mailboxes).where(mailboxes.c.name == bindparam("key"))
_FROM_SIDE = (envelopes.c.mailbox == bindparam("key")) & (envelopes.c.sender == bindparam("side"))
_IN_ROUND = envelopes.c.round == bindparam("number")
_ENVELOPE = select(envelopes.c.digest, envelopes.c.body).where(_FROM_SIDE, _IN_ROUND)
_ERASE_ALL = update(envelopes).where(_FROM_SIDE).values(body=None)
_ERASE = _ERASE_ALL.where(_IN_ROUND)


@dataclass(frozen=True)
class Status:
    """A mailbox is `open` until it is claimed, and `closed` once either side has left."""

    state: Literal["open", "claimed", "closed"]
    expires_in: int


@dataclass(frozen=True)
class NothingYet:
    """What a side needs to wait for an envelope: the mailbox's revision and its end."""

    revision: int
    expires: float


def open_mailbox(connection: Connection, name: str, token: str, settings: RelaySettings) -> Status:
    """Make a mailbox whose inviter holds `token`."""
    now, key = time.time(), hashed(name)
    connection.execute(delete(mailboxes).where(mailboxes.c.name == key, mailboxes.c.expires <= now))
    new = insert(connection, mailboxes).on_conflict_do_nothing().returning(mailboxes.c.name)
    values = {"name": key, "inviter": hashed(token), "expires": now + settings.lifetime}
    if connection.scalar(new, values) and count(connection) > settings.max_mailboxes:
        raise Refusal("full", retry_after=30)
    mailbox = _find(connection, name)
    if mailbox.inviter != hashed(token):
        raise Refusal("used")
    return _status(mailbox)


def status(connection: Connection, name: str) -> Status:
    """Tell anyone who knows the name how far the match has come."""
    return _status(_find(connection, name))


def claim(connection: Connection, name: str, token: str, settings: RelaySettings) -> Status:
    """Make the holder of `token` the one joiner, and give both sides a full lifetime to finish."""
    mailbox = _find(connection, name, lock=True)
    if mailbox.joiner == hashed(token):
        return _status(mailbox)
    if mailbox.joiner or mailbox.inviter == hashed(token):
        raise Refusal("used")
    if mailbox.inviter_left:
        raise Refusal("partner_left")
    _change(connection, mailbox, joiner=hashed(token), expires=time.time() + settings.lifetime)
    return Status("claimed", settings.lifetime)


def send(connection: Connection, name: str, token: str, round: int, body: bytes) -> None:
    """Keep an envelope for the partner."""
    mailbox = _find(connection, name, lock=True)
    side, digest = _present_side(mailbox, token), hashed(body)
    earlier = connection.scalar(_ENVELOPE, _sent(mailbox, side, round))
    if earlier is None:
        kept = None if _has_left(mailbox, _PARTNER[side]) else body
        place = {"mailbox": mailbox.name, "sender": side, "round": round}
        connection.execute(envelopes.insert(), {**place, "digest": digest, "body": kept})
        _change(connection, mailbox)
    elif earlier != digest:
        raise Refusal("already_sent")


def receive(connection: Connection, name: str, token: str, round: int) -> bytes | NothingYet:
    """Return the partner's envelope, which stays until it is acknowledged."""
    mailbox = _find(connection, name)
    partner = _PARTNER[_present_side(mailbox, token)]
    if envelope := connection.execute(_ENVELOPE, _sent(mailbox, partner, round)).first():
        if envelope.body is None:
            raise Refusal("acknowledged")
        return bytes(envelope.body)
    if _has_left(mailbox, partner):
        raise Refusal("partner_left")
    return NothingYet(mailbox.revision, mailbox.expires)


def acknowledge(connection: Connection, name: str, token: str, round: int) -> None:
    """Erase the partner's envelope, if it has come."""
    mailbox = _find(connection, name, lock=True)
    connection.execute(_ERASE, _sent(mailbox, _PARTNER[_side(mailbox, token)], round))


def leave(connection: Connection, name: str, token: str) -> None:
    """Erase what nobody can fetch any more. The name stays taken until it expires."""
    mailbox = connection.execute(_LOCK, {"name": hashed(name), "now": time.time()}).first()
    if mailbox is None:
        return
    side = _side(mailbox, token)
    unwanted = _PARTNER[side] if mailbox.joiner else side
    connection.execute(_ERASE_ALL, {"key": mailbox.name, "side": unwanted})
    _change(connection, mailbox, **{f"{side}_left": True})


def revisions(connection: Connection, keys: Iterable[str]) -> dict[str, int]:
    """Return the revisions of the mailboxes with these hashed names."""
    wanted = mailboxes.c.name.in_(listed(connection, keys))
    rows = connection.execute(select(mailboxes.c.name, mailboxes.c.revision).where(wanted))
    return dict(rows.all())


def count(connection: Connection) -> int:
    """Count the mailboxes, finished ones included."""
    return connection.execute(select(func.count()).select_from(mailboxes)).scalar_one()


def erase_expired(connection: Connection) -> int:
    """Erase some expired mailboxes, few enough not to hold up other writers; say how many."""
    expired = select(mailboxes.c.name).where(mailboxes.c.expires <= time.time()).limit(200)
    idle = expired.with_for_update(skip_locked=True)
    return connection.execute(delete(mailboxes).where(mailboxes.c.name.in_(idle))).rowcount


def _find(connection: Connection, name: str, *, lock: bool = False) -> Row[Any]:
    wanted = {"name": hashed(name), "now": time.time()}
    mailbox = connection.execute(_LOCK if lock else _FIND, wanted).first()
    if mailbox is None:
        raise Refusal("expired")
    return mailbox


def _status(mailbox: Row[Any]) -> Status:
    left = math.ceil(mailbox.expires - time.time())
    if mailbox.inviter_left or mailbox.joiner_left:
        return Status("closed", left)
    return Status("claimed" if mailbox.joiner else "open", left)


def _side(mailbox: Row[Any], token: str) -> str:
    side = {mailbox.inviter: "inviter", mailbox.joiner: "joiner"}.get(hashed(token))
    if side is None:
        raise Refusal("forbidden")
    return side


def _present_side(mailbox: Row[Any], token: str) -> str:
    side = _side(mailbox, token)
    if _has_left(mailbox, side):
        raise Refusal("closed")
    return side


def _has_left(mailbox: Row[Any], side: str) -> bool:
    return bool(getattr(mailbox, f"{side}_left"))


def _sent(mailbox: Row[Any], side: str, round: int) -> dict[str, object]:
    return {"key": mailbox.name, "side": side, "number": round}


def _change(connection: Connection, mailbox: Row[Any], **values: object) -> None:
    connection.execute(_CHANGE, {"key": mailbox.name, "revision": mailbox.revision + 1, **values})

"""The relay's storage, on SQLite and on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from textkin.server import mailboxes, tables
from textkin.server.mailboxes import NothingYet
from textkin.server.refusals import Refusal
from textkin.server.settings import RelaySettings

USUAL = RelaySettings()


@pytest.fixture
def do(database):
    """Run one transaction on the mailbox "box"; a refusal gives its code."""

    def run(work, *arguments, name="box"):
        try:
            with database.writing() as connection:
                return work(connection, name, *arguments)
        except Refusal as refusal:
            return refusal.code

    run(mailboxes.open_mailbox, "ann", USUAL)
    return run


def bodies(database):
    with database.reading() as connection:
        return set(connection.scalars(select(tables.envelopes.c.body))) - {None}


def test_a_match_in_which_every_request_is_sent_twice(do, database):
    def twice(*request):
        do(*request)
        return do(*request)

    assert twice(mailboxes.open_mailbox, "ann", USUAL).state == "open"
    assert twice(mailboxes.send, "ann", 1, b"offer") is None
    assert twice(mailboxes.status).state == "open"
    assert twice(mailboxes.claim, "bob", USUAL).state == "claimed"
    assert isinstance(do(mailboxes.receive, "ann", 1), NothingYet)
    assert twice(mailboxes.receive, "bob", 1) == b"offer"
    assert twice(mailboxes.acknowledge, "bob", 1) is None
    assert do(mailboxes.receive, "bob", 1) == "acknowledged"
    assert do(mailboxes.send, "ann", 1, b"offer") is None
    assert do(mailboxes.send, "ann", 1, b"another") == "already_sent"
    assert bodies(database) == set()

    do(mailboxes.send, "ann", 2, b"for bob")
    do(mailboxes.send, "bob", 2, b"for ann")
    assert twice(mailboxes.leave, "ann") is None
    assert bodies(database) == {b"for bob"}
    assert do(mailboxes.receive, "ann", 2) == "closed"
    assert do(mailboxes.receive, "bob", 2) == b"for bob"
    twice(mailboxes.leave, "bob")
    assert bodies(database) == set()
    assert do(mailboxes.open_mailbox, "eve", USUAL) == do(mailboxes.claim, "eve", USUAL) == "used"


def test_one_of_many_joiners_at_once_gets_in(do):
    assert do(mailboxes.claim, "ann", USUAL) == "used"
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: do(mailboxes.claim, f"joiner {n}", USUAL), range(8)))
    assert answers.count("used") == 7


def test_leaving_is_told_to_the_partner_and_keeps_nothing_unreachable(do, database):
    do(mailboxes.claim, "bob", USUAL)
    do(mailboxes.leave, "bob")
    assert do(mailboxes.send, "ann", 1, b"too late") is None
    assert do(mailboxes.receive, "ann", 1) == "partner_left"

    do(mailboxes.open_mailbox, "ann", USUAL, name="withdrawn")
    do(mailboxes.send, "ann", 1, b"offer", name="withdrawn")
    do(mailboxes.leave, "ann", name="withdrawn")
    assert do(mailboxes.claim, "bob", USUAL, name="withdrawn") == "partner_left"
    assert bodies(database) == set()


def test_expired_mailboxes_are_refused_then_erased_and_make_room(do, database):
    small = RelaySettings(max_mailboxes=2)
    do(mailboxes.send, "ann", 1, b"offer")
    with database.writing() as connection:
        connection.execute(update(tables.mailboxes).values(expires=1))
    assert do(mailboxes.status) == do(mailboxes.claim, "bob", USUAL) == "expired"
    assert do(mailboxes.leave, "ann") is None
    assert do(mailboxes.open_mailbox, "ann", small, name="second").state == "open"
    assert do(mailboxes.open_mailbox, "ann", small, name="third") == "full"
    assert do(mailboxes.open_mailbox, "ann", small, name="second").state == "open"
    with database.writing() as connection:
        assert mailboxes.erase_expired(connection) == 1
    assert bodies(database) == set()
    assert do(mailboxes.open_mailbox, "ann", small, name="third").state == "open"

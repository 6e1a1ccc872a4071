"""The database's tables. A change here needs a new file in ``migrations/versions``."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

# Names and tokens are stored only as hashes. `revision` rises with every change that a waiting
# side should hear of.
mailboxes = Table(
    "mailboxes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("inviter", Text, nullable=False),
    Column("joiner", Text),
    Column("inviter_left", Boolean, nullable=False, default=False),
    Column("joiner_left", Boolean, nullable=False, default=False),
    Column("revision", Integer, nullable=False, default=0),
    Column("expires", Double, nullable=False, index=True),
)

# The digest outlives the body, so that a late retry is still recognised.
envelopes = Table(
    "envelopes",
    metadata,
    Column("mailbox", ForeignKey("mailboxes.name", ondelete="CASCADE"), primary_key=True),
    Column("sender", Text, primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("body", LargeBinary),
)

# Each use puts off the time when an account `expires`. `batch` is the last that it was in.
accounts = Table(
    "accounts",
    metadata,
    Column("token", Text, primary_key=True),
    Column("expires", Double, index=True),
    Column("batch", Integer),
    Column("quota_day", Integer, nullable=False, default=0),
    Column("quota_used", Integer, nullable=False, default=0),
    Column("last_request", Text),
    Column("vocabulary", LargeBinary),
)

# `users` is the exact count, the `reference` users included. `earlier` is what it was before
# the `batch` in which it last changed.
words = Table(
    "words",
    metadata,
    Column("word", Text, primary_key=True),
    Column("reference", Integer, nullable=False),
    Column("users", Integer, nullable=False),
    Column("earlier", Integer, nullable=False),
    Column("batch", Integer, nullable=False),
)

# One row, which every change of a count locks first. `pending` users have changed something in
# the open `batch`, and the `unused` words lost their last user in it.
totals = Table(
    "totals",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("secret", LargeBinary, nullable=False),
    Column("reference", Integer, nullable=False),
    Column("users", Integer, nullable=False),
    Column("published_users", Integer, nullable=False),
    Column("version", Text, nullable=False),
    Column("batch", Integer, nullable=False),
    Column("pending", Integer, nullable=False),
    Column("unused", JSON, nullable=False),
)

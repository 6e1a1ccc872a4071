"""Create the relay's and the paper backend's tables."""

import sqlalchemy as sa
from alembic import op

revision = "textkin_1"
down_revision = None


def upgrade() -> None:
    """Start from an empty database."""
    _create_relay()
    _create_backend()


def _create_relay() -> None:
    op.create_table(
        "mailboxes",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("inviter", sa.Text, nullable=False),
        sa.Column("joiner", sa.Text),
        sa.Column("inviter_left", sa.Boolean, nullable=False),
        sa.Column("joiner_left", sa.Boolean, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("expires", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "envelopes",
        sa.Column(
            "mailbox",
            sa.Text,
            sa.ForeignKey("mailboxes.name", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("sender", sa.Text, primary_key=True),
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("body", sa.LargeBinary),
    )


def _create_backend() -> None:
    op.create_table(
        "accounts",
        sa.Column("token", sa.Text, primary_key=True),
        sa.Column("expires", sa.Double, index=True),
        sa.Column("batch", sa.Integer),
        sa.Column("quota_day", sa.Integer, nullable=False),
        sa.Column("quota_used", sa.Integer, nullable=False),
        sa.Column("last_request", sa.Text),
        sa.Column("vocabulary", sa.LargeBinary),
    )
    op.create_table(
        "words",
        sa.Column("word", sa.Text, primary_key=True),
        sa.Column("reference", sa.Integer, nullable=False),
        sa.Column("users", sa.Integer, nullable=False),
        sa.Column("earlier", sa.Integer, nullable=False),
        sa.Column("batch", sa.Integer, nullable=False),
    )
    op.create_table(
        "totals",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("secret", sa.LargeBinary, nullable=False),
        sa.Column("reference", sa.Integer, nullable=False),
        sa.Column("users", sa.Integer, nullable=False),
        sa.Column("published_users", sa.Integer, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("batch", sa.Integer, nullable=False),
        sa.Column("pending", sa.Integer, nullable=False),
        sa.Column("unused", sa.JSON, nullable=False),
    )

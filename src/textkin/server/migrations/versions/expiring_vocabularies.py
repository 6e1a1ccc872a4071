"""Give the vocabularies that were kept for good a month from now."""

import time

import sqlalchemy as sa
from alembic import op

revision = "textkin_2"
down_revision = "textkin_1"


def upgrade() -> None:
    """Start the clock of each account that had none."""
    accounts = sa.table("accounts", sa.column("expires", sa.Double))
    endless = accounts.update().where(accounts.c.expires.is_(None))
    op.execute(endless.values(expires=time.time() + 30 * 24 * 3600))

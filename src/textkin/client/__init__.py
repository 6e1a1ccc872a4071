"""A match over HTTP."""

from textkin.client.client import Client
from textkin.client.folder import account_in, accounts_in
from textkin.client.paper import PaperAccount
from textkin.client.relay import PendingMatch

__all__ = ["Client", "PaperAccount", "PendingMatch", "account_in", "accounts_in"]

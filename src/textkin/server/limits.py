"""Rate limits by client address. Addresses stay in one worker's memory, for about an hour."""

import ipaddress
import math
import time
from collections import OrderedDict

from starlette.types import Scope

from textkin.server.refusals import Refusal
from textkin.server.settings import MAX_ENVELOPE_BYTES, MAX_VOCABULARY_BYTES

_HOUR = 3600
_MOST_ADDRESSES = 100_000


class Allowance:
    """A token bucket for each client: `hourly` units at once, which return over an hour."""

    def __init__(self, hourly: int) -> None:
        self._cost = _HOUR / hourly
        # When each client's bucket will be full again; the least recently seen come first.
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def spend(self, scope: Scope, units: int = 1) -> None:
        """Charge the request's client, or refuse and say when to come back."""
        client, now = _client(scope), time.monotonic()
        debt = max(self._full_at.get(client, now) - now, 0) + units * self._cost
        if debt > _HOUR:
            raise Refusal("rate_limited", retry_after=math.ceil(debt - _HOUR))
        self._full_at[client] = now + debt
        self._full_at.move_to_end(client)
        if len(self._full_at) > _MOST_ADDRESSES:
            self._full_at.popitem(last=False)

    def forget_idle(self) -> None:
        """Forget the clients who owe nothing."""
        now = time.monotonic()
        self._full_at = OrderedDict(item for item in self._full_at.items() if item[1] > now)


class Limits:
    """What one address may do in an hour, all in proportion to its `openings`."""

    def __init__(self, openings: int) -> None:
        self.openings = Allowance(openings)
        self.requests = Allowance(100 * openings)
        self.uploads = Allowance(2 * MAX_ENVELOPE_BYTES * openings + MAX_VOCABULARY_BYTES)

    def forget_idle(self) -> None:
        """Forget the clients who owe nothing."""
        for allowance in (self.openings, self.requests, self.uploads):
            allowance.forget_idle()


def _client(scope: Scope) -> str:
    host: str = scope["client"][0] if scope.get("client") else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    # One subscriber has a whole /64 to choose from.
    return str(address.ipv4_mapped or address.packed[:8].hex())

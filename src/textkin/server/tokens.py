"""Bearer tokens, which the database knows only by their hashes."""

import hashlib
import re
from typing import Annotated

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from textkin.server.refusals import Refusal

_TOKEN = re.compile(r"[A-Za-z0-9_-]{32,128}")
_bearer = HTTPBearer(auto_error=False, description="32 to 128 letters, digits, `-` or `_`.")


def hashed(secret: str | bytes) -> str:
    """Return the SHA-256 hash. Tokens and mailbox names are random, so they need no salt."""
    return hashlib.sha256(secret.encode() if isinstance(secret, str) else secret).hexdigest()


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if not given or not _TOKEN.fullmatch(given.credentials):
        raise Refusal("unauthorized")
    return given.credentials


Token = Annotated[str, Depends(_token)]

"""Every way in which the server says no, as a code for programs and a sentence for people."""

from typing import Any

from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

REFUSALS = {
    "malformed": (400, "The request could not be read: send it again as the API describes."),
    "unauthorized": (401, "The token is missing or unknown: send yours, or register again."),
    "forbidden": (403, "This match is between two other people: start one of your own."),
    "not_found": (404, "There is nothing at this address: check the server's URL."),
    "expired": (404, "This invitation has expired or never existed: ask for a new one."),
    "unknown_lexicon": (404, "The server's lexicon has changed: start again."),
    "wrong_method": (405, "This address does not take that method: see /openapi.json."),
    "too_slow": (408, "The request took too long to arrive: try again."),
    "used": (409, "This invitation has been used already: ask for a new one."),
    "already_sent": (409, "Another envelope was sent in this round: start a new match."),
    "partner_left": (410, "Your partner has left: start a new match."),
    "acknowledged": (410, "You acknowledged this envelope, so it is erased: start a new match."),
    "closed": (410, "You have left this match: start a new one."),
    "too_large": (413, "The request is larger than the server takes: see its limits in /v1/info."),
    "invalid": (422, "The request is not valid: see /openapi.json."),
    "rate_limited": (429, "Too many requests came from your network: try again in a moment."),
    "quota_exceeded": (429, "You have had today's share of word vectors: try again tomorrow."),
    "full": (503, "The server has too many matches open: try again in a moment."),
    "stopping": (503, "The server is stopping: try again in a moment."),
    "unavailable": (503, "The server cannot use its database: try again in a moment."),
}


class Problem(BaseModel):
    """The body of every refusal."""

    error: str
    message: str


class Refusal(HTTPException):
    """One of `REFUSALS`; `retry_after` is in seconds."""

    def __init__(self, code: str, *, retry_after: int | None = None, message: str = "") -> None:
        status, usual = REFUSALS[code]
        headers = {"Retry-After": str(retry_after)} if retry_after else {}
        if code == "unauthorized":
            headers["WWW-Authenticate"] = "Bearer"
        super().__init__(status, message or usual, headers)
        self.code = code

    def response(self) -> JSONResponse:
        """Return what the client receives."""
        problem = Problem(error=self.code, message=self.detail)
        return JSONResponse(problem.model_dump(), self.status_code, self.headers)


def described(*codes: str) -> dict[int | str, dict[str, Any]]:
    """Describe some refusals as OpenAPI responses."""
    lines: dict[int, list[str]] = {}
    for code in codes:
        status, message = REFUSALS[code]
        lines.setdefault(status, []).append(f"`{code}`: {message}")
    return {
        status: {"model": Problem, "description": "\n\n".join(texts)}
        for status, texts in lines.items()
    }

"""The relay's HTTP interface."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from textkin.server import mailboxes
from textkin.server.limits import Limits
from textkin.server.refusals import Refusal, described
from textkin.server.settings import MAX_ENVELOPE_BYTES, MAX_WAIT_SECONDS, RelaySettings
from textkin.server.storage import Storage
from textkin.server.tokens import Token
from textkin.server.waiting import WaitingRoom

BINARY = "application/octet-stream"

_ENVELOPE: dict[str, Any] = {
    BINARY: {
        "schema": {
            "type": "string",
            "format": "binary",
            "minLength": 1,
            "maxLength": MAX_ENVELOPE_BYTES,
        }
    }
}
_MEMBERS_ONLY = ("unauthorized", "forbidden", "expired")


@dataclass(frozen=True)
class Relay:
    """What one worker's relay works with."""

    settings: RelaySettings
    storage: Storage
    room: WaitingRoom
    limits: Limits


async def _relay(request: Request) -> Relay:
    relay: Relay = request.app.state.relay
    return relay


ThisRelay = Annotated[Relay, Depends(_relay)]
Name = Annotated[str, Path(pattern="^[0-9a-f]{32,64}$", description="Derived from the link.")]
Round = Annotated[int, Path(ge=1, le=2, description="1 for the offer, 2 for the reply.")]
Wait = Annotated[float, Query(ge=0, le=MAX_WAIT_SECONDS, description="Seconds to wait for it.")]

routes = APIRouter(prefix="/v1/mailboxes/{name}", tags=["relay"])


@routes.put("", responses=described("unauthorized", "used", "expired"))
async def open_mailbox(
    name: Name, token: Token, relay: ThisRelay, request: Request
) -> mailboxes.Status:
    """Open a mailbox as its inviter, with a random token of your own making."""
    relay.limits.openings.spend(request.scope)
    return await relay.storage.write(mailboxes.open_mailbox, name, token, relay.settings)


@routes.get("", responses=described("expired"))
async def mailbox_status(name: Name, relay: ThisRelay) -> mailboxes.Status:
    """See whether an invitation can still be accepted. This changes nothing."""
    return await relay.storage.read(mailboxes.status, name)


@routes.put("/claim", responses=described("unauthorized", "expired", "used", "partner_left"))
async def claim_mailbox(name: Name, token: Token, relay: ThisRelay) -> mailboxes.Status:
    """Accept an invitation, with a random token of your own making. Only one token can."""
    return await relay.storage.write(mailboxes.claim, name, token, relay.settings)


@routes.delete("", status_code=204, responses=described("unauthorized", "forbidden"))
async def leave_mailbox(name: Name, token: Token, relay: ThisRelay) -> None:
    """Finish or give up. What was sent to you is erased; what you sent stays for your partner."""
    await relay.storage.write(mailboxes.leave, name, token)
    relay.room.wake(name)


@routes.put(
    "/envelopes/{round}",
    status_code=204,
    responses=described(*_MEMBERS_ONLY, "already_sent", "closed"),
    openapi_extra={"requestBody": {"required": True, "content": _ENVELOPE}},
)
async def send_envelope(
    name: Name, round: Round, token: Token, relay: ThisRelay, request: Request
) -> None:
    """Leave an envelope for your partner, who need not have joined yet."""
    body = await request.body()
    if not body:
        raise Refusal("invalid", message="The envelope is empty: send its bytes as the body.")
    await relay.storage.write(mailboxes.send, name, token, round, body)
    relay.room.wake(name)


@routes.get(
    "/envelopes/{round}",
    responses={
        200: {"description": "Your partner's envelope.", "content": _ENVELOPE},
        204: {"description": "Nothing yet: ask again."},
        **described(*_MEMBERS_ONLY, "partner_left", "acknowledged", "closed"),
    },
)
async def receive_envelope(
    name: Name, round: Round, token: Token, relay: ThisRelay, wait: Wait = 0
) -> Response:
    """Fetch your partner's envelope. It stays until you acknowledge it or leave."""
    body = await relay.room.receive(name, token, round, wait)
    return Response(body, media_type=BINARY) if body else Response(status_code=204)


@routes.delete("/envelopes/{round}", status_code=204, responses=described(*_MEMBERS_ONLY))
async def acknowledge_envelope(name: Name, round: Round, token: Token, relay: ThisRelay) -> None:
    """Have your partner's envelope erased."""
    await relay.storage.write(mailboxes.acknowledge, name, token, round)

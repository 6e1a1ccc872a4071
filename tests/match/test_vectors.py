import hashlib
import json
import re
import secrets
from operator import mul
from pathlib import Path

from textkin.match import Match, Profile
from textkin.match.channel import Channel
from textkin.match.sodium import NativeSodium

PAGE = Path(__file__).parents[2] / "docs" / "protocol.md"
BASIS = "ab" * 32


def test_the_documented_vectors_are_what_a_match_sends(monkeypatch):
    scalars = iter([*range(1000, 3049), *range(5000, 7049), 7, 9])
    strings = iter([bytes(range(32)), *(bytes([byte]) * 24 for byte in (1, 2, 3, 4))])
    monkeypatch.setattr(secrets, "randbelow", lambda bound: next(scalars) - 1)
    monkeypatch.setattr(secrets, "token_bytes", lambda size: next(strings))
    x, y = (tuple(step * i % 77 - 38 for i in range(2048)) for step in (1, 3))
    inviter = Match.invite(Profile(x, BASIS))
    joiner = Match.join(inviter.invitation.code, Profile(y, BASIS))

    def sent(side, partner):
        reply = side.answer(partner.offer)
        channel = Channel(side.invitation, BASIS, partner.role, NativeSodium())
        product = channel.open("reply", reply)[64:]
        return {
            "key": side.invitation.derive(side.role, BASIS, 32).hex(),
            "public key": channel.open("offer", side.offer)[:32].hex(),
            "hash of offer": hashlib.blake2b(side.offer, digest_size=32).hexdigest(),
            "A'": product[:32].hex(),
            "B'": product[32:].hex(),
            "hash of reply": hashlib.blake2b(reply, digest_size=32).hexdigest(),
        }

    documented = re.search(r"```json\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)[1]
    assert json.loads(documented) == {
        "code": inviter.invitation.code,
        "mailbox": inviter.mailbox,
        "inviter": sent(inviter, joiner),
        "joiner": sent(joiner, inviter),
        "dot product": sum(map(mul, x, y)),
        "similarity": inviter.finish(joiner.answer(inviter.offer)),
    }

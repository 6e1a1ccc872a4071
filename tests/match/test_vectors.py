import hashlib
import itertools
import json
import secrets
from pathlib import Path

from textkin.match import Invitation, Match, Profile
from textkin.match.channel import Channel
from textkin.match.private import StyleVector, SubjectVector
from textkin.match.sodium import NativeSodium

VECTORS = Path(__file__).with_name("vectors.json")


def test_the_published_vectors_are_what_a_match_sends(monkeypatch):
    scalars, strings = itertools.count(1000), itertools.count(1)
    monkeypatch.setattr(secrets, "randbelow", lambda bound: next(scalars) - 1)
    monkeypatch.setattr(secrets, "token_bytes", lambda size: bytes([next(strings)]) * size)

    def profile(step):
        style = StyleVector(tuple(step * i % 23 - 11 for i in range(512)), "ab" * 32, 4000)
        words = SubjectVector(tuple(step * i % 77 - 38 for i in range(2048)), "cd" * 32, 10)
        return Profile(style, words)

    code = Invitation.new({"style": "ab" * 32, "subjects": "cd" * 32}).code
    strings = itertools.count(101)
    inviter = Match(Invitation.from_code(code), "inviter", profile(1), None)
    joiner = Match.join(code, profile(3))

    def sent(side, partner):
        reply = side.answer(partner.offer)
        channel = Channel(side.invitation, partner.role, NativeSodium())
        return {
            "envelope key": side.invitation.derive(side.role, 32).hex(),
            "start of offer": channel.open("offer", side.offer)[:41].hex(),
            "hash of offer": hashlib.blake2b(side.offer, digest_size=32).hexdigest(),
            "answers": channel.open("reply", reply)[64:].hex(),
            "hash of reply": hashlib.blake2b(reply, digest_size=32).hexdigest(),
        }

    found = {"inviter": sent(inviter, joiner), "joiner": sent(joiner, inviter)}
    inviter.finish(joiner.reply)
    found |= {name: round(score.similarity, 12) for name, score in inviter.scores.items()}
    found |= {"code": code, "mailbox": inviter.invitation.mailbox}
    assert json.loads(VECTORS.read_bytes())["expected"] == found

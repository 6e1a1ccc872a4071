import math
import random

import pytest

from textkin.match import Match, Profile


@pytest.fixture(scope="session")
def profile():
    def make(seed, basis="lexicon"):
        draw = random.Random(seed)
        values = [draw.gauss() for _ in range(2048)]
        length = math.hypot(*values)
        return Profile(tuple(round(1024 * value / length) for value in values), basis)

    return make


@pytest.fixture
def pair(profile):
    inviter = Match.invite(profile(1))
    return inviter, Match.join(inviter.invitation.code, profile(2))

import math
import random

import pytest

from textkin.match import Match, Profile
from textkin.match.private import StyleVector, SubjectVector


@pytest.fixture(scope="session")
def profile():
    def make(seed, *, style="background", subjects=None):
        draw = random.Random(seed)

        def values(size, length):
            drawn = [draw.gauss() for _ in range(size)]
            factor = length / math.hypot(*drawn)
            return tuple(round(factor * value) for value in drawn)

        return Profile(
            StyleVector(values(StyleVector.size, 150), style, 5000) if style else None,
            SubjectVector(values(SubjectVector.size, 1024), subjects) if subjects else None,
        )

    return make


@pytest.fixture
def pair(profile):
    inviter = Match.invite(profile(1))
    return inviter, Match.join(inviter.invitation.code, profile(2))

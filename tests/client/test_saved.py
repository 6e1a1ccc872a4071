from pathlib import Path

import pytest

from textkin.client import Client, PaperAccount, PendingMatch
from textkin.client.http import Response
from textkin.errors import DamagedFile
from textkin.match import Match, Profile
from textkin.match.private import StyleVector, SubjectVector
from textkin.saved import SavedFormat

STORED = Path(__file__).parent.parent / "stored"
NEWER = Profile(
    StyleVector(tuple(i % 23 - 11 for i in range(512)), "cd" * 32, 4000),
    SubjectVector(tuple(3 * i % 77 - 38 for i in range(2048)), "ab" * 32, 10),
)


def open_account(data, send=pytest.fail):
    return PaperAccount(Client("https://example.org", send=send), saved=data, save=lambda _: None)


def test_a_version_1_profile_opens_and_serves_the_subjects_score():
    profile = Profile.from_bytes((STORED / "profile-1.zip").read_bytes())
    values = tuple(i % 77 - 38 for i in range(2048))
    assert profile == Profile(subjects=SubjectVector(values, "ab" * 32))
    inviter = Match.invite(profile)
    joiner = Match.join(inviter.invitation.code, NEWER)
    inviter.answer(joiner.offer)
    assert inviter.finish(joiner.answer(inviter.offer)) == 0.664736270904541
    assert list(inviter.scores) == ["subjects"]


def test_the_stored_profile_opens():
    data = (STORED / "profile-2.zip").read_bytes()
    assert Profile.from_bytes(data) == NEWER
    assert NEWER.to_bytes() == data


def test_the_stored_match_opens_and_can_leave():
    data = (STORED / "match-1.zip").read_bytes()
    connection = Client("https://example.org", send=pytest.fail).connection
    pending = PendingMatch.from_bytes(data, connection)
    assert pending.match.invitation.mailbox in pending.leaving[1]
    assert pending.to_bytes() == data


def test_the_stored_account_opens_and_can_leave():
    requests = []

    def send(*request):
        requests.append(request[:3])
        return Response(204, b"")

    open_account((STORED / "account-1.zip").read_bytes(), send).leave()
    authorization = {"Authorization": "Bearer invented"}
    assert requests == [("DELETE", "https://example.org/v1/users/me", authorization)]


@pytest.mark.parametrize(
    ("kind", "read"), [("profile", Profile.from_bytes), ("account", open_account)]
)
def test_a_damaged_or_newer_file_is_refused(kind, read):
    with pytest.raises(DamagedFile, match="damaged"):
        read((STORED / f"{kind}-1.zip").read_bytes()[:-40])
    with pytest.raises(DamagedFile, match="newer"):
        read(SavedFormat(kind, 3).pack({}, {}))


@pytest.mark.parametrize("values", [[1], [0.5] * 2048, [100] * 2048, [1025] + [0] * 2047])
def test_a_profile_that_no_text_could_give_is_refused(values):
    with pytest.raises(DamagedFile):
        Profile.from_bytes(SavedFormat("profile", 1).pack({"lexicon": "", "values": values}, {}))

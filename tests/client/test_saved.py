from pathlib import Path

import pytest

from textkin.client import Client, PaperAccount
from textkin.client.http import Response
from textkin.errors import DamagedFile
from textkin.match import Profile
from textkin.saved import SavedFormat

STORED = Path(__file__).parent.parent / "stored"


def open_account(data, send=pytest.fail):
    return PaperAccount(Client("https://example.org", send=send), saved=data, save=lambda _: None)


def test_the_stored_profile_opens():
    data = (STORED / "profile-1.zip").read_bytes()
    profile = Profile.from_bytes(data)
    assert profile == Profile(tuple(i % 77 - 38 for i in range(2048)), "ab" * 32)
    assert profile.to_bytes() == data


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
        read(SavedFormat(kind, 2).pack({}, {}))


@pytest.mark.parametrize("values", [[1], [0.5] * 2048, [100] * 2048, [1025] + [0] * 2047])
def test_a_profile_that_no_text_could_give_is_refused(values):
    with pytest.raises(DamagedFile):
        Profile.from_bytes(SavedFormat("profile", 1).pack({"lexicon": "", "values": values}, {}))

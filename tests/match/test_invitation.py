import base64
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin.match import Invitation, read_link
from textkin.match.errors import InvalidLink

INVITATION = Invitation(("style",), bytes(range(32)), b"ten  bytes")


@pytest.mark.parametrize("measures", [["style"], ["style", "subjects"], ["paper"]])
def test_a_pasted_link_gives_back_its_server_and_invitation(measures):
    invitation = Invitation.new(dict.fromkeys(measures, "basis"))
    link = invitation.link("https://example.org/kin")
    assert read_link(f" {link}\n") == ("https://example.org/kin/", invitation)
    assert read_link(link.replace("#", "?from=app#")) == read_link(link)


def test_a_cut_or_mistyped_code_is_refused_without_being_shown():
    code = INVITATION.code
    for at, character in enumerate(code):
        for wrong in (code[:at], code[:at] + "AB"[character == "A"] + code[at + 1 :]):
            with pytest.raises(InvalidLink, match="copy all of the link") as refusal:
                read_link(f"https://example.org/#{wrong}")
            assert code[20:30] not in str(refusal.value)


@given(st.text())
def test_other_text_is_refused(text):
    with pytest.raises(InvalidLink):
        read_link(text)


@pytest.mark.parametrize(
    "text",
    ["Try this: {}", "#1 idea ({}).", "“{}”!", "See https://a.example/x and\n{}, quick", "go:{}"],
)
def test_a_link_is_found_in_a_sentence(text):
    link = INVITATION.link("https://example.org/kin")
    assert read_link(text.format(link)) == ("https://example.org/kin/", INVITATION)
    assert read_link(link.removeprefix("https://")) == read_link(link)


def test_a_code_has_nothing_that_a_chat_app_would_cut_off():
    assert all(Invitation.new({"style": "basis"}).code.isalnum() for _ in range(300))


def test_other_versions_are_named_as_such():
    with pytest.raises(InvalidLink, match="older textkin"):
        read_link("https://example.org/#AQDW40RvAAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh-CjcpS")
    data = b"\3" + bytes(61)
    code = base64.urlsafe_b64encode(data + zlib.crc32(data).to_bytes(4, "little")).decode()
    with pytest.raises(InvalidLink, match="newer textkin"):
        Invitation.from_code(code)


def test_version_1_can_tell_that_a_code_is_whole_and_not_its_own():
    data = base64.b64decode(INVITATION.code, b"-_", validate=True)
    assert (data[0], len(data) >= 42) == (2, True)
    assert data[-4:] == zlib.crc32(data[:-4]).to_bytes(4, "little")


def test_the_mailbox_is_bound_to_the_secret_and_the_measures():
    others = replace(INVITATION, secret=bytes(32)), replace(INVITATION, measures=("paper",))
    assert len({invitation.mailbox for invitation in (INVITATION, *others)}) == 3


def test_the_secret_stays_out_of_logs():
    assert repr(INVITATION) == "Invitation(measures=('style',))"

import base64
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin.match import Invitation, read_link
from textkin.match.errors import InvalidLink

INVITATION = Invitation("private", bytes(range(32)), b"hint")


@pytest.mark.parametrize("protocol", ["private", "paper"])
def test_a_pasted_link_gives_back_its_server_and_invitation(protocol):
    invitation = Invitation.new(protocol, "basis")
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


def test_a_later_version_asks_for_an_upgrade():
    data = b"\2" + bytes(60)
    code = base64.urlsafe_b64encode(data + zlib.crc32(data).to_bytes(4, "little")).decode()
    with pytest.raises(InvalidLink, match="upgrade"):
        Invitation.from_code(code)


def test_the_mailbox_is_bound_to_the_secret_protocol_and_basis():
    names = {
        INVITATION.mailbox("basis"),
        INVITATION.mailbox("other"),
        Invitation("paper", INVITATION.secret, b"hint").mailbox("basis"),
        Invitation("private", bytes(32), b"hint").mailbox("basis"),
    }
    assert len(names) == 4


def test_the_secret_stays_out_of_logs():
    assert repr(INVITATION) == "Invitation(protocol='private')"

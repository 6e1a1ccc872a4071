from datetime import datetime, timedelta

import pytest

from textkin import Message
from textkin.errors import TooLittleText
from textkin.fingerprint.verify.scans import find_changes, find_doubles

START = datetime(2024, 1, 1)


def chat(**accounts):
    return [
        Message(name, text, START + timedelta(days=day))
        for name, texts in accounts.items()
        for day, text in enumerate(texts)
    ]


@pytest.fixture
def clean(write):
    return {name: write(name, 120) for name in ("Ann", "Bo", "Cy")} | {"Di": write("Di", 5)}


@pytest.mark.parametrize("scan", [find_doubles, find_changes])
def test_a_clean_group_has_no_findings(scan, clean, write):
    found = scan(chat(**clean))
    assert (found.findings, found.checked, found.skipped) == ((), ("Ann", "Bo", "Cy"), ("Di",))
    with pytest.raises(TooLittleText):
        scan(chat(Ann=write("Ann", 20), Bo=write("Bo", 20)))


def test_finds_one_person_under_two_names(clean, write):
    (double,) = find_doubles(chat(**clean, Puppet=write("Bo", 80, 1))).findings
    assert double.senders == ("Bo", "Puppet")


@pytest.mark.parametrize("before", [100, 1500])
def test_dates_a_takeover_whatever_the_order_of_the_export(clean, write, before):
    clean["Ann"] = ["Ok."] * 7 + write("Ann", before) + write("Ed", 40)
    (change,) = find_changes(reversed(chat(**clean))).findings
    assert (change.sender, change.position) == ("Ann", before + 7)
    assert change.time == START + timedelta(days=before + 7)
    assert f"{change.time:%Y-%m-%d}" in change.sentence


def test_a_chat_without_times_or_words_is_no_obstacle(write):
    messages = [Message("Ann", text) for text in write("Ann", 100) + write("Ed", 40)]
    messages += [Message("Bo", "👍" * count) for count in range(1, 80)]
    (change,) = find_changes(messages).findings
    assert change.time is None and "message 101" in change.sentence
    assert find_doubles(messages).findings == ()

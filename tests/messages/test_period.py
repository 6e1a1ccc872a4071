from datetime import UTC, date, datetime, timedelta

import pytest

from textkin.errors import InvalidValue
from textkin.messages import Period, Summary, UnreadableInput, read

DAY = datetime(2024, 3, 14), datetime(2024, 3, 15)
MONTH = datetime(2024, 3, 1), datetime(2024, 4, 1)
SPANS = {
    (datetime(2024, 1, 1), datetime(2025, 1, 1)): [2024, " 2024", "2024年"],
    MONTH: ["2024-03", "3/2024", "March 2024", "märz 2024", "2024年3月"],
    DAY: ["2024-03-14", "14.3.24", "3/14/2024", "14 Mar 2024", "20240314", date(2024, 3, 14)],
    (datetime(2024, 3, 14, 21, 5), datetime(2024, 3, 14, 21, 6)): [
        "2024-03-14T21:05",
        "March 14th, 2024 9:05 pm",
        "2024-03-14 23:05+02:00",
    ],
}


@pytest.mark.parametrize(("when", "span"), [(w, s) for s, ways in SPANS.items() for w in ways])
def test_a_period_takes_in_the_whole_of_each_end(when, span):
    assert Period.between(when, when) == Period(*span)


def test_dates_counted_back_from_today():
    assert Period.between("2 weeks ago").start.date() == date.today() - timedelta(14)
    assert Period.between("a year ago").start.year == date.today().year - 1
    assert Period.between(until="yesterday").stop.date() == date.today()


@pytest.mark.parametrize("when", ["soon", "", "March", "2024-13", "31/02/2024", "14 March", "24"])
def test_what_is_no_date_is_refused(when):
    with pytest.raises(InvalidValue, match=r"is no date .*until="):
        Period.between(until=when)


def test_doubtful_and_reversed_ends_are_refused():
    with pytest.raises(UnreadableInput, match="day or the month first"):
        Period.between("04/05/2021")
    assert Period.between("04/05/2021", date_order="mdy").start == datetime(2021, 4, 5)
    with pytest.raises(InvalidValue, match="swap"):
        Period.between(2024, 2023)


def test_reading_a_period_counts_what_it_leaves_out(write, cli):
    times = "2024-02-29T23:59Z", "2024-03-01", "2024-03-31T23:59:59Z", "2024-04-01", ""
    path = write("a.csv", "sender,text,time\n" + "".join(f"A,{t}.,{t}\n" for t in times))
    summary = Summary()
    messages = read(path, since="2024-03", until="2024-03", summary=summary)
    assert [m.time for m in messages] == [MONTH[0], datetime(2024, 3, 31, 23, 59, 59, tzinfo=UTC)]
    assert "2 messages outside the period, 1 message with no time" in str(summary)
    assert cli("read", path, "--since", "1 March 2024", "--until=2024-03").stdout.count("\n") == 2
    with pytest.raises(UnreadableInput, match="no messages in that period"):
        read(path, since=2025)


def test_a_period_needs_times(write):
    with pytest.raises(UnreadableInput, match="does not say when"):
        read(write("a.csv", "sender,text\nA,hi\n"), since=2020)
    with pytest.raises(UnreadableInput) as caught:
        read(write("a.txt", "04/05/21, 10:00 - Ann: hi\n"), since=2020)
    assert "date_order" in caught.value.choices

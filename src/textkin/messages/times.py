"""Dates and clock times as people, phones and spreadsheets write them."""

import re
from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from operator import itemgetter
from typing import Literal, NamedTuple

from textkin.messages.months import month_in

DateOrder = Literal["dmy", "mdy", "ymd"]
DateFields = tuple[str, str, str]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIELDS = {"dmy": itemgetter(2, 1, 0), "mdy": itemgetter(2, 0, 1), "ymd": itemgetter(0, 1, 2)}
_ERAS = {"H": 1988, "R": 2018}
_BUDDHIST_YEARS = range(2500, 2700)
_PERSIAN_YEARS = range(1370, 1470)

# Each part of the day, by the hour at which its twelve hours begin. Dots and spaces are left out.
_DAY_PARTS = {
    word: start
    for start, words in {
        0: "am ص 上午 午前 오전 凌晨 清晨 早上 morning vorm morgens manhã madrugada mañana matin "
        "öö sa πμ fm ap pg pagi дп पूर्वाह्न सुबह قظ "
        "pd ጥዋት",
        6: "中午 noon mittags mediodía meiodia siang दोपहर",
        12: "pm م 下午 午後 오후 傍晚 afternoon evening nachm nachmittags abends tarde soir "
        "ös ch μμ em ip ptg sore пп अपराह्न शाम بظ md ከሰዓት",
        18: "晚上 半夜 午夜 night midnight nachts noite noche malam रात",
    }.items()
    for word in words.split()
}
_FILLER_WORDS = "at in the be klo kl um uhr à às h a las la da de du om г ч р в น t"
_FILLERS = frozenset(_FILLER_WORDS.split())

_CLOCK = re.compile(r"(\d{1,2})[:.](\d\d)(?:[:.](\d\d))?")
_WORD = re.compile(r"[^\s\d,،\u200e\u200f()/:-]+")
_CLOCK_IN_TEXT = re.compile(
    r"(?<![\d:.+])(\d{1,2})(?::|[時时시]\s?|\s(?:h|นาฬิกา|ໂມງ)\s)(\d\d?)(?!\d)"
    r"(?:(?::|[分분]\s?|\s(?:min|นาที|ນາທີ)\s)(\d\d?)([.,]\d+)?)?[分분秒초]?"
    r"|(?<=\s)(\d{1,2})\.(\d\d)(?:\.(\d\d))?(?=\s*(?:[ap]\.?m\.?)?\s*(?:utc)?$)"
)
_ZONE = re.compile(r"(?:\b(?:utc|gmt)|(?<![^\W\d])z\b)(?![+-])|([+-])(\d{1,2}):?(\d\d)?(?![\d/.-])")
_NORTH_AMERICAN_ZONE = re.compile(r"\b([ecmp])([sd])t\b")


def from_unix(seconds: float) -> datetime:
    """Return the instant in UTC. Unlike `fromtimestamp`, this has one range on every system."""
    return _EPOCH + timedelta(0, seconds)


def from_count(number: float) -> datetime:
    """Read Unix time in seconds, milliseconds, microseconds or nanoseconds."""
    while 1e11 < number < 1e21:
        number /= 1000
    return from_unix(number)


def in_utc(time: datetime) -> datetime:
    """Move a time that has a zone to UTC, and leave a wall clock as it is."""
    return time.astimezone(UTC) if time.tzinfo else time


def _day_parts(text: str) -> tuple[list[int], bool]:
    """Return the parts of the day that a text names, and whether it has other words."""
    joined = re.sub(r"\b(\w)\.\s(?=\w\.)", r"\1", text.casefold()).replace(".", "")
    words = [word for word in _WORD.findall(joined) if word not in _FILLERS]
    starts = [_DAY_PARTS[word] for word in words if word in _DAY_PARTS]
    return starts, len(starts) < len(words)


@lru_cache(maxsize=4096)
def _hour_of_day(hour: str, words: str) -> int | None:
    starts, unknown = _day_parts(words)
    return None if unknown and not starts else _hour(int(hour), starts)


def _hour(hour: int, starts: list[int]) -> int | None:
    if hour > 23:
        return None
    return (starts[-1] + (hour - starts[-1]) % 12) % 24 if starts and hour <= 12 else hour


def time_of_day(clock: str) -> timedelta | None:
    """Read a clock such as ``, 8:14 p. m.``; None if it is impossible or its words are unknown."""
    before, hour, minute, second, after = _CLOCK.split(clock, 1)
    hours, minutes, seconds = _hour_of_day(hour, f"{before} {after}"), int(minute), int(second or 0)
    if hours is None or minutes > 59 or seconds > 59:
        return None
    return timedelta(0, hours * 3600 + minutes * 60 + seconds)


def _year(field: str) -> int:
    if field[0] in _ERAS:
        return _ERAS[field[0]] + int(field[1:])
    year = int(field)
    if len(field) <= 2:
        return year + (2000 if year < 70 else 1900)
    return year - 543 if year in _BUDDHIST_YEARS else year


def _from_persian(year: int, month: int, day: int) -> datetime | None:
    """Convert a date of the Solar Hijri calendar, which has 8 leap years in 33."""
    if not (1 <= month <= 12 and 1 <= day <= 30 + (month < 7)):
        return None
    days = 365 * year + (8 * year + 21) // 33 + 30 * (month - 1) + min(month - 1, 6) + day
    return datetime.fromordinal(days + 226_529)


def midnight(fields: DateFields, order: DateOrder) -> datetime | None:
    """Return the start of the day, or None if the fields are no date in that order."""
    year, month, day = _FIELDS[order](fields)
    try:
        if (number := _year(year)) in _PERSIAN_YEARS:
            return _from_persian(number, int(month), int(day))
        return datetime(number, int(month), int(day))
    except (ValueError, OverflowError):
        return None


def _is_year(field: str) -> bool:
    return len(field) == 4 or field[0] in _ERAS


def date_order(dates: Collection[DateFields], given: DateOrder | None = None) -> DateOrder | None:
    """Choose one order for all of a file's distinct dates; None if two orders differ and fit.

    The dates decide where they can, and `given` decides the rest.
    """
    if all(_is_year(date[0]) for date in dates):
        return "ymd"
    orders: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
    days = {order: [midnight(date, order) for date in dates] for order in orders}
    misfits = {order: days[order].count(None) for order in orders}
    fitting = [order for order in orders if misfits[order] == min(misfits.values())]
    if given in fitting:
        return given
    # 24/03/14 fits both ways round. The year is last unless that field changes like a day.
    first, second, third = (len(set(field)) for field in zip(*dates, strict=True))
    if fitting == ["ymd"] or ("ymd" in fitting and third > max(first, second) + 2):
        return "ymd"
    if "dmy" in fitting and "mdy" in fitting and days["dmy"] != days["mdy"]:
        return None
    return fitting[0]


class Written(NamedTuple):
    """A date and time taken apart. `order` is None until the rest of the file settles it."""

    fields: DateFields
    order: DateOrder | None
    clock: timedelta
    offset: timedelta | None

    def time(self, order: DateOrder | None) -> datetime | None:
        """Put the parts together; None if they are no date."""
        day = midnight(self.fields, self.order or order or "dmy")
        if day is None or not 1 < day.year < 9999:
            return None
        if self.offset is None:
            return day + self.clock
        return (day + self.clock - self.offset).replace(tzinfo=UTC)


def _take_offset(text: str) -> tuple[timedelta | None, str]:
    if zone := _ZONE.search(text):
        sign, hours, minutes = zone.groups()
        offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
        return -offset if sign == "-" else offset, f"{text[: zone.start()]} {text[zone.end() :]}"
    if zone := _NORTH_AMERICAN_ZONE.search(text):
        return timedelta(hours=-5 - "ecmp".index(zone[1]) + (zone[2] == "d")), text
    return None, text


@lru_cache(maxsize=4096)
def _date_and_day_parts(text: str) -> tuple[DateFields, DateOrder | None, list[int]] | None:
    numbers = re.findall(r"\d+", text)
    starts, _ = _day_parts(re.sub("[年月日曜]|星期.|utc", " ", text))
    if len(numbers) == 3:
        fields = numbers[0], numbers[1], numbers[2]
        return fields, "ymd" if _is_year(fields[0]) else None, starts
    if len(numbers) == 2 and (month := month_in(text)):
        day, year = reversed(numbers) if _is_year(numbers[0]) else numbers
        return (year, str(month), day), "ymd", starts
    return None


def take_apart(text: str) -> Written | None:
    """Split a date in numbers or words, with or without a clock and zone; None if it is no date."""
    if len(text) > 100:
        return None
    text, offset, numbers = text.casefold().strip(), None, ["0", "0", "0", "0"]
    if clock := _CLOCK_IN_TEXT.search(text):
        found = clock.groups("0")
        numbers = [*found[:4]] if clock[1] else [*found[4:], "0"]
        offset, after = _take_offset(text[clock.end() :])
        text = f"{text[: clock.start()]} {after}"
    if (date := _date_and_day_parts(text)) is None:
        return None
    fields, order, starts = date
    hour = _hour(int(numbers[0]), starts if clock else [])
    minute, second = int(numbers[1]), int(numbers[2]) + float(numbers[3].replace(",", "."))
    if hour is None or minute > 59 or second >= 61:
        return None
    return Written(fields, order, timedelta(0, hour * 3600 + minute * 60 + second), offset)


@lru_cache(maxsize=256)
def day_of(text: str) -> Written | None:
    """Take apart a date that has no clock, such as a line that opens a day."""
    return None if _CLOCK_IN_TEXT.search(text) else take_apart(text)


def order_of(written: Iterable[Written | None], given: DateOrder | None) -> DateOrder | None:
    """Apply `date_order` to those of a file's dates that do not show their own order."""
    return date_order({date.fields for date in written if date and not date.order}, given)

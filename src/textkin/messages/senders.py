"""Finding a sender by a name as someone would type it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from textkin.errors import Remedy
from textkin.messages.errors import UnknownSender
from textkin.messages.limits import NAME_CHARACTERS
from textkin.messages.message import UNNAMED_OWNER, Message
from textkin.messages.tables import listed

_PHONE_DIGITS = 7
_STROKES = str.maketrans("łøđı", "lodi")


def folded(name: str) -> str:
    """Reduce a name to its words, without case, accents, emoji or punctuation."""
    letters = unicodedata.normalize("NFKD", name[:NAME_CHARACTERS].casefold()).translate(_STROKES)
    kept = (
        letter if unicodedata.category(letter)[0] in "LNM" else " "
        for letter in re.sub("[\u0300-\u036f\ufe0f]", "", letters)
    )
    return " ".join("".join(kept).split()) or name.strip()


def _digits(name: str) -> str:
    """Return the digits of a phone number less its leading zeros, and nothing for a name."""
    digits = folded(name).replace(" ", "").lstrip("0")
    return digits if digits.isdigit() and len(digits) >= _PHONE_DIGITS else ""


def _candidates(name: str, senders: list[str]) -> list[str]:
    """Return the senders that pass the strictest test that any passes."""
    wanted, number = folded(name), _digits(name)
    words = wanted.split()
    tests: list[Callable[[str], object]] = [
        lambda sender: sender == name,
        lambda sender: sender.casefold() == name.strip().casefold(),
        lambda sender: folded(sender).replace(" ", "") == "".join(words),
        lambda sender: number and _digits(sender).endswith(number),
        lambda sender: words and set(words) <= set(folded(sender).split()),
        lambda sender: words and not wanted.isdigit() and f" {wanted}" in f" {folded(sender)}",
    ]
    return next(filter(None, (list(filter(test, senders)) for test in tests)), [])


def find_sender(name: str, senders: Iterable[str]) -> str:
    """Return the one sender that `name` means.

    Case, accents, emoji and the spacing of a phone number do not matter, and one word of a name
    or its start is enough. Raises `UnknownSender`, listing senders, if none fits or several do.
    """
    from difflib import get_close_matches

    known = list(dict.fromkeys(senders))
    found = _candidates(name, known)
    if len(found) == 1:
        return found[0]
    if found:
        raise UnknownSender(
            f"“{name}” fits several senders", f"choose one of {listed(found)}", senders=found
        )
    likeliest = dict.fromkeys([*get_close_matches(name, known), *known])
    raise UnknownSender(
        f"No sender is called “{name}”", f"choose one of {listed(likeliest)}", senders=known
    )


def own_messages(messages: Iterable[Message], me: str | None = None) -> list[Message]:
    """Return one person's messages: those of `me`, the marked owner or the only sender.

    Exports that mark their owner are taken to be one person's, whatever each app calls them.
    Where other exports are given beside them, `me` is that person's name in those.
    """
    everything = list(messages)
    senders = [name for name, _ in Counter(message.sender for message in everything).most_common()]
    owners = {message.sender for message in everything if message.own}
    unmarked = {message.sender for message in everything if message.own is None}
    if me is not None and (unmarked or owners != {UNNAMED_OWNER} or _candidates(me, senders)):
        fitting = owners.intersection(_candidates(me, senders))
        name = fitting.pop() if len(fitting) == 1 and not unmarked else find_sender(me, senders)
        if name not in owners | unmarked:
            return [message for message in everything if message.sender == name]
        # An owner who is someone else's correspondent brought an export of their own.
        others = {message.sender for message in everything if message.own is False}
        owners = (owners - others) | {name}
    elif unmarked and len(senders) == 1:
        owners |= unmarked
    elif not owners or (unmarked and not owners & unmarked):
        choices = [name for name in senders if name in unmarked] or senders
        raise UnknownSender(
            "The export does not say which sender is you",
            Remedy(f"choose one of {listed(choices)}", "me"),
            senders=choices,
            setting="me",
        )
    return [m for m in everything if m.sender in owners and m.own is not False]


class Renaming:
    """Gives senders new names, ignoring case, accents and punctuation in the old ones."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._old = {folded(old).replace(" ", ""): old for old in names}
        self._unused = set(names)
        self._seen: dict[str, str] = {}

    def apply(self, messages: list[Message]) -> list[Message]:
        """Return the messages under their new senders."""
        if not self._names:
            return messages
        for sender in dict.fromkeys(message.sender for message in messages):
            if sender not in self._seen:
                old = self._old.get(folded(sender).replace(" ", ""), "")
                old = sender if sender in self._names else old
                self._unused.discard(old)
                self._seen[sender] = self._names.get(old, sender)
        return [Message(self._seen[message.sender], *message[1:]) for message in messages]

    def check(self) -> None:
        """Refuse an old name that no message had, which is likely a slip."""
        if self._unused:
            raise UnknownSender(
                f"No sender is called “{min(self._unused)}”", f"rename one of {listed(self._seen)}"
            )


def nearly_the_same(senders: Iterable[str]) -> list[str]:
    """Return the senders whose names differ from another's only as a slip in typing would."""
    spellings = defaultdict(list)
    for sender in senders:
        spellings[
            unicodedata.normalize("NFKC", sender[:NAME_CHARACTERS]).casefold().rstrip(".")
        ].append(sender)
    return [
        name for names in sorted(map(sorted, spellings.values())) if names[1:] for name in names
    ]

"""Files that give each sender a label, such as a party or an age group."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from unicodedata import normalize

from textkin.files import StrPath
from textkin.messages.archives import single_file
from textkin.messages.limits import NAME_CHARACTERS
from textkin.messages.senders import folded
from textkin.messages.source import Source
from textkin.messages.tables import find_columns, find_layout, listed, plain

_MISSING = {"", "n/a", "#n/a", "nan", "null", "NA"}
_SPELLINGS: list[Callable[[str], str]] = [str, lambda name: folded(name).replace(" ", "")]


def read_labels(path: StrPath, column: str, senders: Iterable[str]) -> dict[str, str]:
    """Return the label in `column` of each sender who has one in a CSV file.

    The senders may be in any column, and may differ from `senders` in case, accents and
    punctuation. Labels that differ only in case are one label, under its commonest spelling.
    """
    source = single_file(Path(path))
    if source.head().startswith(b"\x1f\x8b"):
        source = source.gunzipped()
    header, rows = _table(source, column)
    place = [plain(name) for name in header].index(plain(column))
    known = list(dict.fromkeys(senders))
    usual = find_columns(header, {}).get("sender")
    others = sorted(set(range(len(header))) - {place}, key=lambda i: (header[i] != usual, i))
    cells = max((_cells(known, rows, names, place) for names in others), key=len)
    if not cells:
        raise source.refusal(
            "labels none of the senders",
            f"add a sender column with names such as {listed(known, 3)}",
        )
    spellings = Counter(label for labels in cells.values() for label in labels)
    ranked = sorted(spellings, key=lambda s: (spellings[s], s.isascii(), not s.isupper(), -len(s)))
    commonest = {_meaning(label): label for label in ranked}
    for sender, labels in cells.items():
        if len(set(map(_meaning, labels))) > 1:
            raise source.refusal(f"gives {sender} more than one {header[place]}", "keep one row")
    return {sender: commonest[_meaning(labels[0])] for sender, labels in cells.items()}


def _meaning(label: str) -> str:
    """Drop what is only spelling. Signs stay, since ``<30`` and ``>30`` are two labels."""
    return " ".join(normalize("NFKC", label[:NAME_CHARACTERS]).casefold().split()).removesuffix(".")


def _table(source: Source, column: str) -> tuple[list[str], list[list[str]]]:
    text = source.text()[:65_536]
    layout = find_layout(
        text, lambda row: plain(column) in map(plain, row) and sum(map(bool, row)) > 1
    )
    if layout:
        return layout.header, [[cell.strip() for cell in row] for row in layout.rows(source)]
    if other := find_layout(text, lambda row: sum(map(bool, row)) > 1):
        raise source.refusal(f"has no column “{column}”", f"choose one of {listed(other.header)}")
    raise source.refusal(
        "is no table of labels", f"save a CSV file with sender and {column} columns"
    )


def _cells(
    senders: list[str], rows: list[list[str]], names: int, place: int
) -> dict[str, list[str]]:
    """Return each sender's labels, taking the column `names` to hold senders."""
    found: dict[str, list[str]] = {}
    for spell in _SPELLINGS:
        labels = defaultdict(list)
        for row in rows:
            if row[names] not in found:
                labels[spell(row[names])].append(row[place])
        found |= {s: labels[spell(s)] for s in senders if s not in found and spell(s) in labels}
    given = {
        sender: [cell for cell in found[sender] if not {cell, cell.lower()} & _MISSING]
        for sender in senders
        if sender in found
    }
    return {sender: labels for sender, labels in given.items() if labels}

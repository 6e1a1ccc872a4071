"""The report, stage by stage, and the words of the pictures that can be shared from it."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from textkin.messages import Message
from textkin.progress import Progress
from textkin.report.report import Report

_ALL_PAIRS_UP_TO = 30
_HABITS, _SHARED, _EMOJI, _PHRASES = 5, 3, 5, 3


class Reporting:
    """Each method works on the report of style alone, or on the `complete` one."""

    def __init__(self, messages: Sequence[Message], progress: Progress) -> None:
        self._start = partial(Report.stages, messages, progress=progress)
        self._stages: Iterator[Report] = self._start()
        self._latest: Report | None = None

    def page(self, complete: bool) -> dict[str, Any]:
        """Return the page, and whether it is complete, as it may be without being asked to."""
        report = self._report(complete)
        return {"page": report.html(), "complete": report.complete}

    def extras(self, complete: bool) -> dict[str, Any]:
        """Return what need not hold up the page: its anonymous copy, JSON and pictures."""
        report = self._report(complete)
        return {
            "anonymous": report.anonymous().html(),
            "summary": json.dumps(report.summary(), ensure_ascii=False, indent=2),
            "cards": _cards(report),
        }

    def _report(self, complete: bool) -> Report:
        try:
            while self._latest is None or (complete and not self._latest.complete):
                self._latest = next(self._stages)
        except BaseException:
            self._stages = self._start()  # A generator that has raised is spent.
            raise
        return self._latest


def _cards(report: Report) -> dict[str, Any]:
    """Pairs are keyed by their two places in `names`. A large group has only its near pairs."""
    style = report.style
    names = list(style.names) if style else []
    pairs = set(combinations(range(len(names)), 2)) if len(names) <= _ALL_PAIRS_UP_TO else set()
    for a, nearest in enumerate(style.nearest if style else ()):
        pairs.update((min(a, b), max(a, b)) for b in nearest[:3])
    return {
        "names": names,
        "people": [_person(report.card(name)) for name in names],
        "pairs": {f"{a},{b}": _pair(report.pair(names[a], names[b])) for a, b in sorted(pairs)},
    }


def _person(card: dict[str, Any]) -> dict[str, Any]:
    """`words` quotes the person, and so is shown only on request."""
    lines = [_capitalised(habit["description"]) for habit in card["habits"][:_HABITS]]
    if card["emoji"]:
        lines.insert(2, "Reaches for " + " ".join(card["emoji"][:_EMOJI]))
    phrases = ", ".join(f"“{phrase['text']}”" for phrase in card["phrases"][:_PHRASES])
    return {
        "kicker": "A way of texting",
        "lead": "What stands out, beside the rest of the chat",
        "lines": lines or ["No habit clearly stands out"],
        "words": phrases and f"Says {phrases}",
        "foot": f"From {card['messages']:,} messages",
    }


def _pair(pair: dict[str, Any]) -> dict[str, Any]:
    """`apart` has what each does more than the other, to follow their name."""
    shared = [f"Each {habit}" for habit in pair["shared"][:_SHARED]]
    return {
        "kicker": "How alike they text",
        "lead": f"{pair['style']['sentence']}.",
        "lines": shared or ["No shared habit clearly stands out"],
        "apart": [own[:1] for own in pair["apart"]],
        "foot": "By style, not subjects",
    }


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]

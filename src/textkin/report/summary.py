"""A report as plain values, ready for JSON."""

from dataclasses import asdict
from typing import Any

from textkin.report.comparison import Comparison, Score
from textkin.report.content import Content, Person
from textkin.report.findings import findings
from textkin.report.standings import standing
from textkin.report.wording import plain


def summarise(report: Content) -> dict[str, Any]:
    """Return what ``textkin report --json`` prints."""
    return {
        "method": report.method,
        **_scores(report, report.chosen),
        "style": _scores(report, report.style),
        "words": _scores(report, report.words),
        "findings": [
            {
                "kind": f.kind,
                "text": plain(f.text),
                "detail": plain(f.detail),
                "senders": [*f.senders],
            }
            for f in findings(report)
        ],
        "changes": [
            {
                "senders": list(change.senders),
                "day": change.time and change.time.date().isoformat(),
                "before": _score(change.before),
                "after": _score(change.after),
            }
            for change in report.changes
        ],
        "confusion": report.confusion and asdict(report.confusion),
    }


def card(report: Content, name: str) -> dict[str, Any]:
    """Return what is said of one person."""
    person, style = report.by_name[name], report.style
    at = style.places.get(name) if style else None
    nearest = None
    if style and at is not None and style.clear[at][0]:
        nearest = style.names[style.nearest[at][0]]
    return {**_person(person), "nearest": nearest}


def pair(report: Content, first: str, second: str) -> dict[str, Any]:
    """Return what is said of two people."""
    style, scores = report.style, None
    if style and first in style.places and second in style.places:
        score = style.score(style.places[first], style.places[second])
        scores = {**_score(score), "sentence": standing(style, score).words.capitalize()}
    shared, *apart = ([h.description for h in own] for own in report.traits_of(first, second))
    return {
        "senders": [first, second],
        "style": scores,
        "shared": shared,
        "apart": apart,
        "words": report.words_of(first, second),
    }


def _score(score: Score) -> dict[str, Any]:
    return {"similarity": score.similarity, "interval": [score.low, score.high]}


def _person(person: Person) -> dict[str, Any]:
    return {
        "name": person.name,
        "label": person.label,
        "messages": person.messages,
        "words": person.words,
        "characteristic": list(person.characteristic),
        "phrases": [
            {"text": phrase.text, "rate": phrase.rate, "others": phrase.others}
            for phrase in person.phrases
            if not phrase.is_emoji
        ],
        "emoji": [phrase.text for phrase in person.phrases if phrase.is_emoji],
        "habits": [asdict(habit) for habit in person.habits],
    }


def _scores(report: Content, comparison: Comparison | None) -> dict[str, Any]:
    if comparison is None:
        nobody: dict[str, Any] = {"pairs": 0, "closest": [], "people": [], "trusted": False}
        return nobody | {"too_little": list(report.by_name), "map_faithfulness": None}
    names = comparison.names

    def placed(a: int, b: int) -> dict[str, Any]:
        return {**_score(comparison.score(a, b)), "rank": comparison.rank(a, b)}

    return {
        "pairs": len(comparison.ranking),
        "closest": [
            {"senders": [names[a], names[b]], **placed(a, b)} for a, b in comparison.closest
        ],
        "people": [
            {
                **_person(report.by_name[name]),
                "position": comparison.positions[at].round(6).tolist(),
                "nearest": [
                    {"name": names[b], **placed(at, b), "clear": clear}
                    for b, clear in zip(comparison.nearest[at], comparison.clear[at], strict=True)
                ],
            }
            for at, name in enumerate(names)
        ],
        "trusted": bool(comparison.is_trusted),
        "too_little": [name for name in report.by_name if name not in comparison.places],
        "map_faithfulness": comparison.faithfulness,
    }

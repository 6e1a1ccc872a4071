"""A report's findings as plain values."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from textkin.report.layout import faithfulness
from textkin.report.scores import Scores

if TYPE_CHECKING:
    from textkin.report.report import Report


def summarise(report: "Report") -> dict[str, Any]:
    """Return what ``textkin report --json`` prints."""
    scores = Scores(report.similarities)
    names = [person.name for person in report.people]
    own = [math.nan] * len(names) if report.halves is None else report.halves.diagonal()

    def standing(a: int, b: int) -> dict[str, Any]:
        return {"similarity": float(report.similarities[a, b]), "rank": scores.rank(a, b)}

    return {
        "method": report.method,
        "pairs": scores.count,
        "closest": [{"senders": [names[a], names[b]], **standing(a, b)} for a, b in scores.closest],
        "people": [
            {
                **asdict(person),
                "position": report.positions[at].round(6).tolist(),
                "own_halves": None if math.isnan(own[at]) else float(own[at]),
                "nearest": [{"name": names[b], **standing(at, b)} for b in scores.nearest[at]],
            }
            for at, person in enumerate(report.people)
        ],
        "too_little": [person.name for person in report.too_little],
        "map_faithfulness": faithfulness(report.similarities, report.positions),
        "confusion": report.confusion and asdict(report.confusion),
    }

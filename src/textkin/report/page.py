"""The report as one HTML file that can load nothing and send nothing."""

import hashlib
import math
from base64 import b64encode
from typing import TYPE_CHECKING, Any

import numpy as np

from textkin import __version__
from textkin.arrays import Array
from textkin.fingerprint.confusion import Confusion
from textkin.report.figure import draw_map
from textkin.report.groups import assign_groups
from textkin.report.layout import faithfulness
from textkin.report.scores import FEW, LEVELS, UNIT, Scores
from textkin.report.templates import render, source

if TYPE_CHECKING:
    from textkin.report.report import Report

_MOST_LISTED = 1000
_MIX_UPS = 4


def draw_page(report: "Report") -> str:
    """Return the page. The text is in the markup, so a preview that runs no script shows it."""
    scores = Scores(report.similarities)
    groups, markers = assign_groups([person.label for person in report.people])
    style = source("page.css") + _numbered_styles()
    script = source("scores.js", "map.js", "heatmap.js", "pair.js", "main.js")
    return render(
        "page.html",
        report=report,
        people=report.people,
        scores=scores,
        busiest=sorted(range(len(markers)), key=lambda at: -(report.people[at].words or 0)),
        groups=groups,
        markers=markers,
        faithfulness=faithfulness(report.similarities, report.positions),
        still=b64encode(draw_map(report).encode()).decode(),
        **(_guesses(report.confusion) if report.confusion else {}),
        few=FEW,
        levels=LEVELS,
        most_listed=_MOST_LISTED,
        version=__version__,
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
        data={
            "groups": [{"colour": group.colour, "shape": group.shape} for group in groups],
            "markers": markers,
            **_score_data(report, scores),
            **({} if report.is_anonymous else _link_data(report)),
        },
    )


def _hash(content: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


def _numbered_styles() -> str:
    """Return classes that carry numbers, as the policy allows no style attribute.

    `--on` is the text colour that keeps a contrast of 4.5 on a heatmap cell of that level.
    """
    rules = [f".rows{rows}{{--rows:{rows}}}" for rows in range(2, FEW + 1)]
    for level in range(LEVELS + 1):
        share = level / LEVELS
        light, dark = "#fff" if share > 0.72 else "#000", "#000" if share > 0.48 else "#fff"
        rules.append(f".v{level}{{--v:{share};--on:light-dark({light},{dark})}}")
    return "\n".join(rules)


def _score_data(report: "Report", scores: Scores) -> dict[str, Any]:
    return {
        "names": [person.name for person in report.people],
        "positions": report.positions.round(4).tolist(),
        "scores": b64encode(scores.pairs.astype("<u2").tobytes()).decode(),
        "unit": UNIT,
        "decimals": scores.decimals,
        "few": FEW,
        "nearest": scores.nearest,
        "closest": scores.closest[0],
        "halves": _known(report.halves),
    }


def _known(halves: Array | None) -> list[list[float | None]] | None:
    if halves is None:
        return None
    return [[None if math.isnan(x) else round(x, 4) for x in row] for row in halves.tolist()]


def _link_data(report: "Report") -> dict[str, Any]:
    """Key each pair's links by its place in `Scores.pairs`, and store each word once."""
    words: dict[str, int] = {}

    def number(word: str) -> int:
        return words.setdefault(word, len(words))

    links = {
        b * (b - 1) // 2 + a: [(number(x), number(y), round(share, 3)) for x, y, share in found]
        for (a, b), found in report.links.items()
    }
    characteristic = [list(map(number, person.characteristic)) for person in report.people]
    return {"links": links, "characteristic": characteristic, "words": list(words)}


def _guesses(confusion: Confusion) -> dict[str, Any]:
    """Return each writer's messages as shares by guess, and the commonest mistakes."""
    counts = np.array(confusion.counts)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    wrong = [(writer, guess) for writer, guess in np.argwhere(counts).tolist() if writer != guess]
    return {"shares": shares, "mix_ups": sorted(wrong, key=lambda at: -shares[at])[:_MIX_UPS]}

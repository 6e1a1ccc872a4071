"""The report as one HTML file that can load nothing and send nothing."""

import hashlib
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from textkin import __version__
from textkin.numbering import Numbering
from textkin.report.comparison import FEW, Comparison
from textkin.report.content import Content
from textkin.report.figure import draw_map
from textkin.report.findings import findings
from textkin.report.groups import assign_groups
from textkin.report.layout import below_diagonal
from textkin.report.names import short_names
from textkin.report.standings import STEPS, standings
from textkin.report.templates import render, source
from textkin.report.writers import writers

_MOST_LISTED = 100
_MOST_NAMED = 40  # On the still map, which a preview on a phone shows.
_LEVELS = 20


class _View:
    """One comparison as the page draws it. `members` are its senders' places among the people.

    Colours and bars run over `axis`, and the gauge of a single pair over `scale`.
    """

    def __init__(self, kind: str, comparison: Comparison, places: Mapping[str, int]) -> None:
        self.kind, self.comparison = kind, comparison
        self.members = [places[name] for name in comparison.names]
        self._planes = [
            below_diagonal(of) for of in (comparison.similarities, comparison.low, comparison.high)
        ]
        scores, lows, highs = self._planes
        # A crowd's few extreme pairs would leave all the others one colour.
        tail = 0.005 * (len(self.members) > FEW)
        low, high = np.quantile(scores, [tail, 1 - tail])
        # Differences within chance must not fill the axis.
        chance = np.median(highs - lows)
        width = np.clip(max(high - low + chance, 3 * chance), 0.2, 1)
        start = np.clip((low + high - width) / 2, 0, 1 - width)
        self.axis = float(start), float(start + width)
        self.usual = comparison.usual[0], comparison.usual[-1]
        self.has_usual = comparison.against_strangers or len(self.members) > 2
        if comparison.against_strangers:
            self.scale, self.ends = (0.0, 1.0), ("opposite", "the same")
        else:
            start = 0 if comparison.from_zero else min(self.axis[0], scores.min())
            self.scale = start, max(self.axis[1], scores.max())
            self.ends = "none shared" if comparison.from_zero else "less alike", "more alike"

    def level(self, score: float) -> int:
        """Return the shade of a score."""
        return round(_LEVELS * float(np.interp(score, self.axis, (0, 1))))

    def data(self) -> dict[str, Any]:
        """Return what the script needs."""
        comparison = self.comparison
        steps = (np.floor(plane * STEPS).astype(np.uint8) for plane in self._planes)
        return {
            "members": self.members,
            "positions": comparison.positions.round(4).tolist(),
            "planes": [b64encode(plane.tobytes()).decode() for plane in steps],
            "nearest": [own[:3] for own in comparison.nearest],
            "clear": [int(own[0]) for own in comparison.clear],
            "axis": self.axis,
            "scale": self.scale,
            "standings": [(*ends, words.capitalize()) for *ends, words in standings(comparison)],
        }


def draw_page(report: Content) -> str:
    """Return the page. The text is in the markup, so a preview that runs no script shows it."""
    people = report.scored
    names = [person.name for person in people]
    places = {name: at for at, name in enumerate(names)}
    views = {kind: _View(kind, found, places) for kind, found in report.comparisons.items()}
    shown = views["style" if "style" in views else "words"]
    groups, markers = assign_groups([person.label for person in people])
    several = len(people) > 2
    style, script = _code()
    script_hash, style_hash = code_sources()
    return render(
        "page.html",
        report=report,
        heading="Who texts like whom" if several else "How alike do they text?",
        findings=findings(report),
        people=people,
        places=places,
        unscored=[person for person in report.everyone if person.name not in places],
        busiest=sorted(places.values(), key=lambda at: -(people[at].messages or 0)),
        views=views,
        groups=groups,
        markers=markers,
        table_labels=short_names(names, 10),
        shared=None if several else _shared(report, *names),
        writers=report.confusion and writers(report.confusion),
        stills={
            kind: b64encode(draw_map(report, view.comparison, _MOST_NAMED).encode()).decode()
            for kind, view in views.items()
            if several
        },
        several=several,
        many=len(people) > FEW,
        few=FEW,
        most_listed=_MOST_LISTED,
        version=__version__,
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; script-src {script_hash}; style-src {style_hash}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
        data={
            "names": names,
            "labels": short_names(names, 10 if 6 < len(names) <= FEW else 16),
            "groups": [{"colour": group.colour, "shape": group.shape} for group in groups],
            "markers": markers,
            "few": FEW,
            "steps": STEPS,
            "measures": {kind: view.data() for kind, view in views.items()},
            "shown": shown.kind,
            "first": [shown.members[at] for at in shown.comparison.closest[0]],
            **_reasons(report, places),
        },
    )


def code_sources() -> tuple[str, str]:
    """Return the sources by which a Content Security Policy allows every page's script and style.

    A page that shows a report in a frame passes its own policy on, so it must allow them too.
    """
    style, script = (b64encode(hashlib.sha256(code.encode()).digest()).decode() for code in _code())
    return f"'sha256-{script}'", f"'sha256-{style}'"


@cache
def _code() -> tuple[str, str]:
    """Return the style and the script. Classes carry numbers, as no style attribute is allowed."""
    rules = [f".rows{rows}{{--rows:{rows}}}" for rows in range(2, FEW + 1)]
    for level in range(_LEVELS + 1):
        share = level / _LEVELS
        # The text colours that keep a contrast of 4.5 on a cell of this shade.
        light, dark = "#fff" if share > 0.72 else "#000", "#000" if share > 0.48 else "#fff"
        rules.append(f".v{level}{{--v:{share};--on-light:{light};--on-dark:{dark}}}")
    script = source("data.js", "moving.js", "map.js", "heatmap.js", "pair.js", "main.js")
    return source("page.css") + "\n".join(rules), script


def _shared(report: Content, first: str, second: str) -> dict[str, Any] | None:
    shared = {
        "habits": report.traits_of(first, second).shared,
        "words": report.words_of(first, second),
    }
    return shared if any(shared.values()) else None


def _reasons(report: Content, places: Mapping[str, int]) -> dict[str, Any]:
    """Key each pair's lists by its place below the diagonal, and store each text once."""
    texts: Numbering[str] = Numbering()
    reasons: dict[int, dict[str, list[list[int]]]] = {}

    def add(pair: list[str], kind: str, *lists: list[str]) -> None:
        a, b = (places[name] for name in pair)
        numbered = [[texts[text] for text in own] for own in lists]
        reasons.setdefault(b * (b - 1) // 2 + a, {})[kind] = numbered

    for senders in report.traits:
        pair = sorted(senders, key=places.__getitem__)
        add(pair, "style", *([h.description for h in own[:3]] for own in report.traits_of(*pair)))
    for senders in report.word_links:
        pair = sorted(senders, key=places.__getitem__)
        add(pair, "words", report.words_of(*pair))
    return {"reasons": reasons, "texts": list(texts)}

"""Two charts in SVG: the features that matter most to the boosting, and a Tippett plot."""

from collections.abc import Mapping, Sequence
from html import escape
from math import log

import numpy as np

_SHOWN = 15
_DECADES, _PANEL = 3, 260
_ROW, _LABEL, _BAR = 24, 270, 300


def leading(importances: Mapping[str, float]) -> dict[str, float]:
    """Return the fifteen most important features, the greatest first."""
    ranked = sorted(importances.items(), key=lambda item: -item[1])
    return {name: value for name, value in ranked[:_SHOWN] if value > 0}


def importance_svg(importances: Mapping[str, float]) -> str:
    """Draw the `leading` features as a bar chart, as in the paper's figures 1 and 2."""
    shown = leading(importances)
    width, height = _LABEL + _BAR + 70, _ROW * (len(shown) + 2)
    lines = [
        f'<text x="{_LABEL}" y="20" font-weight="bold">Share of the gain in the trees</text>',
    ]
    for row, (name, value) in enumerate(shown.items()):
        y, length = _ROW * (row + 2), _BAR * value / max(shown.values())
        lines += [
            f'<text x="{_LABEL - 8}" y="{y}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{_LABEL}" y="{y - 13}" width="{length:.1f}" height="17" fill="#3b6ea5"/>',
            f'<text x="{_LABEL + length + 6:.1f}" y="{y}">{value:.1%}</text>',
        ]
    return _svg("The most important features", width, height, lines)


def tippett_svg(ratios: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> str:
    """Draw a panel for each title, from known senders' and strangers' log likelihood ratios.

    A curve is the share of cases whose ratio is at least the one below it.
    """
    bars = np.linspace(-_DECADES, _DECADES, _PANEL + 1) * log(10)
    kinds = (("Known senders", "#3b6ea5", "none"), ("Strangers", "#c2571a", "6 3"))
    lines = ['<text x="60" y="366">Share of cases with at least this likelihood ratio</text>']
    for place, (title, cases) in enumerate(ratios.items()):
        lines += [
            f'<g transform="translate({60 + place * (_PANEL + 70)} 60)" text-anchor="middle">',
            f'<text x="{_PANEL / 2}" y="-12" font-weight="bold">{escape(title)}</text>',
            f'<path d="M0 0V{_PANEL}H{_PANEL}M{_PANEL / 2} 0V{_PANEL}" fill="none" stroke="#999"/>',
        ]
        for power, name in ((-2, "1/100"), (-1, "1/10"), (0, "1"), (1, "10"), (2, "100")):
            x = _PANEL / 2 * (1 + power / _DECADES)
            lines.append(f'<text x="{x:.0f}" y="{_PANEL + 18}">{name}</text>')
        lines += (f'<text x="-24" y="{_PANEL * (1 - s) + 4}">{s:.0%}</text>' for s in (0, 0.5, 1))
        for values, (_, colour, dashes) in zip(cases, kinds, strict=True):
            below = np.searchsorted(np.sort(values), bars) / len(values)
            points = " ".join(f"{x},{_PANEL * share:.1f}" for x, share in enumerate(below))
            style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
            lines.append(f'<polyline points="{points}" {style}/>')
        lines.append("</g>")
    for place, (name, colour, dashes) in enumerate(kinds):
        label = f"{name} ({'solid' if dashes == 'none' else 'dashed'})"
        lines.append(f'<text x="{60 + 170 * place}" y="22" fill="{colour}">{label}</text>')
    return _svg("Tippett plot", 60 + len(ratios) * (_PANEL + 70), 380, lines)


def _svg(title: str, width: int, height: int, lines: list[str]) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'font-family="sans-serif" font-size="13">\n<title>{title}</title>\n'
        '<rect width="100%" height="100%" fill="#fff"/>'
    )
    return "\n".join([opening, *lines, "</svg>\n"])

"""The paper's figures 1 and 2: the features that matter most to the boosting."""

from collections.abc import Mapping
from html import escape

_SHOWN = 15
_ROW, _LABEL, _BAR = 24, 270, 300


def leading(importances: Mapping[str, float]) -> dict[str, float]:
    """Return the fifteen most important features, the greatest first."""
    ranked = sorted(importances.items(), key=lambda item: -item[1])
    return {name: value for name, value in ranked[:_SHOWN] if value > 0}


def importance_svg(importances: Mapping[str, float]) -> str:
    """Draw the `leading` features as a bar chart."""
    shown = leading(importances)
    width, height = _LABEL + _BAR + 70, _ROW * (len(shown) + 2)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        'font-family="sans-serif" font-size="13">',
        "<title>The most important features</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{_LABEL}" y="20" font-weight="bold">Share of the gain in the trees</text>',
    ]
    for row, (name, value) in enumerate(shown.items()):
        y, length = _ROW * (row + 2), _BAR * value / max(shown.values())
        lines += [
            f'<text x="{_LABEL - 8}" y="{y}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{_LABEL}" y="{y - 13}" width="{length:.1f}" height="17" fill="#3b6ea5"/>',
            f'<text x="{_LABEL + length + 6:.1f}" y="{y}">{value:.1%}</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])

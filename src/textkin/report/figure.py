"""The map as a still figure for print: plain SVG with a legend and names that do not overlap."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.report.comparison import FEW, Comparison
from textkin.report.content import Content
from textkin.report.groups import Group, assign_groups
from textkin.report.names import short_names
from textkin.report.templates import render

MOST_NAMED = 120

_WIDTH = 720
_MARGIN = 56
_LEGEND_SIZE = 14
_LONGEST_NAME = 24
_ANGLES = np.radians([0, 180, 270, 90, 315, 225, 45, 135, *np.arange(22.5, 360, 45)])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DISTANCES = np.array([0, 7, 15, 25, 38, 55, 75])


class _Caption(NamedTuple):
    text: str
    x: float
    y: float
    leader: list[float] | None


def draw_map(report: Content, comparison: Comparison, most_named: int = MOST_NAMED) -> str:
    """Return the SVG. Both axes have one scale, and names are left off past `most_named`."""
    names = short_names(comparison.names, _LONGEST_NAME)
    labels = [report.by_name[name].label for name in comparison.names]
    groups, markers = assign_groups(labels)
    legend = _legend(groups, report.label) if any(labels) else []
    scale, font_size = (210, 16) if len(names) <= FEW else (295, 13 if len(names) <= 40 else 10)
    spots = (comparison.positions - comparison.positions.min(axis=0)) * scale + _MARGIN
    spots[:, 0] += (_WIDTH - _MARGIN - spots[:, 0].max()) / 2
    top = legend[-1][1] + 6 if legend else 0
    spots[:, 1] += top
    height = round(spots[:, 1].max()) + _MARGIN
    radius = float(np.clip(15 / len(names) ** 0.28, 2.5, 7).round(1))
    frame = np.array([[2, top + 2], [_WIDTH - 2, height - 2]])
    named = len(names) <= most_named
    return render(
        "map.svg",
        width=_WIDTH,
        height=height,
        radius=radius,
        font_size=font_size,
        dots=list(zip(spots.round(1).tolist(), (groups[at] for at in markers), strict=True)),
        captions=_captions(names, spots, radius, font_size, frame) if named else [],
        legend=legend,
        legend_size=_LEGEND_SIZE,
    )


def _width(text: str, font_size: float) -> float:
    """Estimate the width of a text in Helvetica, erring on the wide side."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1.25
        if character in "mwMW@%…":
            return 0.95
        return 0.33 if character in "fijlrtI .,'" else 0.74 if character.isupper() else 0.59

    return font_size * sum(map(ems, text))


def _legend(groups: list[Group], heading: str | None) -> list[tuple[int, int, str, Group | None]]:
    """Lay the entries out in lines along the top."""
    names = short_names([group.name for group in groups], _LONGEST_NAME)
    entries: list[tuple[str, Group | None]] = [
        (f"{name} ({group.size})", group) for name, group in zip(names, groups, strict=True)
    ]
    if heading:
        entries.insert(0, (short_names([heading], _LONGEST_NAME)[0], None))
    placed, x, y = [], 16, 26
    for text, group in entries:
        width = round(_width(text, _LEGEND_SIZE)) + (34 if group else 20)
        if x + width > _WIDTH:
            x, y = 16, y + 22
        placed.append((x, y, text, group))
        x += width
    return placed


def _captions(
    names: Sequence[str], spots: Array, radius: float, font_size: int, frame: Array
) -> list[_Caption]:
    """Give each name, the most hemmed in first, the nearest place where it covers nothing.

    A box is its centre and half its size. Thin boxes along each leader keep later names off it.
    """
    centres, halves = spots, np.full_like(spots, radius + 0.5)
    crowding = np.exp(-np.linalg.norm(spots[:, None] - spots, axis=2) / 40).sum(axis=1)
    distances = np.repeat(_DISTANCES, len(_DIRECTIONS))
    directions = np.tile(_DIRECTIONS, (len(_DISTANCES), 1))
    captions = {}
    for at in np.argsort(-crowding, kind="stable"):
        text = names[at]
        half = np.array([_width(text, font_size) / 2 + 0.5, font_size * 0.6])
        ends = spots[at] + directions * (distances + radius + 2.5)[:, None]
        places = ends + np.clip(directions * 1.5, -1, 1) * half
        leaders = np.linspace(spots[at] + directions * (radius + 2.5), ends, 12, axis=1)
        near = (np.abs(centres - spots[at]) < halves + 2 * half + distances[-1] + 10).all(axis=1)
        covered = _overlaps(places, half, centres[near], halves[near]).sum(axis=-1)
        crossed = _overlaps(leaders, np.full(2, 0.5), centres[near], halves[near]).sum(axis=(1, 2))
        outside = ((places - half < frame[0]) | (places + half > frame[1])).any(axis=1)
        cost = distances + 60 * crossed * (distances > 0) + 50 * covered + 1e6 * outside
        best = cost.argmin()
        trail = leaders[best] if distances[best] else np.empty((0, 2))
        centres = np.vstack([centres, places[best], trail])
        halves = np.vstack([halves, half, np.full_like(trail, 0.6)])
        x, y = (places[best] + [0, font_size * 0.35]).round(1).tolist()
        leader = np.r_[spots[at], ends[best]].round(1).tolist() if distances[best] else None
        captions[at] = _Caption(text, x, y, leader)
    return [captions[at] for at in range(len(names))]


def _overlaps(places: Array, half: Array, centres: Array, halves: Array) -> Array:
    """Return the area that a box at each of `places` shares with each of the other boxes."""
    across, down = (
        (half[axis] + halves[:, axis] - np.abs(places[..., axis, None] - centres[:, axis])).clip(
            0, 2 * half[axis]
        )
        for axis in (0, 1)
    )
    areas: Array = across * down
    return areas

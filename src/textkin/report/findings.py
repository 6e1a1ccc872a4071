"""The sentences that open a report. Each is said only if the evidence holds it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from textkin.report.comparison import FEW, Comparison, Pair
from textkin.report.content import Content
from textkin.report.standings import ALONE, UNDECIDED, standing, standings
from textkin.report.wording import day, isolated, listed, percent, quoted

_LEAD = 2.0  # Standard errors by which a pair must be ahead of every rival.
_PLAINLY = 3.0
_FEWEST_SAID = 8
_MOST_NEAREST, _MOST_SAYINGS, _MOST_NAMED = 2, 2, 4

_TOPICS = {"style": "How they type", "words": "What they talk about"}
_TOP = {
    "style": "{} and {} type the most alike.",
    "words": "{} and {} use the most similar words.",
}
_MUTUAL = {
    "style": "{} and {} type more like each other than like anyone else.",
    "words": "{} and {} are closer in their words than either is to anyone else.",
}
_NEAREST = {
    "style": "{} types more like {} than like anyone else.",
    "words": "{}’s words are more like {}’s than like anyone else’s.",
}
_OPEN = {
    "style": "Who types the most alike is too close to call.",
    "words": "Who uses the most similar words is too close to call.",
}


class Finding(NamedTuple):
    """A sentence about some `senders`, and its evidence. An open one says what is not known."""

    kind: str
    topic: str
    text: str
    detail: str = ""
    senders: Sequence[str] = ()
    is_open: bool = False


def findings(report: Content) -> list[Finding]:
    """Return the findings, the main one first."""
    found: list[Finding] = []
    if len(report.scored) == 2:
        found += _couple(report)
    else:
        for kind, comparison in report.comparisons.items():
            found += _group(report, kind, comparison)
    return [*found, *_changes(report), *_sayings(report), *_lacking(report)]


def _names(senders: Sequence[str]) -> str:
    return listed(map(isolated, senders))


def _reasons(report: Content, kind: str, senders: Sequence[str]) -> str:
    if kind == "style":
        shared = report.traits_of(*senders).shared[:3]
        habits = [habit.description for habit in shared if not habit.quotes]
        if quotes := [h.description.removeprefix("writes ") for h in shared if h.quotes]:
            habits.append(f"writes {listed(quotes)}")
        alone = report.style and len(report.style.names) == 2
        rest = "most people" if alone else "the rest of the group"
        return f"More often than {rest}, each of them {listed(habits)}." if habits else ""
    words = report.words_of(*senders)[:4]
    return f"Both use {listed(map(quoted, words))}." if words else ""


def _couple(report: Content) -> Iterator[Finding]:
    senders = [person.name for person in report.scored]
    if report.style:
        stands = standing(report.style, report.style.score(0, 1))
        shared = _reasons(report, "style", senders)
        several = len(report.traits_of(*senders).shared) > 2
        what = {
            UNDECIDED: "type neither clearly more nor less alike than most pairs",
            ALONE: f"have {'several' if several else 'few'} habits in common",
        }.get(stands, f"type {stands.words}")
        yield Finding("couple", _TOPICS["style"], f"{_names(senders)} {what}.", shared, senders)
    if words := _reasons(report, "words", senders):
        yield Finding("shared words", _TOPICS["words"], words, "", senders)
    elif report.words and not report.is_anonymous:
        text = "No word stands out for both of them."
        yield Finding("shared words", _TOPICS["words"], text, is_open=True)


def _group(report: Content, kind: str, comparison: Comparison) -> Iterator[Finding]:
    def about(what: str, text: str, pair: Pair) -> Finding:
        senders = [comparison.names[at] for at in pair]
        text = text.format(*map(isolated, senders))
        return Finding(
            f"{kind} {what}", _TOPICS[kind], text, _reasons(report, kind, senders), senders
        )

    if len(comparison.names) < 3:
        return
    top = comparison.closest[0]
    rivals = np.count_nonzero(comparison.leads(top, comparison.ranking[1:]) <= _LEAD)
    found = [] if rivals else [about("top", _TOP[kind], top)]
    found += _labels(report, kind, comparison)
    nearest = _clear_nearest(comparison)
    said = set() if rivals else {frozenset(top)}
    # Two who are each other's nearest make the stronger claim.
    for a, b in sorted(nearest, key=lambda pair: pair[::-1] not in nearest):
        if {a, b} not in said and len(said) < _MOST_NEAREST:
            said.add(frozenset((a, b)))
            mutual = (b, a) in nearest
            what, text = ("mutual", _MUTUAL) if mutual else ("nearest", _NEAREST)
            found.append(about(what, text[kind], (a, b)))
    if kind == "style":
        found += _whole_group(comparison)
    yield from found
    if not said:
        detail = "No pair is ahead of the rest by more than chance. More messages may settle it."
        yield Finding(f"{kind} open", _TOPICS[kind], _OPEN[kind], detail, is_open=True)


def _clear_nearest(comparison: Comparison) -> list[Pair]:
    """Return who is plainly nearest to whom, the most alike first.

    Everyone has a chance of a clear nearest by luck, so a finding asks for more than `clear` does.
    """
    everyone = np.arange(len(comparison.names))
    # The more people, the more chances of luck.
    lead, pairs = _LEAD if len(everyone) <= FEW else _LEAD + 0.5, []
    for a, (nearest, clear) in enumerate(zip(comparison.nearest, comparison.clear, strict=True)):
        # Of people who share next to no word, one is still the nearest.
        scant = comparison.similarities[a, nearest[0]] <= comparison.usual[1]
        if clear[0] and (comparison.method == "style" or not scant):
            others = np.delete(everyone, [a, nearest[0]])
            rivals = np.column_stack([np.full_like(others, a), others])
            if comparison.leads((a, nearest[0]), rivals).min() > lead:
                pairs.append((a, nearest[0]))
    return sorted(pairs, key=lambda pair: -comparison.similarities[pair])


def _whole_group(comparison: Comparison) -> Iterator[Finding]:
    """Say if all type alike, or if one is further from everyone than anyone else is."""
    best = standings(comparison)[0]
    size = len(comparison.names)
    others = ~np.eye(size, dtype=bool)
    if comparison.against_strangers and comparison.low[others].min() >= best.least:
        detail = f"Every two of them are {best.words}."
        yield Finding("style alike", _TOPICS["style"], "Everyone here types much alike.", detail)
    means = np.mean(comparison.similarities, axis=1, where=others)
    # One person's scores rise and fall together, so their errors add up in full.
    errors = np.mean(comparison.errors, axis=1, where=others) / sqrt(2)
    last = int(means.argmin())
    behind = np.delete((means - means[last]) / np.hypot(errors, errors[last]).clip(1e-9), last)
    if size > 3 and behind.min() > _LEAD and comparison.is_trusted:
        name = comparison.names[last]
        text = f"{isolated(name)} types the least like the rest."
        yield Finding("style apart", _TOPICS["style"], text, senders=[name])


def _labels(report: Content, kind: str, comparison: Comparison) -> Iterator[Finding]:
    """Say if people's nearest share their label far more often than chance would have it."""
    labels = [report.by_name[name].label for name in comparison.names]
    pairs = [(own, labels[near[0]]) for own, near in zip(labels, comparison.nearest, strict=True)]
    same = [own == other for own, other in pairs if own and other]
    if len(same) <= FEW:
        return
    sizes = Counter(filter(None, labels))
    chance = sum(n * (n - 1) for n in sizes.values()) / (sizes.total() * (sizes.total() - 1))
    share = sum(same) / len(same)
    # Two who are each other's nearest are one trial, not two.
    if share - chance > _PLAINLY * sqrt(2 * chance * (1 - chance) / len(same)):
        what = isolated(report.label) if report.label else "group"
        text = f"For {percent(share)} of people, the nearest in {kind} has the same {what}."
        yield Finding(f"{kind} label", _TOPICS[kind], text, f"Chance would give {percent(chance)}.")


def _changes(report: Content) -> Iterator[Finding]:
    for change in report.changes[:1]:
        way = "more" if change.is_closer else "less"
        text = f"{_names(change.senders)} type {way} alike than they did."
        when = f", comparing before and after {day(change.time)}" if change.time else ""
        detail = (
            f"Their score went from {change.before.similarity:.2f} to "
            f"{change.after.similarity:.2f}{when}."
        )
        yield Finding("change", "Over time", text, detail, change.senders)


def _sayings(report: Content) -> Iterator[Finding]:
    sayings = [
        (person.name, saying)
        for person in report.scored
        if (saying := next((p for p in person.phrases if p.is_catchphrase), None))
        and saying.rate >= max(0.1, _FEWEST_SAID / (person.messages or 1))
    ]
    rest = "everyone else’s" if len(report.scored) > 2 else "the other’s"
    for name, saying in sorted(sayings, key=lambda entry: -entry[1].rate)[:_MOST_SAYINGS]:
        others = percent(saying.others) if saying.others >= 0.01 else "under 1%"
        detail = f"It is in {percent(saying.rate)} of their messages, and {others} of {rest}."
        text = f"{quoted(saying.text)} gives {isolated(name)} away."
        yield Finding("saying", "A trademark", text, detail, [name])


def _lacking(report: Content) -> Iterator[Finding]:
    topic = "Needs more messages"
    for kind in ("style", "words") if report.complete else ("style",):
        comparison = report.comparisons.get(kind)
        if not comparison or len(comparison.names) == 2 < len(report.scored):
            text = f"There is too little text to compare {_TOPICS[kind].lower()}."
            yield Finding(f"{kind} lacking", topic, text, is_open=True)
    places = [comparison.places for comparison in report.comparisons.values()]
    if quiet := [name for name in report.by_name if not all(name in own for own in places)]:
        who = _names(quiet) if len(quiet) <= _MOST_NAMED else f"{len(quiet):,} people"
        how = " in every way" if any(name in own for name in quiet for own in places) else ""
        text = f"{who} {'has' if len(quiet) == 1 else 'have'} written too little to be compared"
        yield Finding("lacking", topic, f"{text}{how}.", is_open=True)

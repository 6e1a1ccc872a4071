"""A report's content without anything that names or quotes anyone."""

from collections.abc import Sequence
from dataclasses import replace

from textkin.fingerprint.confusion import Confusion
from textkin.report.comparison import Comparison
from textkin.report.content import Content, Person, Traits
from textkin.style.cards import Habit


def anonymise(report: Content) -> Content:
    """Build the copy from what may be kept, so that nothing is left in by oversight.

    In a group, habits would tell the members who is who. Of two people that is a coin's toss
    anyway, and they keep the habits that quote nothing.
    """
    people = list({person.name: person for person in (*report.scored, *report.everyone)}.values())
    aliases = {person.name: f"Person {at}" for at, person in enumerate(people, 1)}
    labels = dict.fromkeys(person.label for person in report.scored if person.label)
    groups = {label: f"Group {at}" for at, label in enumerate(labels, 1)}
    couple = len(report.scored) == 2

    def renamed(comparison: Comparison | None) -> Comparison | None:
        return comparison and replace(comparison, names=[aliases[n] for n in comparison.names])

    def wordless(habits: Sequence[Habit]) -> tuple[Habit, ...]:
        return tuple(habit for habit in habits if couple and not habit.quotes)

    everyone = [
        Person(aliases[p.name], groups.get(p.label or ""), habits=wordless(p.habits))
        for p in report.scored
    ]
    return Content(
        title=None,
        method=report.method,
        label=None,
        everyone=everyone + [Person(aliases[p.name], None) for p in people[len(everyone) :]],
        period=None,
        style=renamed(report.style),
        traits={
            (aliases[a], aliases[b]): Traits(wordless(shared), wordless(first), wordless(second))
            for (a, b), (shared, first, second) in report.traits.items()
            if couple
        },
        words=renamed(report.words),
        match=renamed(report.match),
        changes=[
            replace(change, senders=(aliases[a], aliases[b]), time=None)
            for change in report.changes
            for a, b in [sorted(change.senders, key=list(aliases).index)]
        ],
        tested_over_time=report.tested_over_time,
        confusion=report.confusion
        and Confusion(tuple(aliases[n] for n in report.confusion.senders), report.confusion.counts),
        complete=report.complete,
        is_anonymous=True,
    )

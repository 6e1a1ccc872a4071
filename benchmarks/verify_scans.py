"""The two scans on groups of 2 to 12 people with 30 to 240 messages each."""

import numpy as np

from benchmarks.harness import table
from benchmarks.verify_cases import OTHER, apart, people
from textkin import Message
from textkin.fingerprint.verify.scans import find_changes, find_doubles

SIZES, VOLUMES = (2, 4, 6, 6, 12), (240, 150, 100, 60, 40, 30)
CLEAN, PLANTED = 100, 50


def draw(corpus, volumes, random):
    """Return consecutive texts of a different person for each volume."""
    left, group = dict(people(corpus)), []
    for volume in volumes:
        own = left.pop(random.choice([name for name in left if len(left[name]) >= volume]))
        group.append(own[random.integers(len(own) - volume + 1) :][:volume])
    return group


def chat(group):
    return [Message(str(number), text) for number, own in enumerate(group) for text in own]


def groups(corpus, count, first, random):
    """Yield groups that start with people of the volumes that `first()` gives."""
    for size in np.resize(SIZES, count):
        volumes = first()
        yield volumes, draw(corpus, [*volumes, *np.resize(VOLUMES[1:], size - 1)], random)


def row(corpus):
    random, options = np.random.default_rng(7), apart(corpus)
    clean = [chat(group) for _, group in groups(corpus, CLEAN, lambda: [240], random)]
    alarms = [
        np.mean([bool(scan(messages, **options).findings) for messages in clean])
        for scan in (find_doubles, find_changes)
    ]
    doubles, changes = [], []
    for _, (both, *rest) in groups(
        corpus, PLANTED, lambda: [150 + random.choice(VOLUMES[2:])], random
    ):
        found = find_doubles(chat([both[:150], both[150:], *rest]), **options).findings
        doubles.append(any(set(double.senders) == {"0", "1"} for double in found))
    for _, (old, new, *rest) in groups(
        corpus, PLANTED, lambda: [200, random.choice(VOLUMES[2:])], random
    ):
        found = find_changes(chat([old + new, *rest]), **options).findings
        changes.append(any(c.sender == "0" and abs(c.position - 200) <= 10 for c in found))
    return [
        corpus,
        *(f"{a:.0%}/{np.mean(f):.0%}" for a, f in zip(alarms, (doubles, changes), strict=True)),
    ]


def main():
    table(["False alarms/found", "`scan doubles`", "`scan changes`"], map(row, OTHER))


if __name__ == "__main__":
    main()

"""How often the report's sentences are false, on input where the truth is known."""

import random
from collections import Counter
from datetime import datetime, timedelta

from benchmarks.corpora import HALVES, background_without, histories
from benchmarks.harness import table
from textkin import Message, Report
from textkin.report.drift import changes
from textkin.style.vectors import Styles
from textkin.words.phrases import characteristic_phrases

SIZES = (240, 150, 100, 60, 40, 30)
OVER_TIME = (270, 270, 200, 200, 120, 120)
TRIALS = 60
START = datetime(2024, 1, 1)
CATCHPHRASE = "to be fair"
ABOUT_PAIRS = ("top", "mutual", "nearest")
NOT_CLAIMS = ("style alike", "style open", "words open", "words lacking", "lacking")


def spread(count):
    return [START + timedelta(days=360 * at / count) for at in range(count)]


def summary(texts, background):
    messages = [
        Message(name, text, time)
        for name, own in texts.items()
        for text, time in zip(own, spread(len(own)), strict=True)
    ]
    return Report.of(messages, background=background, workers=1).summary()


def deal(pool, sizes, chance):
    shuffled = iter(chance.sample(pool, len(pool)))
    return {f"P{at}": [next(shuffled) for _ in range(size)] for at, size in enumerate(sizes)}


def holds(finding, later):
    """Say whether later messages give the same answer; None if they give none."""
    kind, what = finding["kind"].split()
    nearest = {person["name"]: person["nearest"][0]["name"] for person in later[kind]["people"]}
    first, second = finding["senders"]
    if first not in nearest or second not in nearest:
        return None
    if what == "top":
        return {first, second} == set(later[kind]["closest"][0]["senders"])
    return nearest[first] == second and (what == "nearest" or nearest[second] == first)


def real_group(people, background, chance):
    chosen = dict(zip(chance.sample(sorted(people), 6), SIZES, strict=True))
    first = summary({name: people[name][:size] for name, size in chosen.items()}, background)
    claims = [f for f in first["findings"] if f["kind"].endswith(ABOUT_PAIRS)]
    yield "named", bool(claims)
    if claims:
        later = {name: people[name][size : size + 240] for name, size in chosen.items()}
        later = summary(later, background)
        yield from (("held", held) for f in claims if (held := holds(f, later)) is not None)


def one_person(people, background, chance):
    pool = chance.choice([own for own in people.values() if len(own) >= sum(SIZES)])
    found = summary(deal(pool, SIZES, chance), background)
    yield "false finding", any(f["kind"] not in NOT_CLAIMS for f in found["findings"])
    yield (
        "false phrase",
        any(person["characteristic"] or person["habits"] for person in found["style"]["people"]),
    )


def catchphrase(people, background, chance):
    names = chance.sample(sorted(people), 6)
    texts = {name: people[name][:size] for name, size in zip(names, SIZES, strict=True)}
    own = texts[name := chance.choice(names)]
    for at in chance.sample(range(len(own)), round(0.18 * len(own))):
        own[at] = f"{own[at]} {CATCHPHRASE}"
    found = characteristic_phrases(texts)[name]
    yield "catchphrase", bool(found) and found[0].folded == CATCHPHRASE


def over_time(people, background, chance):
    def changed(texts):
        times = {name: spread(len(own)) for name, own in texts.items()}
        return changes(Styles.from_texts(texts, background), times)[0]

    names = chance.sample(sorted(name for name in people if len(people[name]) >= 410), 6)
    pools = {name: chance.sample(people[name], len(people[name])) for name in names}
    texts = {name: pools[name][:size] for name, size in zip(names, OVER_TIME, strict=True)}
    yield "false change", bool(changed(texts))
    copier, copied = chance.sample(names, 2)
    for kind, step in (("whole change", 1), ("half change", 2)):
        own = list(texts[copier])
        later = slice(len(own) // 2, None, step)
        own[later] = pools[copied][-len(own[later]) :]
        found = changed(texts | {copier: own})
        yield kind, any(c.is_closer and set(c.senders) == {copier, copied} for c in found)


ROWS = {
    "false finding": "One person under six names: pages with any finding that tells them apart",
    "false phrase": "The same: pages with any habit, phrase or emoji",
    "named": "Six people: pages that name a pair",
    "held": "Those sentences that later messages repeat",
    "catchphrase": "A phrase planted in 18% of one person's messages comes first",
    "false change": "Messages shuffled in time: pages with any change",
    "whole change": "From halfway, one person types as another: found",
    "half change": "The same in every second message: found",
}


def measure(
    people, background, trials=TRIALS, tests=(real_group, one_person, catchphrase, over_time)
):
    """Return how often each outcome came true, and how often it was tried."""
    true, tried = Counter(), Counter()
    for test in tests:
        chance = random.Random(0)
        for _ in range(trials):
            for outcome, happened in test(people, background, chance):
                true[outcome] += happened
                tried[outcome] += 1
    return {outcome: (true[outcome], tried[outcome]) for outcome in tried}


def long_histories(name):
    return {sender: own for sender, own in histories(name).items() if len(own) >= 270}


def main():
    found = [measure(long_histories(name), background_without(name)) for name in HALVES]
    rows = [
        [title, *("{} of {}".format(*own[key]) for own in found)] for key, title in ROWS.items()
    ]
    table(["The report's sentences", *(f"`{name}`" for name in HALVES)], rows)


if __name__ == "__main__":
    main()

"""From messages to a report's content: style first, as it is quick, and then the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cache
from itertools import chain, combinations
from typing import cast

import numpy as np

from textkin.affinity.cohort import Cohort
from textkin.affinity.methods.style import StyleVectors
from textkin.affinity.model import Model
from textkin.affinity.network import Link, Network
from textkin.affinity.recipe import Method, Recipe
from textkin.errors import InvalidValue
from textkin.fingerprint.confusion import Confusion
from textkin.fingerprint.splits import evenly
from textkin.fingerprint.writers import confusion
from textkin.messages.message import Message
from textkin.progress import Progress, silent
from textkin.report import drift
from textkin.report.comparison import Comparison
from textkin.report.content import Content, Person, Senders, Traits
from textkin.style.background import Background
from textkin.style.cards import Habits
from textkin.style.vectors import Styles, to_score
from textkin.words.phrases import characteristic_phrases
from textkin.words.running import RunningText, is_picture

MOST_SENDERS = 2000

# Every pair is solved, and past this many senders that would be nearly all of the wait.
_CROWD, _CROWD_K = 400, 40
_EXPLAIN_ALL_UP_TO = 500
_LINKS, _HABITS = 10, 5
_PHRASE_CHARACTERS, _FEWEST_CHARACTERS = 2_000_000, 5000
_TIMES_THE_LANGUAGE = 3
_MOST_AGAINST_STRANGERS = 30


def gather(
    messages: Iterable[Message],
    *,
    recipe: Recipe | None = None,
    method: Method = "wmd",
    model: Model | None = None,
    background: Background | None = None,
    labels: Mapping[str, str | int] | None = None,
    label: str | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> Iterator[Content]:
    """Yield the content with style alone, if two people have one, and then complete."""
    kept = list(messages)
    # Options for signatures are checked against the chosen method, and style has none.
    first = method if recipe and (recipe.k or recipe.vectors) else "style"
    chose_size = recipe and (recipe.k or recipe.preset == "paper")
    cohort = Cohort.of(
        kept, recipe, method=first, model=model, background=background, progress=progress
    )
    conversations = {message.conversation for message in kept}
    everyone = sorted(cohort.messages.items(), key=lambda entry: -entry[1])
    content = Content(
        title=conversations.pop() if len(conversations) == 1 else None,
        method=method,
        label=label,
        everyone=[Person(n, str((labels or {}).get(n, "")) or None, sent) for n, sent in everyone],
        period=_period(kept),
        style=None,
        traits={},
        complete=False,
    )
    by_style, styles = cohort.using("style"), None
    if network := _network(by_style, workers, progress):
        styles = cast(StyleVectors, network.described).styles
        content = _with_style(content, network, styles)
        yield content

    if method == "match" and (network := _network(cohort.using(method), workers, progress)):
        content = replace(content, match=Comparison.from_network(network))
    by_words = cohort.using("wmd" if method in ("style", "match") else method)
    if len(by_words.senders) > _CROWD and by_words.method == "wmd" and not (model or chose_size):
        smaller = by_words.corpus.under(by_words.model.using(Recipe(k=_CROWD_K)))
        by_words = replace(by_words, corpus=smaller)
    network = _network(by_words, workers, progress)
    if not (network or styles):
        by_style.require_pair()  # It names the lower of the two bars.
    content = replace(content, words=Comparison.from_network(network) if network else None)
    content = _with_phrases(content, cohort, network, progress)
    if styles:
        progress("Looking for change", 0, None)
        changes, tested = drift.changes(styles, _times(cohort.corpus.kept, styles))
        content = replace(content, changes=changes, tested_over_time=tested)
    progress("Guessing writers", 0, None)
    names = [person.name for person in content.scored]
    guesses = confusion({name: cohort.corpus.texts[name] for name in names})
    yield replace(content, confusion=guesses and _reorder(guesses, names), complete=True)


def _network(cohort: Cohort, workers: int | None, progress: Progress) -> Network | None:
    if len(cohort.senders) > MOST_SENDERS:
        raise InvalidValue(
            f"{len(cohort.senders):,} senders have enough text, and a report holds "
            f"{MOST_SENDERS:,}",
            "give it some of them",
            "search them all with an index",
        )
    if len(cohort.senders) < 2:
        return None
    return Network.from_cohort(cohort, workers=workers, progress=progress)


def _with_style(content: Content, network: Network, styles: Styles) -> Content:
    typical = to_score(np.quantile(styles.background.typical, [0.1, 0.5, 0.9]))
    # Any two who share a language that the background lacks would seem alike beside its pairs.
    # A crowd has pairs enough of its own, and often one way of writing, such as the tweet.
    by_strangers = not styles.is_foreign and len(styles.senders) <= _MOST_AGAINST_STRANGERS
    style = Comparison.from_network(network, typical.tolist() if by_strangers else None)
    habits = Habits.from_styles(styles)
    rows = {name: row for row, name in enumerate(styles.senders)}
    # Of two people, what one rarely does is on the other's card already.
    cards = {
        name: (habits.card(row).habits if len(rows) > 2 else habits.apart(row, 1 - row))[:_HABITS]
        for name, row in rows.items()
    }

    def traits(a: int, b: int) -> Traits:
        return Traits(habits.shared(a, b), habits.apart(a, b), habits.apart(b, a))

    return replace(
        content,
        everyone=[
            replace(person, habits=cards.get(person.name, ())) for person in content.everyone
        ],
        style=style,
        traits={(a, b): traits(rows[a], rows[b]) for a, b in _listed_pairs(style)},
    )


def _with_phrases(
    content: Content, cohort: Cohort, network: Network | None, progress: Progress
) -> Content:
    progress("Finding phrases", 0, None)
    texts = _sample(cohort.corpus.texts, [person.name for person in content.scored])
    running = RunningText.from_texts(list(chain.from_iterable(texts.values())))
    phrases = characteristic_phrases(texts, running)
    everyone = [
        replace(person, words=cohort.words[person.name], phrases=(*phrases.get(person.name, ()),))
        for person in content.everyone
    ]
    links = {}
    if network and content.words:
        links = _explain(network, _listed_pairs(content.words), running, progress)
    return replace(content, everyone=everyone, word_links=links)


def _sample(texts: Mapping[str, Sequence[str]], names: Sequence[str]) -> dict[str, list[str]]:
    """Share out the characters to be read: what the quiet leave goes to the busy."""
    sizes = {name: sum(map(len, texts[name])) + 1 for name in names}
    sample, left = {}, _PHRASE_CHARACTERS
    for done, name in enumerate(sorted(names, key=sizes.__getitem__)):
        own = min(sizes[name], max(left // (len(names) - done), _FEWEST_CHARACTERS))
        sample[name] = evenly(texts[name], len(texts[name]) * own // sizes[name] + 1)
        left -= own
    return sample


def _listed_pairs(comparison: Comparison) -> list[Senders]:
    """Return every pair of a small group, and of a large one those that the page lists."""
    names = comparison.names
    if len(comparison.ranking) <= _EXPLAIN_ALL_UP_TO:
        return list(combinations(names, 2))
    near = ((a, b) for a, others in enumerate(comparison.nearest) for b in others[:3])
    pairs = sorted({(min(pair), max(pair)) for pair in (*near, *comparison.closest)})
    return [(names[a], names[b]) for a, b in pairs]


def _explain(
    network: Network, pairs: Sequence[Senders], running: RunningText, progress: Progress
) -> dict[Senders, list[Link]]:
    """Keep the links between real words that each uses repeatedly, and more than is usual."""
    rows = {sender: row for row, sender in enumerate(network.senders)}
    bag = cache(lambda sender: network.counts.bag(rows[sender]))

    @cache
    def tells(sender: str, word: str) -> bool:
        usual = running.rate(word) * network.words[sender]
        often = bag(sender).get(word, 0) >= max(2, _TIMES_THE_LANGUAGE * usual)
        readable = running.is_word(word) and (len(word) > 1 or is_picture(word))
        return often and readable and not running.is_common(word)

    links = {}
    for done, (a, b) in enumerate(pairs):
        progress("Explaining pairs", done, len(pairs))
        found = network.explain(a, b, 5 * _LINKS)
        links[a, b] = [link for link in found if tells(a, link.first) and tells(b, link.second)]
        links[a, b] = sorted(links[a, b], key=lambda link: is_picture(link.first))[:_LINKS]
    return links


def _period(messages: Sequence[Message]) -> tuple[date, date] | None:
    days = {message.time.date() for message in messages if message.time}
    return (min(days), max(days)) if days else None


def _times(messages: Iterable[Message], styles: Styles) -> dict[str, list[datetime]]:
    """Return the times of the busiest senders' messages, if all of theirs have one."""
    sent = {name: own.messages for name, own in zip(styles.senders, styles.typists, strict=True)}
    busiest = set(sorted(sent, key=lambda name: -sent[name])[: drift.MOST_SENDERS])
    times = defaultdict(list)
    for sender, _, time, *_ in messages:
        if time and sender in busiest:
            times[sender].append(time.replace(tzinfo=None) if time.tzinfo else time)
    return {sender: sorted(own) for sender, own in times.items() if len(own) == sent[sender]}


def _reorder(guesses: Confusion, names: Sequence[str]) -> Confusion:
    senders = tuple(name for name in names if name in guesses.senders)
    order = [guesses.senders.index(name) for name in senders]
    return Confusion(senders, tuple(tuple(guesses.counts[a][b] for b in order) for a in order))

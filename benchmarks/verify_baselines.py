"""Burrows's Delta, General Impostors and LambdaG, each as a scorer of a case's runs.

Each is given reference authors, and keeps capitals and punctuation, which matter most in chat.
"""

import math
import re
from collections import Counter, defaultdict
from functools import cache

import numpy as np

from textkin.words.language import word_rates

_TOKEN = re.compile(r"[\w'’]+|[^\w\s]")
_LINK = re.compile(r"https?://\S+")


@cache
def tokens(text):
    return _TOKEN.findall(_LINK.sub("http", text))


@cache
def character_runs(text):
    padded = f" {_LINK.sub('http', text)} "
    return [padded[i : i + 4] for i in range(len(padded) - 3)]


def bag(texts, units):
    return Counter(unit for text in texts for unit in units(text))


def rates(bags, listed):
    columns = {unit: column for column, unit in enumerate(listed)}
    table = np.zeros((len(bags), len(listed)), np.float32)
    for row, counts in zip(table, bags, strict=True):
        found = counts.keys() & columns.keys()
        row[[columns[unit] for unit in found]] = [counts[unit] for unit in found]
        row /= max(counts.total(), 1)
    return table


class Delta:
    """The distance between z-scores of the commonest words: Burrows's, or the cosine."""

    def __init__(self, references, words=300, cosine=False):
        bags = [bag(own, tokens) for own in references]
        self.listed = [word for word, _ in sum(bags, Counter()).most_common(words)]
        table = rates(bags, self.listed)
        self.mean, self.deviation, self.cosine = table.mean(0), table.std(0) + 1e-9, cosine

    def __call__(self, case):
        bags = [bag(texts, tokens) for texts in (case.known, *case.runs)]
        z = (rates(bags, self.listed) - self.mean) / self.deviation
        if not self.cosine:
            return -np.abs(z[1:] - z[0]).mean(axis=1)
        z /= np.linalg.norm(z, axis=1, keepdims=True)
        return z[1:] @ z[0]


class Impostors:
    """How often the person is nearest, among random impostors on a random half of the features.

    Features are character 4-grams, and nearness is min-max. `ranked` gives part marks for
    second place and lower, as idiolect's default does.
    """

    def __init__(self, references, features=2000, impostors=10, rounds=100, ranked=True):
        self.bags = [bag(own, character_runs) for own in references]
        self.common = dict(sum(self.bags, Counter()).most_common(features))
        self.features, self.impostors, self.rounds, self.ranked = (
            features,
            impostors,
            rounds,
            ranked,
        )
        self.random = np.random.default_rng(0)

    def __call__(self, case):
        own = [bag(texts, character_runs) for texts in (case.known, *case.others.values())]
        listed = list(self.common | dict(own[0].most_common(self.features)))
        people = rates([*own, *self.bags], listed)
        halves = (self.random.random((len(listed), self.rounds)) < 0.5).astype(np.float32)
        order = self.random.random((len(people) - 1, self.rounds)).argsort(axis=0)
        chosen, sizes, scores = order < self.impostors, people @ halves, []
        for asked in rates([bag(run, character_runs) for run in case.runs], listed):
            used = np.flatnonzero(asked)
            least = np.minimum(people[:, used], asked[used]) @ halves[used]
            nearness = least / (sizes + asked @ halves - least)
            ahead = ((nearness[1:] >= nearness[0]) & chosen).sum(axis=0)
            scores.append(np.mean(1 / (1 + ahead) if self.ranked else ahead == 0))
        return np.array(scores)


class Grammar:
    """An interpolated Kneser-Ney model of token n-grams, with a discount of 0.75."""

    def __init__(self, sentences, order):
        self.order, self.followers = order, defaultdict(Counter)
        for sentence in sentences:
            for context, token in self.steps(sentence):
                # A shorter context counts the different longer ones in which it was followed so.
                for start in range(len(context) + 1):
                    followers = self.followers[context[start:]]
                    followers[token] += 1
                    if followers[token] > 1:
                        break
        self.totals = {context: own.total() for context, own in self.followers.items()}
        self.log_chance = cache(self.log_chance)

    def steps(self, sentence):
        padded = ("<s>", *sentence, "</s>")
        return ((padded[max(i - self.order + 1, 0) : i], padded[i]) for i in range(1, len(padded)))

    def log_chance(self, sentence):
        result = 0
        for context, token in self.steps(sentence):
            chance = 1 / 2000
            for start in range(len(context), -1, -1):
                if not (total := self.totals.get(context[start:])):
                    break
                seen = self.followers[context[start:]]
                chance = (max(seen.get(token, 0) - 0.75, 0) + 0.75 * len(seen) * chance) / total
            result += math.log(chance)
        return result


class LambdaG:
    """The log ratio of the person's grammar model to those of random reference sentences.

    Part-of-speech taggers fail on chat, so words beyond the commonest are masked by their case.
    The sum is divided by the root of the number of tokens, as the lambdag package can.
    """

    def __init__(self, references, words=1000, order=10, rounds=30, known=200):
        pool, random = [text for own in references for text in own], np.random.default_rng(0)
        self.kept = set(list(word_rates("en"))[:words])
        self.kept |= {word.lower() for word, _ in bag(pool, tokens).most_common(words // 2)}
        self.order, self.masked = order, cache(self.masked)
        samples = (random.choice(len(pool), known, replace=False) for _ in range(rounds))
        self.references = [self.grammar([pool[i] for i in sample]) for sample in samples]

    def masked(self, text):
        return tuple(
            token if token.lower() in self.kept or not token[0].isalnum() else _mask(token)
            for token in tokens(text)[:120]
        )

    def grammar(self, texts):
        return Grammar(map(self.masked, texts), self.order)

    def __call__(self, case):
        own, scores = self.grammar(case.known), []
        for run in case.runs:
            sentences = list(map(self.masked, run))
            mine, *theirs = (sum(map(g.log_chance, sentences)) for g in (own, *self.references))
            scores.append((mine - np.mean(theirs)) / math.sqrt(sum(map(len, sentences)) + len(run)))
        return np.array(scores)


def _mask(token):
    return "<0>" if token[0].isdigit() else "<A>" if token[0].isupper() else "<a>"

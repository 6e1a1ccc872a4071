"""How well similarities predict a label, and whether they find a sender's own other half."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from textkin.affinity.cohort import Cohort
from textkin.affinity.corpus import Corpus
from textkin.affinity.methods import method_class
from textkin.affinity.model import Model
from textkin.affinity.recipe import Method, Recipe
from textkin.arrays import Array
from textkin.errors import Remedy, TooLittleText
from textkin.messages import Message, in_time_order
from textkin.progress import Progress, silent
from textkin.words.sparse import Sparse

if TYPE_CHECKING:
    from textkin.style.background import Background

NEIGHBOURS = (1, 3, 5, 7, 9)
PAPER_SIZES = (10, 50, 100)
MIN_MESSAGES = 100


@dataclass(frozen=True)
class Accuracy:
    """One method's accuracy, averaged over `by_neighbours`, with its 95% Wilson interval."""

    method: str
    k: int | None
    accuracy: float
    interval: tuple[float, float]
    by_neighbours: Mapping[int, float]


@dataclass(frozen=True)
class Evaluation:
    """The `result` of the method asked for, among `scores` that include the baselines."""

    senders: int
    result: Accuracy
    scores: Sequence[Accuracy]

    def csv(self) -> str:
        """Return the scores as a table."""
        votes = [f"neighbours_{n}" for n in self.result.by_neighbours]
        lines = [",".join(["method", "k", "senders", "accuracy", "low", "high", *votes])]
        for score in self.scores:
            shares = (score.accuracy, *score.interval, *score.by_neighbours.values())
            names = [score.method, str(score.k or ""), str(self.senders)]
            lines.append(",".join([*names, *(f"{share:.4f}" for share in shares)]))
        return "\n".join(lines) + "\n"


def evaluate_labels(
    cohort: Cohort,
    labels: Mapping[str, str],
    *,
    sizes: Iterable[int] = PAPER_SIZES,
    workers: int | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Predict each sender's label by a vote of their nearest neighbours (the paper's table I).

    The labels play no part in the similarities. wmd is scored at `sizes` and at the model's k.
    """
    senders = _with_signatures(cohort.corpus, [name for name in cohort.senders if name in labels])
    truth = [labels[sender] for sender in senders]
    if len(truth) < 3 or len(set(truth)) < 2:
        raise TooLittleText(
            "A vote needs 3 labelled senders with enough text and 2 different labels, not "
            f"{len(truth)} and {len(set(truth))}",
            "label more senders, or choose another column",
        )
    trial = _Trial(cohort, cohort.corpus, senders, workers, progress)
    majority = max(Counter(truth).values()) / len(truth)
    return trial.run(lambda scores: neighbour_vote(scores, truth), majority, sizes)


def evaluate_halves(
    messages: Iterable[Message],
    recipe: Recipe | None = None,
    *,
    method: Method = "wmd",
    model: Model | None = None,
    background: "Background | None" = None,
    min_messages: int = MIN_MESSAGES,
    workers: int | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Measure how often a sender's later half is nearest to their own earlier half.

    Unless a model is given, it is fitted on the earlier halves alone.
    """
    recipe = recipe or Recipe()
    earlier, later = split_halves(Corpus(messages, recipe, model).kept, min_messages)
    cohort = Cohort.of(
        earlier, recipe, method=method, model=model, background=background, progress=progress
    )
    queries = Corpus(later, Recipe(only_language=False), cohort.corpus.model, background, blocks=1)
    senders = _with_signatures(queries, _with_signatures(cohort.corpus, cohort.senders))
    if len(senders) < 2:
        raise TooLittleText("Fewer than two senders have enough words in both halves", "give more")
    trial = _Trial(cohort, queries, senders, workers, progress)
    return trial.run(lambda scores: {1: own_half_first(scores)}, 1 / len(senders), ())


def _with_signatures(corpus: Corpus, senders: Sequence[str]) -> list[str]:
    """Keep those whom the baselines can score too."""
    chosen = zip(corpus.counts.senders, corpus.model.characteristic(corpus.counts), strict=True)
    having = {sender for sender, words in chosen if words}
    return [sender for sender in senders if sender in having]


def split_halves(
    messages: Iterable[Message], min_messages: int = MIN_MESSAGES
) -> tuple[list[Message], list[Message]]:
    """Return the earlier and the later halves of the senders with enough distinct texts.

    A sender's repeats are dropped, as a text in both halves would give them away.
    """
    histories: dict[str, list[Message]] = defaultdict(list)
    for message in messages:
        histories[message.sender].append(message)
    earlier, later = [], []
    for history in histories.values():
        firsts: dict[str, Message] = {}
        for message in in_time_order(history):
            firsts.setdefault(message.text, message)
        distinct = list(firsts.values())
        if len(distinct) >= min_messages:
            earlier += distinct[: len(distinct) // 2]
            later += distinct[len(distinct) // 2 :]
    if len({message.sender for message in earlier}) < 2:
        raise TooLittleText(
            f"Fewer than two senders have {min_messages} different messages",
            "give a longer export",
            Remedy("ask for fewer", "min_messages"),
        )
    return earlier, later


def neighbour_vote(similarities: Array, labels: Sequence[str]) -> dict[int, float]:
    """Return the leave-one-out accuracy by number of neighbours; the nearest breaks a tie."""
    order = np.argsort(-similarities, axis=1, kind="stable")[:, : NEIGHBOURS[-1] + 1]
    votes = [[labels[at] for at in nearest if at != row] for row, nearest in enumerate(order)]
    return {
        n: sum(
            Counter(cast[:n]).most_common(1)[0][0] == label
            for cast, label in zip(votes, labels, strict=True)
        )
        / len(labels)
        for n in NEIGHBOURS
        if n < len(labels)
    }


def own_half_first(similarities: Array) -> float:
    """Return the share of rows whose largest value, with no tie, is on the diagonal."""
    rivals = (similarities >= similarities.diagonal()[:, None]).sum(axis=1)
    return float(np.mean(rivals == 1))


def wilson_interval(share: float, trials: int) -> tuple[float, float]:
    """Return the 95% interval of a proportion."""
    pull = 1.96**2 / trials
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, middle - reach), min(1.0, middle + reach)


@dataclass(frozen=True)
class _Trial:
    """Scores some senders' `queries`, which may be the cohort's own corpus, against the cohort."""

    cohort: Cohort
    queries: Corpus
    senders: Sequence[str]
    workers: int | None
    progress: Progress

    def run(
        self, judge: Callable[[Array], dict[int, float]], majority: float, sizes: Iterable[int]
    ) -> Evaluation:
        def accuracy(method: str, k: int | None, judged: Sequence[dict[int, float]]) -> Accuracy:
            table = {n: float(np.mean([one[n] for one in judged])) for n in judged[0]}
            mean = float(np.mean(list(table.values())))
            return Accuracy(method, k, mean, wilson_interval(mean, len(self.senders)), table)

        method, size = self.cohort.method, self.cohort.corpus.recipe.size
        trials = [("wmd", k) for k in sorted({size, *(sizes if method == "wmd" else ())})]
        others = [(name, None) for name in dict.fromkeys([method, "profile"]) if name != "wmd"]
        scores = [
            accuracy(name, k, list(map(judge, self._compare(name, k))))
            for name, k in trials + others
        ]
        scores.append(accuracy("tf-idf", None, [judge(self._tf_idf())]))
        scores.append(
            accuracy("majority", None, [dict.fromkeys(scores[0].by_neighbours, majority)])
        )
        result = next(one for one in scores if one.method == method and one.k in (None, size))
        return Evaluation(len(self.senders), result, scores)

    def _compare(self, method: Method, k: int | None) -> Iterator[Array]:
        kind, corpus = method_class(method), self.cohort.corpus
        model = kind.model_for(corpus).using(Recipe(k=k))
        known = kind.from_corpus(corpus.under(model), self.senders).variants()
        if self.queries is corpus:
            pairs = ((described, described) for described in known)
        else:
            asked = kind.from_corpus(self.queries.under(model), self.senders).variants()
            pairs = (pair for pair in zip(asked, known, strict=True))
        return (a.similarities(b, workers=self.workers, progress=self.progress) for a, b in pairs)

    def _tf_idf(self) -> Array:
        """Return the plain cosines of counts times smoothed idf, less stop words."""
        everyone, stop_words = self.cohort.counts, self.cohort.corpus.model.lexicon.stop_words
        columns = {word: column for column, word in enumerate(everyone.words)}
        idf = np.log((1 + len(everyone.senders)) / (1 + everyone.frequencies)) + 1
        idf *= [word not in stop_words for word in columns]

        def unit(corpus: Corpus) -> Sparse:
            counts = corpus.counts_of(self.senders)
            table = counts.over(counts.places(columns), everyone.words).matrix
            weights = table.values * idf[table.columns]
            lengths = np.sqrt(table.holding(weights**2).row_sums() + 1e-30)
            return table.holding(weights / table.each(lengths))

        return unit(self.queries).products(unit(self.cohort.corpus))

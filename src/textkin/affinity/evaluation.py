"""How well similarities predict a label, and whether they find a sender's own other half."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textkin.affinity.cohort import Cohort
from textkin.affinity.methods import MatchProfiles, describe
from textkin.affinity.model import Model, kept_messages
from textkin.affinity.recipe import Method, Recipe
from textkin.arrays import Array
from textkin.errors import TooLittleText
from textkin.messages import Message, in_time_order
from textkin.progress import Progress, silent
from textkin.words.counting import count
from textkin.words.counts import Counts

NEIGHBOURS = (1, 3, 5, 7, 9)
PAPER_SIZES = (10, 50, 100)
HASHES = 20
MIN_MESSAGES = 100


@dataclass(frozen=True)
class Score:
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
    result: Score
    scores: Sequence[Score]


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
    rows = [row for row, sender in enumerate(cohort.senders) if sender in labels]
    truth = [labels[cohort.senders[row]] for row in rows]
    if len(truth) < 3 or len(set(truth)) < 2:
        raise TooLittleText(
            "A vote needs 3 labelled senders with enough text and 2 different labels, not "
            f"{len(truth)} and {len(set(truth))}",
            "label more senders, or choose another column",
        )
    trial = _Trial(cohort, None, rows, workers, progress)
    majority = max(Counter(truth).values()) / len(truth)
    return trial.run(lambda scores: neighbour_vote(scores, truth), majority, sizes)


def evaluate_halves(
    messages: Iterable[Message],
    recipe: Recipe | None = None,
    *,
    method: Method = "wmd",
    model: Model | None = None,
    min_messages: int = MIN_MESSAGES,
    workers: int | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Measure how often a sender's later half is nearest to their own earlier half.

    Unless a model is given, it is fitted on the earlier halves alone.
    """
    recipe = recipe or Recipe()
    kept = kept_messages(messages, model.using(recipe).recipe if model else recipe)
    earlier, later = split_halves(kept, min_messages)
    cohort = Cohort.of(
        earlier, recipe, method=method, model=model, workers=workers, progress=progress
    )
    queries = count(later, workers=workers, progress=progress)
    usable = zip(queries.senders, cohort.model.characteristic(queries), strict=True)
    places = {sender: row for row, (sender, words) in enumerate(usable) if words}
    rows = [row for row, sender in enumerate(cohort.senders) if sender in places]
    if len(rows) < 2:
        raise TooLittleText("Fewer than two senders have enough words in both halves", "give more")
    queries = queries.select(np.array([places[cohort.senders[row]] for row in rows]))
    trial = _Trial(cohort, queries, rows, workers, progress)
    return trial.run(lambda scores: {1: own_half_first(scores)}, 1 / len(rows), ())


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
            "give a longer export, or lower --min-messages",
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
    """Scores a cohort's `rows` among themselves, or `queries` against them, by each method."""

    cohort: Cohort
    queries: Counts | None
    rows: Sequence[int]
    workers: int | None
    progress: Progress

    def run(
        self, judge: Callable[[Array], dict[int, float]], majority: float, sizes: Iterable[int]
    ) -> Evaluation:
        def score(method: str, k: int | None, judged: Sequence[dict[int, float]]) -> Score:
            table = {n: float(np.mean([one[n] for one in judged])) for n in judged[0]}
            mean = float(np.mean(list(table.values())))
            return Score(method, k, mean, wilson_interval(mean, len(self.rows)), table)

        method, model = self.cohort.method, self.cohort.model
        size = model.recipe.size
        scores = [
            score("wmd", k, [judge(self._compare("wmd", model.using(Recipe(k=k))))])
            for k in sorted({size, *(sizes if method == "wmd" else ())})
        ]
        if method == "match":
            scores.append(score("match", None, [judge(one) for one in self._matches()]))
        scores.append(score("profile", None, [judge(self._compare("profile", model))]))
        scores.append(score("tf-idf", None, [judge(self._tf_idf())]))
        scores.append(score("majority", None, [dict.fromkeys(scores[0].by_neighbours, majority)]))
        result = next(one for one in scores if one.method == method and one.k in (None, size))
        return Evaluation(len(self.rows), result, scores)

    def _compare(self, method: Method, model: Model) -> Array:
        known = describe(method, model, self.cohort.counts, self.rows)
        if self.queries is None:
            return known.similarities(workers=self.workers, progress=self.progress)
        queries = describe(method, model, self.queries)
        return queries.similarities(known, workers=self.workers, progress=self.progress)

    def _matches(self) -> Iterator[Array]:
        lexicon, seeds = self.cohort.model.lexicon.public(), range(HASHES)
        counts = self.cohort.counts.select(np.array(self.rows))
        known = MatchProfiles.of(counts, lexicon, seeds=seeds)
        queries = self.queries and MatchProfiles.of(self.queries, lexicon, seeds=seeds)
        for done, profiles in enumerate(known):
            self.progress("Trying bucket hashes", done, HASHES)
            yield (next(queries) if queries else profiles).similarities(profiles)

    def _tf_idf(self) -> Array:
        """Return the plain cosines of counts times smoothed idf, less stop words."""
        counts, words = self.cohort.counts, self.cohort.counts.words
        idf = np.log((1 + len(counts.senders)) / (1 + counts.frequencies)) + 1
        idf *= [word not in self.cohort.model.lexicon.stop_words for word in words]

        def unit(matrix: csr_array) -> csr_array:
            weighted = matrix * idf
            return (weighted / np.sqrt(weighted.power(2).sum(axis=1) + 1e-30)[:, None]).tocsr()

        known = queries = unit(counts.matrix[self.rows])
        if self.queries is not None:
            queries = unit(self.queries.over({word: at for at, word in enumerate(words)}))
        return np.asarray((queries @ known.T).toarray())

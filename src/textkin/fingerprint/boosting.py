"""The paper's gradient boosting, kept as arrays so that it can be saved without pickle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint.classifier import LogOdds
from textkin.fingerprint.features import feature_names, feature_table
from textkin.progress import Progress

_STAGES, _DEPTH, _FEATURES = 160, 9, 11
_CELLS_AT_ONCE = 1_000_000


def paper_boosting(seed: int | None = 10) -> Any:
    """Return an unfitted scikit-learn classifier with the settings of the paper's section 6."""
    from sklearn.ensemble import GradientBoostingClassifier

    return GradientBoostingClassifier(
        learning_rate=0.1,
        n_estimators=_STAGES,
        min_samples_split=10,
        min_samples_leaf=30,
        max_depth=_DEPTH,
        max_features=_FEATURES,
        subsample=0.8,
        random_state=seed,
    )


def present(table: Array) -> Array:
    """Return the columns to learn from: like the paper, drop features that never occur."""
    return np.flatnonzero(table.any(axis=0) | (np.arange(table.shape[1]) == 0))


class Forest(NamedTuple):
    """The nodes of all trees. `roots` is (stages, outputs), and a leaf is its own two children."""

    roots: Array
    features: Array
    thresholds: Array
    children: Array
    values: Array
    importances: Array


@dataclass(frozen=True, eq=False)
class BoostedClassifier:
    """Scores texts by the paper's features and a fitted `Forest`."""

    forest: Forest
    abbreviations: tuple[str, ...]

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        labels: Array,
        abbreviations: Sequence[str],
        *,
        seed: int | None,
        progress: Progress,
    ) -> Self:
        """Train on senders' numbers; the evidence leaves out the log of each one's share."""
        table = feature_table(texts, abbreviations)
        columns = present(table)
        fitted = paper_boosting(seed).fit(
            table[:, columns], labels, monitor=lambda done, *_: progress("Boosting", done, _STAGES)
        )
        trees = [estimator.tree_ for estimator in fitted.estimators_.ravel()]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum(sizes) - sizes
        children = np.hstack([[tree.children_left, tree.children_right] for tree in trees])
        children = np.where(children < 0, np.arange(sum(sizes)), children + np.repeat(roots, sizes))
        importances = np.zeros(table.shape[1])
        importances[columns] = np.nan_to_num(fitted.feature_importances_)
        forest = Forest(
            roots.reshape(fitted.estimators_.shape),
            columns[np.maximum(np.concatenate([tree.feature for tree in trees]), 0)],
            np.concatenate([tree.threshold for tree in trees]),
            children,
            np.concatenate([tree.value.ravel() for tree in trees]) * fitted.learning_rate,
            importances,
        )
        return cls(forest, tuple(abbreviations))

    def log_odds(self, texts: Sequence[str]) -> LogOdds:
        """Score each text by itself."""
        step = _CELLS_AT_ONCE // self.forest.roots.size + 1
        batches = [self._sums(texts[i : i + step]) for i in range(0, len(texts) or 1, step)]
        evidence = np.concatenate(batches)
        if evidence.shape[1] == 1:  # With two senders the trees give the second one's log-odds.
            evidence = np.hstack([np.zeros_like(evidence), evidence])
        return LogOdds(evidence, np.array([len(text) + 2 for text in texts]), np.ones(len(texts)))

    def importances(self) -> dict[str, float]:
        """Return each feature's share of the gain in the trees' splits."""
        names = feature_names(self.abbreviations)
        return dict(zip(names, self.forest.importances.tolist(), strict=True))

    def _sums(self, texts: Sequence[str]) -> Array:
        table, forest = feature_table(texts, self.abbreviations), self.forest
        rows = np.arange(len(texts))[:, None, None]
        nodes = np.broadcast_to(forest.roots, (len(texts), *forest.roots.shape))
        for _ in range(_DEPTH):
            right = table[rows, forest.features[nodes]] > forest.thresholds[nodes]
            nodes = forest.children[right.view(np.uint8), nodes]
        sums: Array = forest.values[nodes].sum(axis=1)
        return sums

    def saved(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return the settings and arrays that `restore` takes."""
        return {"abbreviations": self.abbreviations}, self.forest._asdict()

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: dict[str, Array], senders: int) -> Self:
        """Rebuild a classifier; raise ValueError or LookupError unless the arrays fit together."""
        forest = Forest(*(arrays[name] for name in Forest._fields))
        classifier = cls(forest, tuple(settings["abbreviations"]))
        nodes, features = len(forest.values), len(classifier.importances())
        if not (
            forest.features.shape == forest.thresholds.shape == forest.values.shape
            and forest.children.shape == (2, nodes)
            and 0 <= forest.children.min() <= forest.children.max() < nodes
            and 0 <= forest.roots.min() <= forest.roots.max() < nodes
            and 0 <= forest.features.min() <= forest.features.max() < features
            and forest.roots.shape == (_STAGES, senders if senders > 2 else 1)
        ):
            raise ValueError("The trees do not fit together.")
        return classifier

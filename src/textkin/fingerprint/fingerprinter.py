"""scikit-learn estimators over raw strings."""

# ruff: noqa: N803

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from textkin.arrays import Array
from textkin.errors import InvalidValue, Remedy, TooLittleText
from textkin.files import StrPath
from textkin.fingerprint.abbreviations import ENGLISH, SERBIAN
from textkin.fingerprint.boosting import BoostedClassifier
from textkin.fingerprint.calibration import Calibration
from textkin.fingerprint.classifier import NgramClassifier
from textkin.fingerprint.features import feature_names, feature_table
from textkin.fingerprint.model import FEW_MESSAGES, FingerprintModel
from textkin.fingerprint.resemblance import Resemblance
from textkin.fingerprint.shapes import clip
from textkin.fingerprint.splits import evenly, first_copies
from textkin.fingerprint.tasks import are_people
from textkin.fingerprint.training import train
from textkin.fingerprint.verdict import Clue, Label, Verdict
from textkin.messages.tables import listed
from textkin.progress import Progress, silent
from textkin.style.background import Background
from textkin.style.cards import Habits, StyleCard
from textkin.style.sample import MOST_PIECES, read_evenly
from textkin.words.language import identify, stop_words
from textkin.words.tokens import count_words

_MOST_SENDERS, _MOST_CELLS = 1000, 250_000_000
_CARD_WORDS, _CARD_WORDS_EACH = 300_000, 2000


class WeakFingerprint(UserWarning):
    """A sender has too few messages or shares many with another."""


class Fingerprinter(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Tell who wrote a message from how it is typed.

    `preset` is textkin's own model or the paper's gradient boosting. `style_only` hides every
    word but the language's commonest and the abbreviations; the paper's features never see
    others. `abbreviations` are added to the built-in lists.

    After `fit`, `classes_` holds the senders and `model_` a `FingerprintModel`.
    """

    def __init__(
        self,
        *,
        preset: Literal["default", "paper"] = "default",
        style_only: bool = False,
        abbreviations: Sequence[str] = (),
        random_state: int | None = 10,
    ) -> None:
        self.preset = preset
        self.style_only = style_only
        self.abbreviations = abbreviations
        self.random_state = random_state

    def fit(self, X: Iterable[str], y: Any, *, progress: Progress = silent) -> Self:
        """Learn from texts and their senders; give each sender's texts oldest first.

        Raises `TooLittleText` for a single sender, and warns with `WeakFingerprint`.
        """
        if self.preset not in ("default", "paper"):
            raise InvalidValue(f"There is no preset {self.preset!r}", "use 'default' or 'paper'")
        texts, y = _strings(X), column_or_1d(y)
        classes, labels = _labels(texts, y)
        senders = tuple(classes.tolist())
        for caution in _cautions(texts, labels, senders):
            warnings.warn(caution, WeakFingerprint, stacklevel=2)
        learnt = self._learn(texts, labels, any(are_people(senders)), progress)
        self.classes_ = classes
        self.model_ = FingerprintModel(senders, _cards(texts, labels), *learnt)
        return self

    def _learn(
        self, texts: list[str], labels: Array, has_people: bool, progress: Progress
    ) -> tuple[NgramClassifier | BoostedClassifier, Calibration, Resemblance | None]:
        sizes = np.bincount(labels)
        added, seed = _strings(self.abbreviations), self.random_state
        if self.preset == "paper":
            boosted = BoostedClassifier.fit(texts, labels, added, seed=seed, progress=progress)
            return boosted, Calibration.unmeasured(sizes), None
        kept = _function_words(texts) + list(map(clip, added)) if self.style_only else None
        trained = train(texts, labels, kept_words=kept, seed=seed, progress=progress)
        held_out = trained.held_out, trained.labels
        resemblance = Resemblance.fit(texts, labels, *held_out) if has_people else None
        return trained.classifier, Calibration.fit(sizes, *held_out), resemblance

    def predict_log_proba(self, X: Iterable[str]) -> Array:
        """Return the logarithm of `predict_proba`."""
        return self._model().log_probabilities(_strings(X))

    def predict_proba(self, X: Iterable[str]) -> Array:
        """Return a row for each text and a column for each of `classes_`."""
        probabilities: Array = np.exp(self.predict_log_proba(X))
        return probabilities

    def predict(self, X: Iterable[str]) -> Array:
        """Return each text's likeliest sender."""
        best = self.predict_log_proba(X).argmax(axis=1)
        senders: Array = self.classes_[best]
        return senders

    def verdicts(self, texts: Iterable[str]) -> list[Verdict]:
        """Judge each text, with someone else as a candidate beside the known senders."""
        return list(self._model().verdicts(_strings(texts)))

    def combine(self, texts: Iterable[str]) -> Verdict:
        """Judge several texts that one unknown person wrote."""
        return self._model().combine(_strings(texts))

    def explain(self, text: str) -> list[Clue]:
        """Return how much each piece of a text points to its likeliest sender."""
        return self._model().explain(text, self.predict([text]).tolist()[0])

    def save(self, path: StrPath) -> None:
        """Write the fitted model to a file that only its owner can read."""
        self._model().save(path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a saved model, or raise `DamagedFile`."""
        model = FingerprintModel.load(path)
        preset = "paper" if isinstance(model.classifier, BoostedClassifier) else "default"
        loaded = cls().set_params(preset=preset, **model.classifier.saved()[0])
        loaded.classes_, loaded.model_ = np.array(model.senders), model
        return loaded  # type: ignore[no-any-return]

    def _model(self) -> FingerprintModel:
        check_is_fitted(self)
        return self.model_

    def __sklearn_tags__(self) -> Any:
        return _for_strings(super().__sklearn_tags__())


class StyleFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn texts into the paper's features; `abbreviations` are added to the built-in lists."""

    def __init__(self, *, abbreviations: Sequence[str] = ()) -> None:
        self.abbreviations = abbreviations

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Do nothing: the features are fixed."""
        return self

    def transform(self, X: Iterable[str]) -> Array:
        """Return a row for each text."""
        return feature_table(_strings(X), _strings(self.abbreviations))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the columns' names."""
        return np.array(feature_names(_strings(self.abbreviations)), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = _for_strings(super().__sklearn_tags__())
        tags.requires_fit = False
        return tags


def _for_strings(tags: Any) -> Any:
    tags.input_tags.string, tags.input_tags.two_d_array = True, False
    return tags


def _strings(values: Any) -> list[str]:
    if isinstance(values, str | bytes):
        raise InvalidValue("One string was given where a list is needed", "put it in brackets")
    columns = getattr(values, "shape", ())[1:]
    if columns not in ((), (1,)):
        raise InvalidValue("A table was given where a list is needed", "pick its column of texts")
    strings = list(np.ravel(values) if columns else values)
    for position, value in enumerate(strings):
        if not isinstance(value, str):
            raise InvalidValue(
                f"Item {position} is {type(value).__name__}, not a string", "drop or convert it"
            )
    return strings


def _labels(texts: list[str], y: Array) -> tuple[Array, Array]:
    if len(texts) != len(y):
        raise InvalidValue(
            f"There are {len(texts)} texts and {len(y)} senders", "give one for each"
        )
    senders = set(y.tolist())
    named = all(isinstance(sender, str) for sender in senders)
    if not (named or all(isinstance(sender, Real) and sender % 1 == 0 for sender in senders)):
        raise InvalidValue(
            "The senders must be all strings or all whole numbers", "drop the texts that have none"
        )
    classes, labels = np.unique(y if named else np.array(y.tolist()), return_inverse=True)
    if len(classes) < 2:
        raise TooLittleText("A fingerprint sets one sender apart from others", "give two or more")
    if len(classes) > _MOST_SENDERS or len(classes) * len(texts) > _MOST_CELLS:
        raise InvalidValue(
            f"{len(texts):,} messages from {len(classes):,} senders are too many for one model",
            Remedy("keep only the busiest senders", "top"),
            "give fewer messages",
        )
    return classes, labels


def _cards(texts: list[str], labels: Array) -> tuple[StyleCard, ...]:
    sizes = np.bincount(labels).tolist()
    most = min(max(_CARD_WORDS // len(sizes), _CARD_WORDS_EACH), MOST_PIECES)
    rows = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
    spellings = [read_evenly([texts[i] for i in own.tolist()], most)[1] for own in rows]
    return tuple(map(Habits(spellings, sizes, Background.stock()).card, range(len(sizes))))


def _cautions(texts: list[str], labels: Array, senders: Sequence[Label]) -> Iterable[str]:
    sizes = np.bincount(labels)
    few = [f"{name} ({n})" for name, n in zip(senders, sizes, strict=True) if n < FEW_MESSAGES]
    if few:
        yield (
            f"Too few messages for a reliable fingerprint of {listed(few, 5)}: "
            f"{FEW_MESSAGES} is the least, and a few hundred are better."
        )
    long = np.flatnonzero([len(text) > 30 for text in texts])
    first = labels[long[first_copies([texts[i] for i in long])]]
    shared = Counter(zip(first.tolist(), labels[long].tolist(), strict=True))
    for (one, other), count in shared.most_common():
        if one != other and count >= max(FEW_MESSAGES, sizes[other] / 5):
            yield (
                f"{senders[one]} and {senders[other]} have {count} longer messages in common: "
                "if they are one person, give them one name."
            )
            return


def _function_words(texts: list[str]) -> list[str]:
    language = identify(count_words(map(clip, evenly(texts, 2000))))
    return [*stop_words(language), *ENGLISH, *(SERBIAN if language == "sh" else ())]

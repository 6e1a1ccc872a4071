"""A collection of signatures that finds the exact nearest to a query."""

import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from textkin.errors import InvalidValue, TextkinError, TooLittleText
from textkin.files import StrPath
from textkin.progress import Progress, silent
from textkin.wmd.indexing import index_file
from textkin.wmd.indexing.index_file import Contents
from textkin.wmd.indexing.search import Neighbour, Search
from textkin.wmd.indexing.segments import joined, pack
from textkin.wmd.packing import check_same_space
from textkin.wmd.signature import Signature

if TYPE_CHECKING:
    from textkin.affinity.cohort import Cohort
    from textkin.affinity.model import Model

_SIGNED_AT_ONCE = 1000


class IndexChanged(TextkinError):
    """Another program saved the index after this one opened it."""


class Index:
    """Signatures by position, as in a list, each with an optional name.

    The signatures may hold anyone's vectors, and are taken one at a time: a generator of them
    is never in memory whole. `model` is saved with the index, for signing later additions.

    >>> index = Index([Signature([[1, 0]], [1]), Signature([[0, 1]], [1])])
    >>> index.nearest(Signature([[0, 3]], [1]), 1)
    [Neighbour(position=1, distance=0.0)]
    """

    def __init__(
        self,
        signatures: Iterable[Signature] = (),
        *,
        names: Iterable[str] | None = None,
        model: "Model | None" = None,
    ) -> None:
        self._contents = Contents()
        self._opened: dict[Path, tuple[int, int, int]] = {}
        if model is not None:
            saved = np.frombuffer(model.to_bytes(), np.uint8)
            self._contents = Contents(digest=model.digest, model=saved)
        self.add(signatures, names=names)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, position: int) -> Signature:
        at = range(len(self))[operator.index(position)]
        for segment in self._contents.segments:
            if at < len(segment):
                break
            at -= len(segment)
        return segment.signature(at, self._contents.digest)

    def __iter__(self) -> Iterator[Signature]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} signatures>"

    @property
    def names(self) -> Sequence[str]:
        """The name at each position; empty where none was given."""
        return self._contents.names

    def position(self, name: str) -> int:
        """Return the position of the one sender that `name` means, whatever its case or accents."""
        from textkin.messages.senders import find_sender

        return self.names.index(find_sender(name, self.names))

    def model(self) -> "Model | None":
        """Return the model that the index was given, if any."""
        from textkin.affinity.model import Model

        saved = self._contents.model
        return Model.from_bytes(saved.tobytes(), "The index's model") if len(saved) else None

    def nearest(self, query: Signature, n: int = 10) -> list[Neighbour]:
        """Return the positions and distances of the `n` nearest signatures, nearest first.

        The answer is exactly that of sorting all positions by ``distance(query, signature)``,
        with ties in order of position. Several threads may search at once.
        """
        if operator.index(n) < 0:
            raise InvalidValue(f"n is {n}", "ask for zero or more neighbours")
        space = _Space(self._contents)
        return Search(space.admit(query), n).run(self._contents.segments) if n else []

    def neighbours(self, position: int, n: int = 10) -> list[Neighbour]:
        """Return the `n` nearest to one of the index's own signatures, other than itself."""
        itself = range(len(self))[position]
        found = self.nearest(self[itself], n + 1 if n > 0 else n)
        return [neighbour for neighbour in found if neighbour.position != itself][:n]

    def add(self, signatures: Iterable[Signature], *, names: Iterable[str] | None = None) -> None:
        """Append signatures. If any is refused, none is added."""
        before, space = self._contents, _Space(self._contents)
        added = list(pack(map(space.admit, signatures)))
        size = sum(map(len, added))
        labels = ("",) * size if names is None else tuple(map(str, names))
        if len(labels) != size:
            raise InvalidValue(
                f"There are {len(labels)} names for {size} signatures", "give one each"
            )
        segments = joined([*before.segments, *added])
        self._contents = Contents(segments, before.names + labels, space.digest, before.model)

    def update(self, cohort: "Cohort", *, progress: Progress = silent) -> None:
        """Append a cohort's senders by name, and remove any earlier signatures of those names."""
        if not cohort.senders:
            raise TooLittleText(
                f"Nobody wrote the {cohort.min_words} words in the model's language that a "
                "signature needs",
                "give a longer export, or several",
            )
        names = set(cohort.senders)
        outdated = [position for position, name in enumerate(self.names) if name in names]
        self.add(_signatures(cohort, progress), names=cohort.senders)
        self.remove(outdated)

    def remove(self, positions: Iterable[int]) -> None:
        """Remove the signatures at these positions; later ones move up, as in a list."""
        kept = np.ones(len(self), bool)
        kept[list(map(operator.index, positions))] = False
        segments, start = [], 0
        for segment in self._contents.segments:
            chosen = np.flatnonzero(kept[start : start + len(segment)])
            start += len(segment)
            if len(chosen):
                segments.append(segment if len(chosen) == len(segment) else segment.select(chosen))
        names = tuple(self.names[at] for at in np.flatnonzero(kept).tolist())
        self._contents = replace(self._contents, segments=segments, names=names)

    def save(self, path: StrPath) -> None:
        """Write the index, for its owner only. After a crash the file is the old or the new one.

        Raises `IndexChanged` sooner than undo what another program has saved there meanwhile.
        """
        place = Path(path).resolve()
        if place in self._opened and place.exists():
            if _stamp(place) != self._opened[place]:
                raise IndexChanged(f"{path} was changed by another program meanwhile", "try again")
            if os.name == "nt":  # Windows cannot replace a file that is mapped.
                self._contents = deepcopy(self._contents)
        index_file.write(path, self._contents)
        if place in self._opened:
            self._opened[place] = _stamp(place)

    @classmethod
    def load(cls, path: StrPath) -> "Index":
        """Check a saved index and map it into memory."""
        index = cls()
        index._opened[Path(path).resolve()] = _stamp(Path(path))
        index._contents = index_file.read(path)
        return index


class _Space:
    """The model and the size of vector that an index's signatures have in common."""

    def __init__(self, contents: Contents) -> None:
        self.digest = contents.digest
        self._sizes = [segment.vectors.shape[1] for segment in contents.segments[:1]]

    def admit(self, signature: Signature) -> Signature:
        if not isinstance(signature, Signature):
            raise TypeError(f"an index takes Signature objects, not {type(signature).__name__}")
        check_same_space((self.digest, signature.model), (*self._sizes, signature.dimensions))
        self.digest, self._sizes = self.digest or signature.model, [signature.dimensions]
        return signature


def _signatures(cohort: "Cohort", progress: Progress) -> Iterator[Signature]:
    everyone = range(len(cohort.senders))
    for start in everyone[::_SIGNED_AT_ONCE]:
        progress("Making signatures", start, len(everyone))
        rows = everyone[start : start + _SIGNED_AT_ONCE]
        for words in cohort.model.characteristic(cohort.counts, rows):
            yield from cohort.model.signatures([words])


def _stamp(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns

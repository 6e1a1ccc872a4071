"""A collection of signatures that finds the exact nearest to a query."""

import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from textkin.errors import InvalidValue, TextkinError
from textkin.files import StrPath, locked
from textkin.wmd.costs import Cost
from textkin.wmd.indexing import index_file
from textkin.wmd.indexing.index_file import Contents
from textkin.wmd.indexing.search import Neighbour, nearest
from textkin.wmd.indexing.segments import joined, pack
from textkin.wmd.signature import Signature, Space, shared_space


class IndexChanged(TextkinError):
    """Another program saved the index after this one opened it."""


class Index:
    """Signatures by position, as in a list, each with an optional name.

    The signatures may hold anyone's vectors, and are taken one at a time: a generator of them
    is never in memory whole.

    >>> index = Index([Signature([[1, 0]], [1]), Signature([[0, 1]], [1])])
    >>> index.nearest(Signature([[0, 3]], [1]), 1)
    [Neighbour(position=1, distance=0.0)]
    """

    def __init__(
        self, signatures: Iterable[Signature] = (), *, names: Iterable[str] | None = None
    ) -> None:
        self._contents = Contents()
        self._opened: dict[Path, tuple[int, int, int]] = {}
        self.add(signatures, names=names)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, position: int) -> Signature:
        at = range(len(self))[operator.index(position)]
        for segment in self._contents.segments:
            if at < len(segment):
                break
            at -= len(segment)
        return segment.signature(at, self._contents.space)

    def __iter__(self) -> Iterator[Signature]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} signatures>"

    @property
    def names(self) -> Sequence[str]:
        """The name at each position; empty where none was given."""
        return self._contents.names

    @property
    def cost(self) -> Cost:
        """The signatures' cost."""
        return self._contents.cost

    @property
    def digest(self) -> str | None:
        """The model that the signatures name, if any does."""
        return self._contents.digest

    def nearest(self, query: Signature, n: int = 10) -> list[Neighbour]:
        """Return the positions and distances of the `n` nearest signatures, nearest first.

        The answer is exactly that of sorting all positions by ``distance(query, signature)``,
        with ties in order of position. Several threads may search at once.
        """
        if operator.index(n) < 0:
            raise InvalidValue(f"n is {n}", "ask for zero or more neighbours")
        shared_space(self._space_for(query), query)
        return nearest(query, self._contents.segments, n)

    def neighbours(self, position: int, n: int = 10) -> list[Neighbour]:
        """Return the `n` nearest to one of the index's own signatures, other than itself."""
        itself = range(len(self))[position]
        found = self.nearest(self[itself], n + 1 if n > 0 else n)
        return [neighbour for neighbour in found if neighbour.position != itself][:n]

    def add(self, signatures: Iterable[Signature], *, names: Iterable[str] | None = None) -> None:
        """Append signatures. If any is refused, none is added."""
        before, space = self._contents, None

        def admit(signature: Signature) -> Signature:
            nonlocal space
            space = shared_space(space or self._space_for(signature), signature)
            return signature

        added = list(pack(map(admit, signatures)))
        size = sum(map(len, added))
        labels = ("",) * size if names is None else tuple(map(str, names))
        if len(labels) != size:
            raise InvalidValue(
                f"There are {len(labels)} names for {size} signatures", "give one each"
            )
        if space is not None:
            segments, names = joined([*before.segments, *added], space), before.names + labels
            self._contents = Contents(segments, names, space.model, space.cost, before.attachment)

    def put(self, signatures: Iterable[Signature], names: Sequence[str]) -> None:
        """Append signatures, and remove any earlier ones of the same names."""
        arriving = set(names)
        outdated = [position for position, name in enumerate(self.names) if name in arriving]
        self.add(signatures, names=names)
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

        Raises `IndexChanged` sooner than undo what another program has saved there since `load`.
        Programs that hold `textkin.files.locked` from `load` to `save` wait for each other instead.
        """
        place = Path(path).resolve()
        with locked(path):
            if place in self._opened and place.exists():
                if _stamp(place) != self._opened[place]:
                    raise IndexChanged(f"Another program has changed {path}", "open it again")
                if os.name == "nt":  # Windows cannot replace a file that is mapped.
                    self._contents = deepcopy(self._contents)
            index_file.write(path, self._contents)
            if place in self._opened:
                self._opened[place] = _stamp(place)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Check a saved index and map it into memory."""
        index = cls()
        index._opened[Path(path).resolve()] = _stamp(Path(path))
        index._contents = index_file.read(path)
        return index

    def _space_for(self, signature: Signature) -> Space:
        """Return the index's space. With no signature in it, only a named model is binding."""
        if len(self):
            return self._contents.space
        return shared_space(None, signature)._replace(model=self._contents.digest)


def _stamp(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns

"""An index of senders, which keeps the model that signs them."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from textkin import wmd
from textkin.errors import TooLittleText
from textkin.progress import Progress, silent
from textkin.wmd import Signature
from textkin.wmd.indexing.index_file import Contents

if TYPE_CHECKING:
    from textkin.affinity.cohort import Cohort
    from textkin.affinity.model import Model

_SIGNED_AT_ONCE = 1000


class Index(wmd.Index):
    """A `textkin.wmd.Index` that also takes cohorts, and finds senders by name.

    `model` is saved with the index, for signing later additions.
    """

    def __init__(
        self,
        signatures: Iterable[Signature] = (),
        *,
        names: Iterable[str] | None = None,
        model: "Model | None" = None,
    ) -> None:
        super().__init__()
        if model is not None:
            saved = np.frombuffer(model.to_bytes(), np.uint8)
            self._contents = Contents(digest=model.digest, attachment=saved)
        self.add(signatures, names=names)

    def position(self, name: str) -> int:
        """Return the position of the one sender that `name` means, whatever its case or accents."""
        from textkin.messages.senders import find_sender

        return self.names.index(find_sender(name, self.names))

    def model(self) -> "Model | None":
        """Return the model that the index was given, if any."""
        from textkin.affinity.model import Model

        saved = self._contents.attachment
        return Model.from_bytes(saved.tobytes(), "The index's model") if len(saved) else None

    def update(self, cohort: "Cohort", *, progress: Progress = silent) -> None:
        """Append a cohort's senders by name, and remove any earlier signatures of those names."""
        if not cohort.senders:
            raise TooLittleText(
                f"Nobody wrote the {cohort.min_words} words in the model's language that a "
                "signature needs",
                "give a longer export, or several",
            )
        self.put(_signatures(cohort, progress), cohort.senders)


def _signatures(cohort: "Cohort", progress: Progress) -> Iterator[Signature]:
    everyone = range(len(cohort.senders))
    for start in everyone[::_SIGNED_AT_ONCE]:
        progress("Making signatures", start, len(everyone))
        rows = everyone[start : start + _SIGNED_AT_ONCE]
        for words in cohort.model.characteristic(cohort.counts, rows):
            yield from cohort.model.signatures([words])

"""The options that the fingerprint commands share."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from textkin.cli.inputs import Me
from textkin.cli.options import Preset
from textkin.cli.output import note
from textkin.errors import InvalidValue, TooLittleText

if TYPE_CHECKING:
    from textkin.cli.inputs import Inputs
    from textkin.fingerprint.fingerprinter import Fingerprinter
    from textkin.fingerprint.tasks import Examples

ModelFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="A model from textkin fingerprint train.")
]
Abbreviations = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="More abbreviations: UTF-8 text, one on each line."),
]
Chart = Annotated[
    Path | None,
    typer.Option(
        metavar="SVG", help="Draw the paper's feature importances or, in evaluate, a Tippett plot."
    ),
]

_FEWEST = 5
_MOST_ABBREVIATIONS = 5000


def _names(text: str) -> Any:
    return typer.Option(metavar="NAME", help=f"For --task automated: {text} Repeatable.")


@dataclass(frozen=True, kw_only=True)
class Training:
    """What to learn, and with which model."""

    task: Annotated[
        Literal["sender", "owner", "automated"],
        typer.Option(help="Which sender; the owner or another; or a person or a machine."),
    ] = "sender"
    me: Me = None
    human: Annotated[list[str] | None, _names("a sender or address that is a person.")] = None
    automated: Annotated[list[str] | None, _names("one that is a machine.")] = None
    top: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Keep only the N busiest senders.")
    ] = None
    min_messages: Annotated[
        int, typer.Option(min=1, metavar="N", help="Leave out senders with fewer messages.")
    ] = _FEWEST
    preset: Preset = "default"
    style_only: Annotated[
        bool, typer.Option("--style-only", help="Hide content words, so that topic cannot count.")
    ] = False
    abbreviations: Abbreviations = None

    def __post_init__(self) -> None:
        given = {
            "--me": ("owner", self.me),
            "--human": ("automated", self.human),
            "--automated": ("automated", self.automated),
            "--top": ("sender", self.top),
            "--min-messages": ("sender", self.min_messages != _FEWEST),
        }
        for option, (task, value) in given.items():
            if value and task != self.task:
                raise InvalidValue(f"{option} is for --task {task}", "add that, or leave it out")
        if self.abbreviations and self.preset != "paper" and not self.style_only:
            raise InvalidValue(
                "The default model learns abbreviations by itself",
                "leave out --abbreviations, or add --preset paper or --style-only",
            )

    def examples(self, inputs: "Inputs") -> "Examples":
        """Read and label the inputs, with a note on what was decided."""
        from textkin.fingerprint import tasks

        messages = inputs.read()
        with naming(inputs.paths):
            if self.task == "sender":
                examples = tasks.by_sender(messages, fewest=self.min_messages, top=self.top)
            elif self.task == "owner":
                examples = tasks.by_owner(messages, me=self.me)
            else:
                examples = tasks.by_automation(
                    messages, human=self.human or (), automated=self.automated or ()
                )
        for line in examples.notes:
            note(line + " Correct this with --human and --automated." * (self.task == "automated"))
        return examples

    def fingerprinter(self) -> "Fingerprinter":
        """Return the unfitted model."""
        from textkin.fingerprint.fingerprinter import Fingerprinter

        added = read_abbreviations(self.abbreviations)
        return Fingerprinter(preset=self.preset, style_only=self.style_only, abbreviations=added)


def read_abbreviations(path: Path | None) -> list[str]:
    """Return the words of a file, if one is given."""
    try:
        words = path.read_text(encoding="utf-8-sig").split() if path else []
    except UnicodeDecodeError:
        raise InvalidValue(f"{path} is not UTF-8 text", "save it as UTF-8") from None
    if len(words) > _MOST_ABBREVIATIONS:
        raise InvalidValue(f"{path} has over {_MOST_ABBREVIATIONS:,} abbreviations", "shorten it")
    return words


@contextmanager
def naming(paths: Sequence[Path]) -> Iterator[None]:
    """Name the inputs when they hold too little, and show warnings as plain notes afterwards."""
    with warnings.catch_warnings(record=True) as caught:
        try:
            yield
        except TooLittleText as error:
            raise TooLittleText(f"{', '.join(map(str, paths[:3]))}: {error}") from None
    for warning in caught:
        note(str(warning.message))

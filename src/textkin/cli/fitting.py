"""The options of the commands that build or use a model."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from textkin.affinity.methods import METHODS

if TYPE_CHECKING:
    from textkin.affinity.model import Model
    from textkin.affinity.recipe import Recipe

_PANEL = "Model"

MethodOption = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="; ".join(f"{name}: {what}" for name, (_, what) in METHODS.items()) + ".",
    ),
]


@dataclass(frozen=True)
class Building:
    """How to build a model."""

    preset: Annotated[
        Literal["default", "paper"] | None,
        typer.Option(help="textkin's own recipe, or the paper's.", rich_help_panel=_PANEL),
    ] = None
    k: Annotated[
        int | None, typer.Option("--k", "-k", help="Words in a signature.", rich_help_panel=_PANEL)
    ] = None
    vectors: Annotated[
        Path | None,
        typer.Option(help="Your own word vectors, .vec or .bin.", rich_help_panel=_PANEL),
    ] = None
    language: Annotated[
        str | None,
        typer.Option(help="A code such as en.", show_default="identified", rich_help_panel=_PANEL),
    ] = None
    only_language: Annotated[
        bool | None,
        typer.Option(
            "--only-language/--all-languages",
            help="Drop conversations in other languages.",
            show_default="on under the paper preset",
            rich_help_panel=_PANEL,
        ),
    ] = None

    def recipe(self) -> "Recipe":
        """Return the library's form of these options."""
        from textkin.affinity.recipe import Recipe

        return Recipe(
            preset=self.preset,
            k=self.k,
            vectors=self.vectors,
            language=self.language,
            only_language=self.only_language,
        )


@dataclass(frozen=True)
class Fitting(Building):
    """A saved model, or how to build one from the input."""

    model: Annotated[
        Path | None,
        typer.Option(
            help="A saved model.", show_default="fitted on the input", rich_help_panel=_PANEL
        ),
    ] = None

    def saved(self) -> "Model | None":
        """Load the model, if one was given."""
        from textkin.affinity.model import Model

        return Model.load(self.model) if self.model else None

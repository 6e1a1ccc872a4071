"""The fingerprint commands."""

import dataclasses
import os
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from textkin.cli.fingerprint_evaluate import evaluate, show_importances
from textkin.cli.fingerprint_features import features
from textkin.cli.fingerprint_options import (
    Chart,
    ModelFile,
    Training,
    naming,
)
from textkin.cli.inputs import Inputs, Reading
from textkin.cli.options import AsJson, Output, grouped
from textkin.cli.output import note, print_json, progress_bar, say
from textkin.errors import InvalidValue
from textkin.plurals import counted

if TYPE_CHECKING:
    from textkin.fingerprint.model import FingerprintModel
    from textkin.fingerprint.verdict import Clue, Verdict
    from textkin.messages import Message
    from textkin.style.cards import StyleCard

fingerprint = typer.Typer(
    no_args_is_help=True,
    help="""Who wrote this message, and was it a person? The answers are evidence, not proof.

    Example: textkin fingerprint train chat.txt -o family.fingerprint
    """,
)
commands = typer.Typer()
commands.add_typer(fingerprint, name="fingerprint")

_CLUES, _WEAKEST_CLUE = 5, 0.1


@fingerprint.command()
@grouped
def train(inputs: Inputs, output: Output, training: Training) -> None:
    """Learn how each sender types. The file holds some of their words, so keep it private.

    Example: textkin fingerprint train chat.txt -o family.fingerprint
    """
    fingerprinter, examples = training.fingerprinter(), training.examples(inputs)
    with naming(inputs.paths), progress_bar() as progress:
        fingerprinter.fit(examples.texts, examples.labels, progress=progress).save(output)
    count = len(fingerprinter.classes_)
    note(f"Wrote {output}: {count:,} fingerprints from {len(examples.texts):,} messages.")


@fingerprint.command()
@grouped
def who(
    file: ModelFile,
    reading: Reading,
    texts: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT...", help="Messages, each in quotes.")
    ] = None,
    paths: Annotated[
        list[Path] | None,
        typer.Option(
            "--input",
            metavar="FILE",
            help="Judge a file instead: a message on each line, a CSV column or an export. "
            "- is standard input.",
        ),
    ] = None,
    together: Annotated[
        bool,
        typer.Option(
            "--together", help="One verdict for all the texts, or for each sender of --input."
        ),
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the evidence for --input too, which is slower.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Name the likeliest sender of each message, or someone else, and what pointed to them.

    Example: textkin fingerprint who family.fingerprint "omg yes pls!!" "Good morning, all."
    """
    if bool(texts) == bool(paths):
        raise InvalidValue('Give either texts in quotes, such as "see u soon", or --input FILE.')
    if texts and not any(map(str.strip, texts)):
        raise InvalidValue("The text is blank", "put a message between the quotes")
    # Path.is_file raises on a text that is too long for a name.
    if texts and all(Path(text).suffix and os.path.isfile(text) for text in texts):  # noqa: PTH113
        raise InvalidValue(f"{texts[0]} is a file", "to judge its messages, put --input before it")
    from textkin.fingerprint.model import FingerprintModel

    model = FingerprintModel.load(file)
    # Bytes that are not text reach Python as lone surrogates, which cannot be printed.
    typed = [("", text.encode(errors="replace").decode()) for text in texts or ()]
    asked = typed or [(m.sender, m.text) for m in _read(paths or [], reading, together)]
    explain = explain or bool(texts)
    if together:
        groups: defaultdict[str, list[str]] = defaultdict(list)
        for source, text in asked:
            groups[source].append(text)
        for source, group in groups.items():
            about = {"from": source or None, "messages": len(group)}
            _answer(model, model.combine(group), group if explain else None, about, as_json)
    else:
        each = [text for _, text in asked]
        for text, verdict in zip(each, model.verdicts(each), strict=True):
            _answer(model, verdict, [text] if explain else None, {"text": text}, as_json)
    if not as_json:
        note("This is evidence, not proof.")


def _read(paths: list[Path], reading: Reading, senders: bool) -> "list[Message]":
    from textkin.fingerprint.questions import read_questions
    from textkin.messages import Summary

    summary = Summary()
    with progress_bar() as progress:
        messages = read_questions(*paths, senders=senders, **reading.options(summary, progress))
    note(str(summary))
    return messages


def _answer(
    model: "FingerprintModel",
    verdict: "Verdict",
    explained: list[str] | None,
    about: dict[str, Any],
    as_json: bool,
) -> None:
    from textkin.fingerprint.questions import NOBODY

    clues = [
        clue
        for text in dict.fromkeys(explained or ())
        for clue in model.explain(text, verdict.sender)
    ]
    if as_json:
        evidence = {} if explained is None else {"evidence": list(map(vars, clues))}
        print_json(vars(verdict) | about | evidence)
        return
    if "text" in about:
        say(" ".join(about["text"].split()))
    else:
        source = about["from"] if about["from"] not in (None, NOBODY) else "Together"
        say(f"{source} ({counted(about['messages'], 'message')})")
    say(f"  {verdict.sentence}")
    for title, sign in (("For", 1), ("Against", -1)):
        if listed := _strongest(clues, sign):
            say(f"  {title} {verdict.sender}: {listed}")


def _strongest(clues: "list[Clue]", sign: int) -> str:
    ranked = sorted(clues, key=lambda clue: -sign * clue.weight)[:_CLUES]
    return "  ".join(
        f"“{c.text}” {c.weight:+.1f}" for c in ranked if sign * c.weight > _WEAKEST_CLUE
    )


fingerprint.command()(evaluate)


@fingerprint.command()
@grouped
def show(
    file: ModelFile,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME...", help="Whom to show.", show_default="everyone"),
    ] = None,
    chart: Chart = None,
    as_json: AsJson = False,
) -> None:
    """Say which habits give each sender away.

    Example: textkin fingerprint show family.fingerprint Priya
    """
    from textkin.fingerprint.boosting import BoostedClassifier
    from textkin.fingerprint.model import FingerprintModel
    from textkin.messages import find_sender

    model = FingerprintModel.load(file)
    if chart and not isinstance(model.classifier, BoostedClassifier):
        raise InvalidValue(f"{file} has no feature importances", "train it with --preset paper")
    cards = dict(zip(map(str, model.senders), model.cards, strict=True))
    chosen = {name: cards[name] for name in [find_sender(n, cards) for n in names or ()] or cards}
    result: dict[str, Any] = {"senders": {n: dataclasses.asdict(c) for n, c in chosen.items()}}
    if not as_json:
        for name, card in chosen.items():
            _print_card(name, card)
    if isinstance(model.classifier, BoostedClassifier):
        result["importances"] = show_importances(model.classifier.importances(), chart, as_json)
    if as_json:
        print_json(result)


def _print_card(name: str, card: "StyleCard") -> None:
    say(f"{name} ({counted(card.messages, 'message')})")
    for habit in card.habits:
        say(f"  {habit.description}: {habit.rate:.0%} of messages, against {habit.others:.0%}")
    if not card.habits:
        say("  No habit stands out beyond chance.")
    say("")


fingerprint.command()(features)

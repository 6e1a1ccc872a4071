"""The fingerprint evaluate command."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from textkin.cli.fingerprint_options import Chart, Training, naming, read_abbreviations
from textkin.cli.inputs import Inputs
from textkin.cli.options import AsJson, grouped
from textkin.cli.output import note, print_json, print_table, progress_bar, say
from textkin.errors import InvalidValue
from textkin.files import write_private
from textkin.plurals import counted

if TYPE_CHECKING:
    from textkin.fingerprint.evaluation import Evaluation
    from textkin.fingerprint.tasks import Examples

_SCORES = ("precision", "recall", "F-score")
_BAR, _TOO_OFTEN = 30, 0.1
_MORE = "give a chat of three or more senders"


@grouped
def evaluate(
    inputs: Inputs,
    training: Training,
    all_baselines: Annotated[
        bool, typer.Option("--all-baselines", help="Also run baselines that will take minutes.")
    ] = False,
    chart: Chart = None,
    as_json: AsJson = False,
) -> None:
    """Train on earlier messages, and test on later ones and on strangers.

    With --preset paper, compare the paper's six classifiers in five folds instead.

    Example: textkin fingerprint evaluate chat.txt
    """
    examples = training.examples(inputs)
    with naming(inputs.paths):
        if training.preset == "paper":
            _compare(examples, read_abbreviations(training.abbreviations), chart, as_json)
            return
        from textkin.fingerprint import evaluation

        with progress_bar() as progress:
            result = evaluation.evaluate(
                examples, training.fingerprinter(), all_baselines=all_baselines, progress=progress
            )
    if result.skipped:
        note(f"Skipped as slow here: {' and '.join(result.skipped)}. To run: --all-baselines.")
    if as_json:
        more = {key: getattr(result.confusion, key) for key in ("tested", "balanced_accuracy")}
        print_json(dataclasses.asdict(result) | more)
    else:
        _print_evaluation(result)
    if chart and not result.strangers:
        raise InvalidValue(f"{chart} was not drawn, as nobody could play the stranger", _MORE)
    if chart:
        from textkin.fingerprint.chart import tippett_svg

        ratios = {counted(n, "message"): (s.known, s.left_out) for n, s in result.strangers.items()}
        write_private(chart, tippett_svg(ratios))
    elif result.strangers and not as_json:
        note("For a Tippett plot, add --chart strangers.svg.")
    elif not result.strangers and training.task != "automated":
        note(f"Strangers were not tested, as nobody could be left out: {_MORE}.")


def _print_evaluation(result: "Evaluation") -> None:
    confusion = result.confusion
    say(
        f"Trained on {result.trained:,} earlier messages and tested on {confusion.tested:,} later "
        f"ones; {result.repeats:,} more repeated an earlier text and were left out.\n"
    )
    sizes = result.accuracy["textkin"]
    print_table(
        ["Accuracy", *(counted(size, "message") for size in sizes)],
        [[name, *(f"{row[n]:.1%}" for n in sizes)] for name, row in result.accuracy.items()],
    )
    say("")
    print_table(
        ["Sender", "tested", *_SCORES],
        [
            [name, f"{sum(confusion.counts[i]):,}", *(f"{v:.1%}" for v in confusion.scores(i))]
            for i, name in enumerate(confusion.senders)
        ],
    )
    say(f"\nBalanced accuracy: {confusion.balanced_accuracy:.1%}")
    say(f"Expected calibration error: {result.calibration_error:.3f}")
    if result.confident_accuracy is not None:
        say(
            f"Confident about {result.confident_share:.0%} of messages, "
            f"and right about {result.confident_accuracy:.1%} of those."
        )
    if result.strangers:
        say("\nWith senders left out of training, to play strangers:")
        print_table(
            ["Strangers", "tested", "false acceptance", "known accepted", "AUC", "Cllr"],
            [
                [
                    counted(size, "message"),
                    f"{len(s.left_out):,}",
                    *(f"{share:.1%}" for share in (s.false_acceptance, s.true_acceptance)),
                    *(f"{value:.2f}" for value in (s.auc, s.cllr)),
                ]
                for size, s in result.strangers.items()
            ],
        )
        if max(scores.false_acceptance for scores in result.strangers.values()) > _TOO_OFTEN:
            say("Some people here pass for each other: do not rely on a confident verdict.")


def _compare(examples: "Examples", added: list[str], chart: Path | None, as_json: bool) -> None:
    from textkin.fingerprint.comparison import MOST_TEXTS, compare_texts

    if len(examples.texts) > MOST_TEXTS:
        note(f"Comparing on {MOST_TEXTS:,} of the messages, spread evenly over time.")
    with progress_bar() as progress:
        result = compare_texts(examples, added, progress=progress)
    if not as_json:
        rows = [
            [name, "" if i else f"{scores.accuracy:.3f}", label, *(f"{v:.3f}" for v in values)]
            for name, scores in result.results.items()
            for i, (label, values) in enumerate(scores.classes.items())
        ]
        print_table(["Classifier", "accuracy", "class", *_SCORES], rows)
        say("")
    importances = show_importances(result.importances, chart, as_json)
    if as_json:
        results = {
            name: {
                "accuracy": scores.accuracy,
                "classes": {
                    k: dict(zip(_SCORES, v, strict=True)) for k, v in scores.classes.items()
                },
            }
            for name, scores in result.results.items()
        }
        print_json({"classifiers": results, "importances": importances})


def show_importances(
    importances: Mapping[str, float], chart: Path | None, as_json: bool
) -> dict[str, float]:
    """Draw the leading features in the terminal and in any `chart` file, and return them."""
    from textkin.fingerprint.chart import importance_svg, leading

    shown = leading(importances)
    if chart:
        write_private(chart, importance_svg(shown))
    if shown and not as_json:
        most = max(shown.values())
        print_table(
            ["Feature", "importance", ""],
            [[n, f"{v:.1%}", ("█" * round(_BAR * v / most)).ljust(_BAR)] for n, v in shown.items()],
        )
    return shown

"""The fingerprint evaluate command."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from textkin.cli.fingerprint_options import Chart, Training, naming, read_abbreviations
from textkin.cli.inputs import Inputs
from textkin.cli.options import AsJson, check_output, grouped
from textkin.cli.output import note, print_json, print_table, progress_bar, say
from textkin.errors import InvalidValue
from textkin.files import write_private
from textkin.plurals import counted

if TYPE_CHECKING:
    from textkin.fingerprint.evaluation import Evaluation
    from textkin.fingerprint.tasks import Examples

_MOST_COMPARED = 6000  # About the paper's corpus; an RBF SVM's time grows with the square.
_SCORES = ("precision", "recall", "F-score")
_BAR = 30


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
    """Train on earlier messages and test on later ones, beside the baselines.

    With --preset paper, compare the paper's six classifiers in five folds instead.

    Example: textkin fingerprint evaluate chat.txt
    """
    if chart and training.preset != "paper":
        raise InvalidValue("--chart draws the paper's features", "add --preset paper")
    if chart:
        check_output(chart, inputs.paths)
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


def _compare(examples: "Examples", added: list[str], chart: Path | None, as_json: bool) -> None:
    from textkin.fingerprint.comparison import compare
    from textkin.fingerprint.features import feature_names, feature_table
    from textkin.fingerprint.splits import evenly

    if len(examples.texts) > _MOST_COMPARED:
        note(f"Comparing on {_MOST_COMPARED:,} of the messages, spread evenly over time.")
    texts, labels = (evenly(items, _MOST_COMPARED) for items in (examples.texts, examples.labels))
    with progress_bar() as progress:
        result = compare(
            feature_table(texts, added), labels, feature_names(added), progress=progress
        )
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

"""The fingerprint features command."""

from itertools import islice
from typing import TYPE_CHECKING, Any

from textkin.cli.fingerprint_options import Abbreviations, read_abbreviations
from textkin.cli.inputs import Inputs
from textkin.cli.options import AsJson, grouped
from textkin.cli.output import print_json, say

if TYPE_CHECKING:
    from collections.abc import Callable

    from textkin.arrays import Array

_BATCH = 2000


@grouped
def features(inputs: Inputs, abbreviations: Abbreviations = None, as_json: AsJson = False) -> None:
    """Print the paper's features as CSV, with a row for each message.

    Example: textkin fingerprint features chat.txt > features.csv
    """
    from textkin.affinity.tiling.graph_files import csv_cell
    from textkin.fingerprint.features import feature_names, feature_table

    added = read_abbreviations(abbreviations)
    names, messages = feature_names(added), iter(inputs.read())
    if not as_json:
        say(",".join(map(csv_cell, ["sender", *names])))
    while batch := list(islice(messages, _BATCH)):
        table = feature_table([message.text for message in batch], added)
        rows = _spelt(table, _short if as_json else lambda value: str(_short(value)))
        for message, row in zip(batch, rows, strict=True):
            if as_json:
                print_json({"sender": message.sender, **dict(zip(names, row, strict=True))})
            else:
                say(f"{csv_cell(message.sender)},{','.join(row)}")


def _spelt(table: "Array", spell: "Callable[[float], object]") -> list[list[Any]]:
    """Spell each distinct value once: most cells are 0, and the others repeat."""
    import numpy as np

    filled = table != 0
    values, places = np.unique(table[filled], return_inverse=True)
    codes = np.zeros(table.shape, dtype=np.intp)
    codes[filled] = places + 1
    spellings = np.array([spell(value) for value in (0.0, *values.tolist())], dtype=object)
    return list(spellings[codes].tolist())


def _short(value: float) -> float:
    return int(value) if value.is_integer() else round(value, 6)

"""What each part of the default wmd recipe is worth."""

from contextlib import nullcontext
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from benchmarks.corpora import HALVES, PARTY, TASKS, counted, wmd_accuracy
from benchmarks.harness import table
from textkin import Model, Recipe
from textkin.affinity import corpus
from textkin.affinity.vectors import usage
from textkin.progress import silent


def unchanged(model):
    return model


VARIANTS = {
    "The default": (nullcontext(), unchanged),
    "k=50": (nullcontext(), lambda model: model.using(Recipe(k=50))),
    "The paper's tf-idf words and count weights": (
        nullcontext(),
        lambda model: replace(model.using(Recipe(preset="paper", k=150)), has_senders=True),
    ),
    "No salience": (nullcontext(), lambda m: replace(m, salience=np.ones_like(m.salience))),
    "Expected rates from the corpus alone": (patch.object(corpus, "_PRIOR_SHARE", 0), unchanged),
    "Vectors without the usage part": (patch.object(usage, "_IDENTITY_WEIGHT", 100), unchanged),
    "Vectors without the identity part": (patch.object(usage, "_IDENTITY_WEIGHT", 1e-3), unchanged),
    "Leading axes not stretched": (patch.object(usage, "_LEAD", 0), unchanged),
}


def main():
    rows = []
    for title, (setting, change) in VARIANTS.items():
        rows.append([title])
        for name in (*PARTY, *HALVES):
            with setting:
                model = Model.from_counts(counted(name)[0], [], Recipe(), silent)
            rows[-1].append(f"{100 * wmd_accuracy(name, change(model)):.1f}")
    table(["Accuracy in %", *TASKS], rows)


if __name__ == "__main__":
    main()

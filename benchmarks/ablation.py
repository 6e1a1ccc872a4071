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


def thirds():
    """Split the representatives into three groups, in three random ways."""
    counts, _ = counted("house")
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(counts.senders))
        yield from (counts.select(order[start::3]) for start in range(3))


def main():
    rows = []
    for title, (setting, change) in VARIANTS.items():

        def accuracy(name, known, later=None, setting=setting, change=change):
            with setting:
                model = Model.from_counts(known, [], Recipe(), silent)
            return wmd_accuracy(name, change(model), known, later)

        found = [accuracy(name, *counted(name)) for name in (*PARTY, *HALVES)]
        found.append(np.mean([accuracy("house", group) for group in thirds()]))
        rows.append([title, *(f"{100 * share:.1f}" for share in found)])
    table(["Accuracy in %", *TASKS, "house party, in thirds"], rows)


if __name__ == "__main__":
    main()

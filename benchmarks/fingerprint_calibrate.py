"""Write the stock test for strangers, from nus and gitter. Run it after the style features change.

Each corpus is also measured against a background from the other, as other kinds of chat would be.
"""

import json

from benchmarks.fingerprint_cases import background, calibrate, cases, measured
from textkin.fingerprint.strangers import STOCK


def both():
    for corpus, other in (("nus", "gitter"), ("gitter", "nus")):
        made = cases(corpus, {2: 60, 5: 12, 20: 4}, seed=1)
        yield from measured(made[::2], None)
        yield from measured(made[1::2], background(other))


if __name__ == "__main__":
    stored = {
        name: values.round(5).tolist() for name, values in calibrate(both())._asdict().items()
    }
    STOCK.write_text(json.dumps(stored) + "\n", encoding="utf-8")

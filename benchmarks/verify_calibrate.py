"""Make the calibration that textkin ships, from the English of nus and from gitter."""

import json

from benchmarks.verify_cases import OTHER, background, measured
from textkin.fingerprint.verify.calibration import STOCK, Calibration


def main():
    # Users' chats are unlike the background's, so each corpus is measured under the other's.
    cases = [case for corpus in OTHER for case in measured(corpus, background(OTHER[corpus]), 15)]
    weights = vars(Calibration.fit(cases))
    rounded = {name: [float(f"{weight:.4g}") for weight in own] for name, own in weights.items()}
    STOCK.write_text(json.dumps(rounded) + "\n")


if __name__ == "__main__":
    main()

"""Write the stock style background from the `nus` and `gitter` corpora and wordfreq's rates.

python -m benchmarks.make_background
"""

import json
from dataclasses import asdict

import textkin
from benchmarks.harness import DATA
from textkin.fingerprint.splits import texts_by_sender
from textkin.style.alphabet import SMALL_WORDS
from textkin.style.background import STOCK, Background
from textkin.words.language import word_rates

CREDIT = (
    "Pooled from the NUS SMS Corpus (Chen and Kan 2013) and freeCodeCamp's gitter-history "
    "(BSD-3-Clause). Word rates are from wordfreq by Robyn Speer (CC BY-SA 4.0)."
)


def small_word_rates(language):
    known = word_rates(language)
    rates = {
        forms[0]: sum(known.get(form.lstrip("-"), 0) for form in forms)
        for forms in SMALL_WORDS[language]
    }
    return {word: float(f"{rate:.2g}") for word, rate in rates.items() if rate}


def main():
    paths = [*sorted((DATA / "nus").glob("*.zip")), DATA / "gitter" / "messages.jsonl.gz"]
    texts = {
        f"{path.name} {sender}": own
        for path in paths
        for sender, own in texts_by_sender(textkin.read(path)).items()
    }
    rates = {code: found for code in SMALL_WORDS if (found := small_word_rates(code))}
    made = Background.fit(texts, rates)
    stored = {"credit": CREDIT, **asdict(made)}
    STOCK.write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")), "utf-8")


if __name__ == "__main__":
    main()

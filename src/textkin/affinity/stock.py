"""The corpus-free lexicon of a language, built from wordfreq's rates."""

from textkin.errors import InvalidValue
from textkin.words.language import UNKNOWN, languages, stop_words, word_rates
from textkin.words.lexicon import RATE_UNIT, Lexicon

STOCK_SIZE = 30_000


def stock_lexicon(language: str) -> Lexicon:
    """Return a language's commonest words; its bytes are the same on every machine."""
    code = language.strip().lower().replace("_", "-").partition("-")[0]
    if code not in languages():
        name = "an unidentified language" if code == UNKNOWN else repr(language)
        raise InvalidValue(
            f"There is no stock lexicon for {name}",
            f"build a model from a corpus, or choose one of {', '.join(languages())}",
        )
    rates = {word: round(rate * RATE_UNIT) for word, rate in word_rates(code).items()}
    words = tuple(sorted(rates, key=lambda word: (-rates[word], word))[:STOCK_SIZE])
    return Lexicon(
        language=code,
        words=words,
        rates=tuple(rates[word] for word in words),
        frequencies=(0,) * len(words),
        documents=0,
        stop_words=stop_words(code),
    )

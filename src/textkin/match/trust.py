"""Which lexicons a device will profile its user against."""

from textkin.errors import Remedy
from textkin.match.digests import STOCK_DIGESTS
from textkin.match.errors import SmallLexicon, UntrustedLexicon
from textkin.words.lexicon import Lexicon

MIN_LEXICON_WORDS = 1000


def check_lexicon(lexicon: Lexicon, *, trust: bool = False) -> None:
    """Refuse a stranger's lexicon unless it is a stock one, or large and the user trusts it.

    Whoever makes the lexicon decides what a score measures: one that held only a few names would
    tell a partner whether you write them.
    """
    if lexicon.digest in STOCK_DIGESTS.values():
        return
    size = len(lexicon.words)
    if size < MIN_LEXICON_WORDS:
        raise SmallLexicon(
            f"The server's word list has {size:,} words, and with under {MIN_LEXICON_WORDS:,} "
            "a score could give single words away",
            "use another server",
            "match on style alone",
        )
    if not trust:
        raise UntrustedLexicon(
            f"The server has its own word list ({size:,} words), which could be made to probe "
            "for names",
            Remedy("say that you trust its operator", "trust_lexicon"),
            "match on style alone",
        )

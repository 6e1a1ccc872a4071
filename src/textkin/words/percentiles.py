"""What a private match's score means, beside scores measured on public chat."""

from textkin.words.lexicon import Lexicon


def reading(similarity: float, lexicon: Lexicon) -> str:
    """Say in a sentence what a private match's score means."""
    return f"{similarity:.2f}"

"""What each protocol gives away, in the words that a user sees before agreeing to it."""

from textkin.match.invitation import ProtocolName

DISCLOSURES: dict[ProtocolName, tuple[str, ...]] = {
    "private": (
        "Your messages, words and names stay on this device.",
        "Your partner learns the score. With a modified app they could instead test you for a few "
        "words of their choice, so match with people you trust that far.",
        "The server sees both network addresses and the time, but not the score.",
    ),
    "paper": (
        "The server receives every word that you have typed, names included, but not how often "
        "or in which order. It keeps them until you leave.",
        "The server can guess which of those words are most typical of you.",
        "Your partner receives your signature, and can read your most typical words back from it "
        "with a dictionary.",
    ),
}

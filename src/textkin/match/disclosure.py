"""What each measure gives away, in the words that a user sees before agreeing to it."""

DISCLOSURES: dict[str, tuple[str, ...]] = {
    "private": (
        "Your messages, names and subjects stay on this device.",
        "Your partner learns the score, and how unusual and how steady your way of typing is. "
        "By cheating they could learn a few habits, such as your language or how often you type "
        "“lol”, but they cannot test whether you write about something.",
        "The server sees both network addresses and the time, but not the score.",
    ),
    "subjects": (
        "If you also compare subjects, a partner who cheats can find out whether you often use a "
        "few words of their choice, such as an illness, a faith or a name.",
    ),
    "paper": (
        "The server receives every word that you have typed, names included, but not how often "
        "or in which order.",
        "The server can guess which of those words are most typical of you.",
        "Your partner receives your signature, and can read your most typical words back from it "
        "with a dictionary.",
    ),
}


def keeping(days: float | None) -> str:
    """Say how long a server keeps a vocabulary; an older one names no `days`."""
    if days is None:
        return "The server keeps your words until you erase them."
    return f"The server keeps your words until you erase them, or stay away for {days:g} days."

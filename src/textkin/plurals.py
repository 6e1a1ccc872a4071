"""Numbers with their nouns."""


def counted(count: int, one: str, many: str | None = None) -> str:
    """Return "1 word" or "1,200 words"; `many` is a plural that is not made with an s."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"

"""The escaping that X and Slack apply to typed text."""


def unescaped(text: str) -> str:
    """Undo the three entities once. `html.unescape` would also rewrite a typed ``&copy=2``."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

"""The posts and direct messages of an X (Twitter) archive."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import Any

from textkin.messages import summary
from textkin.messages.apps.entities import unescaped
from textkin.messages.context import Context
from textkin.messages.json_stream import JsonStream
from textkin.messages.message import Message
from textkin.messages.months import MONTHS
from textkin.messages.source import Source
from textkin.messages.times import in_utc


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield what one file holds. Other people are known only by their ids."""
    accounts = context.companions.nearest(source, "x account")
    account = context.once(_items, accounts[0])[0]["account"] if accounts else {}
    owner_id = account.get("accountId")
    owner = context.owner(("owner", owner_id), account.get("username"))
    notes = (
        context.once(_items, file) for file in context.companions.beside(source, "x note_tweet")
    )
    long_posts = {
        in_utc(datetime.fromisoformat(note["createdAt"])).replace(microsecond=0): note["core"]
        for items in notes
        for note in (item["noteTweet"] for item in items)
    }

    def messages(item: dict[str, Any]) -> Iterable[Message]:
        if "dmConversation" in item:
            return list(_direct(item["dmConversation"], owner_id, owner, context))
        post = item.get("tweet", item)
        text = post.get("full_text") or post.get("text", "")
        if text.startswith("RT @"):
            context.leave_out(summary.FORWARD)
            return ()
        time = _posted(post["created_at"])
        if typed := _post_text(text, post.get("entities", {}), long_posts.get(time)):
            return (Message(owner, typed, time, None, True),)
        context.leave_out(summary.MEDIA)
        return ()

    yield from chain.from_iterable(reversed(_items(source, messages)))


def _items(source: Source, reduce: Callable[[Any], Any] = dict) -> Any:
    pieces = source.pieces()
    return JsonStream(source, chain([next(pieces).partition("=")[2]], pieces)).document(reduce)


def _posted(text: str) -> datetime:
    """Read ``Mon Apr 04 12:00:05 +0000 2022``, which `strptime` would read by the locale."""
    if not text[:1].isdigit():
        _, month, day, clock, zone, year = text.split()
        text = f"{year}-{MONTHS[month.lower()]:02}-{day:0>2}T{clock}{zone}"
    return in_utc(datetime.fromisoformat(text))


def _post_text(text: str, entities: dict[str, Any], whole: dict[str, Any] | None) -> str:
    links = [(link["url"], link.get("expanded_url")) for link in entities.get("urls", [])]
    # The posts of a thread share their second, so the long text must also begin like this one.
    if whole and _first_word(whole["text"]) == _first_word(text):
        text = whole["text"]
        links += [(link["shortUrl"], link.get("expandedUrl")) for link in whole.get("urls", [])]
    return _as_typed(text, links, (media["url"] for media in entities.get("media", [])))


def _first_word(text: str) -> str:
    words = unescaped(text).replace("…", " ").split()
    return next((word for word in words if not word.startswith("@")), "")


def _as_typed(text: str, links: Iterable[tuple[str, str | None]], added: Iterable[str]) -> str:
    """Restore typed links, and remove those that the app added for attachments."""
    text = unescaped(text)
    for link in added:
        text = text.replace(f" {link}", "").replace(link, "")
    for short, expanded in links:
        text = text.replace(short, expanded or short) if short else text
    return text


def _direct(
    conversation: dict[str, Any], owner_id: str | None, owner: str, context: Context
) -> Iterator[Message]:
    for event in reversed(conversation["messages"]):
        if not (row := event.get("messageCreate")):
            context.leave_out(summary.REACTION if "reactionCreate" in event else summary.NOTICE)
            continue
        links = [(link["url"], link.get("expanded")) for link in row.get("urls", [])]
        added = [short for short, expanded in links if "/messages/media/" in (expanded or "")]
        if text := _as_typed(row.get("text", ""), links, added):
            own = row["senderId"] == owner_id if owner_id else None
            time = in_utc(datetime.fromisoformat(row["createdAt"]))
            sender = owner if own else str(row["senderId"])
            yield Message(sender, text, time, conversation.get("conversationId"), own)
        else:
            context.leave_out(summary.MEDIA)

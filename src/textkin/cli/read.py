"""The read command."""

import json
import sys
from itertools import islice, repeat
from typing import TYPE_CHECKING, Annotated

import typer

from textkin.cli.inputs import Inputs, Me, flag
from textkin.cli.options import grouped
from textkin.cli.output import escaped, note, progress_bar
from textkin.progress import silent

if TYPE_CHECKING:
    from textkin.messages import Message

commands = typer.Typer()

_quote = json.encoder.encode_basestring
_TRUTH = {True: "true", False: "false", None: "null"}


@commands.command()
@grouped
def read(
    inputs: Inputs,
    me: Me = None,
    as_json: Annotated[bool, typer.Option("--json", help="The output is always JSON.")] = False,
) -> None:
    """Print what people typed as JSON Lines, which is also an input format.

    With --me, print only that person's messages.

    Example: textkin read "WhatsApp Chat.zip" result.json > messages.jsonl
    """
    from textkin.messages import Summary, own_messages, stream

    summary = Summary()
    with progress_bar() as progress:
        options = inputs.options(summary, silent if sys.stdout.isatty() else progress)
        messages = stream(inputs.paths, **options)
        if me is not None:
            messages = iter(own_messages(messages, me))
        while lines := "".join(map(_line, islice(messages, 1000), repeat(summary.namesakes))):
            sys.stdout.write(escaped(lines))
        sys.stdout.flush()
    note(summary.text(flag))


def _line(message: "Message", namesakes: dict[str, str]) -> str:
    """Spell a message as `json.dumps` would, in a third of the time."""
    sender, text, time, conversation, own, address = message
    stamp = f'"{time.isoformat().replace("+00:00", "Z")}"' if time else "null"
    place = _quote(conversation) if conversation else "null"
    more = f', "address": {_quote(address)}' if address else ""
    if own is False and sender in namesakes:
        more += f', "numbered_sender": {_quote(sender)}'
        sender = namesakes[sender]
    return (
        f'{{"sender": {_quote(sender)}, "text": {_quote(text)}, "time": {stamp}, '
        f'"conversation": {place}, "own": {_TRUTH[own]}{more}}}\n'
    )

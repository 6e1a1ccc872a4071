"""The commands that ask whether an account is who it seems to be."""

import dataclasses
import os
import re
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from textkin.cli.inputs import Inputs, Reading
from textkin.cli.options import AsJson, grouped
from textkin.cli.output import note, print_json, progress_bar, say
from textkin.errors import InvalidValue
from textkin.plurals import counted

if TYPE_CHECKING:
    from textkin.fingerprint.verify.scans import Scan

scan = typer.Typer(
    no_args_is_help=True,
    help="""Search a chat for accounts that are not who they seem. It is evidence, not proof.

    Example: textkin scan doubles chat.txt
    """,
)
commands = typer.Typer()
commands.add_typer(scan, name="scan")

_ONE_WORD = re.compile(r"[!-~\xa1-\u2019]{1,20}")  # Not in scripts that have no spaces.
_FILE_NAME = re.compile(r"(?i)[^\s:]*(?:WhatsApp Chat .*)?\.(?:txt|zip|csv|tsv|jsonl?|xml|db|gz)")


@commands.command()
@grouped
def verify(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT... [TEXT...]",
            help="Exports with the sender's own messages; then those in question, each in quotes.",
        ),
    ],
    reading: Reading,
    sender: Annotated[str, typer.Option(metavar="NAME", help="Who they claim to be from.")],
    files: Annotated[
        list[Path] | None,
        typer.Option(
            "--input",
            metavar="FILE",
            help="The messages in question: one a line, a CSV or an export. - is standard input.",
        ),
    ] = None,
    writer: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose messages to check, of several in --input."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check whether messages are typed the way a sender types. It is evidence, not proof.

    Example: textkin verify chat.txt --sender Priya "Hi mum, new number." "Are you free?"
    """
    from textkin.fingerprint.questions import read_questions
    from textkin.fingerprint.splits import texts_by_sender
    from textkin.fingerprint.verify.verifier import Verifier, one_writer
    from textkin.messages import find_sender

    paths, asked = _split(arguments)
    if not (asked or files):
        file = f"put --input before {paths[-1]}" if paths[1:] else "give --input FILE"
        raise InvalidValue("There is no message to check", "add it in quotes", file)
    texts = texts_by_sender(reading.read_paths(paths))
    name = find_sender(sender, texts)
    if files:
        others = texts.keys() - {name}
        asked += one_writer(read_questions(*files, senders=True), others, writer=writer)
    answer = Verifier().fit(texts.pop(name), texts, name=name).check(asked)
    if as_json:
        print_json({"sender": name} | dataclasses.asdict(answer))
        return
    say(answer.sentence)
    for supports, title in (("same", "Like"), ("different", "Unlike")):
        if listed := [item.sentence for item in answer.evidence if item.supports == supports]:
            say("\n  ".join([f"\n{title} {name}:", *listed]))
    say(f"\n{answer.advice}")


def _split(arguments: list[str]) -> tuple[list[Path], list[str]]:
    """Take the leading arguments that name files as inputs, and the rest as texts."""
    # Path.exists raises on a text that is too long for a name, and "." is more likely a message.
    more = takewhile(lambda a: a.strip("./") and os.path.exists(a), arguments[1:])  # noqa: PTH110
    paths = [Path(arguments[0]), *map(Path, more)]
    # Bytes that are not text reach Python as lone surrogates, which cannot be printed.
    texts = [text.encode(errors="replace").decode() for text in arguments[len(paths) :]]
    if name := next(filter(_FILE_NAME.fullmatch, texts), None):
        raise InvalidValue(
            f"{name} looks like a file, but is missing or comes after a message",
            "check its name",
            "put --input before it",
        )
    if len(texts) > 3 and all(map(_ONE_WORD.fullmatch, texts)):
        raise InvalidValue(
            "Every message is one word", "put quotes round each whole message", "use --input"
        )
    return paths, texts


@scan.command()
@grouped
def doubles(inputs: Inputs, as_json: AsJson = False) -> None:
    """Find accounts that are probably one person.

    Example: textkin scan doubles chat.txt
    """
    from textkin.fingerprint.verify.scans import find_doubles

    messages = inputs.read()
    with progress_bar() as progress:
        found = find_doubles(messages, progress=progress)
    _print_scan(found, "same", "Relatives and close friends can type alike.", as_json)


@scan.command()
@grouped
def changes(inputs: Inputs, as_json: AsJson = False) -> None:
    """Find the date at which an account began to type like someone else.

    Example: textkin scan changes chat.txt
    """
    from textkin.fingerprint.verify.scans import find_changes

    messages = inputs.read()
    with progress_bar() as progress:
        found = find_changes(messages, progress=progress)
    _print_scan(found, "different", "A new phone or keyboard can look the same.", as_json)


def _print_scan(found: "Scan[Any]", supports: str, doubt: str, as_json: bool) -> None:
    if as_json:
        result = dataclasses.asdict(found)
        for finding in result["findings"]:
            if finding.get("time"):
                finding["time"] = finding["time"].isoformat()
        print_json(result)
        return
    for finding in found.findings:
        listed = [item.sentence for item in finding.evidence if item.supports == supports]
        say("\n  ".join([finding.sentence, *listed]) + "\n")
    if found.findings:
        say(f"This is evidence, not proof. {doubt}")
    else:
        among = counted(len(found.checked), "sender")
        say(f"Nothing found among {among}. That clears nobody: some real cases are missed.")
    if found.skipped:
        note(f"Skipped {counted(len(found.skipped), 'sender')} with too few messages.")

"""The match and leave commands."""

import io
import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from textkin.cli.inputs import Inputs, Me
from textkin.cli.options import AsJson, grouped
from textkin.cli.output import note, print_json, say
from textkin.errors import InvalidValue

if TYPE_CHECKING:
    from textkin.client import Client
    from textkin.match import Invitation, PaperSignature
    from textkin.match.exchange import Entrant

commands = typer.Typer()

_PAPER = "The paper's protocol"

Accounts = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        envvar="TEXTKIN_ACCOUNTS",
        help="The folder of your accounts with servers.",
        show_default="in your settings folder",
        rich_help_panel=_PAPER,
    ),
]


@dataclass(frozen=True, kw_only=True)
class Meeting:
    """Where to match, and on what terms."""

    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Invite someone through this server.")
    ] = None
    join: Annotated[str | None, typer.Option(metavar="LINK", help="Accept this invitation.")] = None
    protocol: Annotated[
        Literal["private", "paper"],
        typer.Option(help="paper sends your vocabulary to the server, and shows your top words."),
    ] = "private"
    trust_lexicon: Annotated[
        bool, typer.Option("--trust-lexicon", help="Accept a server's own lexicon.")
    ] = False
    patience: Annotated[
        int,
        typer.Option(min=1, metavar="SECONDS", help="How long a partner may be silent mid-match."),
    ] = 120

    def place(self) -> "tuple[str, Invitation | None]":
        """Return the server's address, and the invitation if there is one."""
        from textkin.match import read_link

        if self.server is not None and self.join is None:
            return self.server, None
        if self.join is None or self.server is not None:
            raise InvalidValue("Give either --server URL to invite someone, or --join LINK.")
        address, invitation = read_link(self.join)
        if invitation.protocol == "paper" != self.protocol:
            raise InvalidValue(
                "This invitation is for the paper's protocol, which sends your vocabulary to the "
                "server and shows your partner your top words",
                "add --protocol paper to agree",
            )
        if invitation.protocol != self.protocol:
            raise InvalidValue("This invitation is for a private match", "leave out --protocol")
        return address, invitation


@dataclass(frozen=True, kw_only=True)
class Signing:
    """How to get a signature under the paper's protocol."""

    k: Annotated[
        int, typer.Option("--k", "-k", help="Words in your signature.", rich_help_panel=_PAPER)
    ] = 50
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="Do not invite, but write your signature here, for textkin compare.",
            rich_help_panel=_PAPER,
        ),
    ] = None
    accounts: Accounts = None

    def sign(self, client: "Client", bag: dict[str, int], sender: str) -> "PaperSignature":
        """Return a sender's up-to-date signature, registering them if they are new."""
        from textkin.client import account_in

        account = account_in(_folder(self.accounts), client, sender)
        leaving = f"textkin leave --server {client.connection.address}"
        folder = " (with the same --accounts)" if self.accounts else ""
        note(f"To erase your words there{folder}: {leaving}")
        return account.signature(bag, k=self.k)


@commands.command()
@grouped
def match(
    *, inputs: Inputs, me: Me = None, meeting: Meeting, signing: Signing, as_json: AsJson = False
) -> None:
    """Learn how alike you and one other person text, without showing them your words.

    Example: textkin match "WhatsApp Chat.zip" --me Ana --server http://127.0.0.1:8000
    """
    from textkin.files import write_private
    from textkin.match import Profile
    from textkin.match.disclosure import DISCLOSURES
    from textkin.match.paper import PAPER_READING
    from textkin.messages import own_messages
    from textkin.words.percentiles import reading
    from textkin.words.tokens import count_words

    address, invitation = meeting.place()
    if signing.output and (invitation or meeting.protocol != "paper"):
        raise InvalidValue("-o writes a signature", "use it with --server and --protocol paper")
    if signing.k != Signing.k and meeting.protocol != "paper":
        raise InvalidValue("A private match uses all your words", "leave out --k")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the partner is told.
    with _connect(address) as client:
        own = own_messages(inputs.read(), me)
        bag = count_words(message.text for message in own)
        if invitation:
            client.check(invitation)
        elif meeting.protocol == "paper":
            client.paper_info()
        note("\n".join(DISCLOSURES[meeting.protocol]))
        if meeting.protocol == "private":
            lexicon = client.lexicon(trust=meeting.trust_lexicon)
            similarity = _meet(client, Profile.of(bag, lexicon), meeting, as_json)
            meaning = reading(similarity, lexicon)
        else:
            signature = signing.sign(client, bag, min((m.sender for m in own), default=""))
            if signing.output:
                write_private(signing.output, signature.to_bytes())
                if as_json:
                    print_json({"output": str(signing.output), "model": signature.basis})
                else:
                    note(f"Wrote {signing.output}.")
                return
            similarity = _meet(client, signature, meeting, as_json)
            meaning = PAPER_READING
    if as_json:
        print_json({"similarity": similarity, "protocol": meeting.protocol, "reading": meaning})
    else:
        say(f"Similarity: {similarity:.3f}\n{meaning}")


@commands.command()
def leave(
    server: Annotated[str, typer.Option(metavar="URL", help="The server to leave.")],
    accounts: Accounts = None,
    as_json: AsJson = False,
) -> None:
    """Erase the vocabulary that match --protocol paper gave to a server.

    Example: textkin leave --server http://127.0.0.1:8000
    """
    from textkin.client import accounts_in

    with _connect(server) as client:
        address, folder = client.connection.address, _folder(accounts)
        found = accounts_in(folder, client)
        if not found:
            raise InvalidValue(
                f"{folder} holds no account with {address}",
                "give the address exactly as you used it to match",
            )
        for account in found:
            account.leave()
    if as_json:
        print_json({"server": address, "accounts": len(found)})
    else:
        say(f"{address} has erased your vocabulary, and your account is gone from this computer.")


def _connect(address: str) -> "Client":
    from textkin.client import Client

    # httpx imports its own command line if it can, which triples its start-up time.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    return Client(address)


def _folder(accounts: Path | None) -> Path:
    return accounts or Path(typer.get_app_dir("textkin"), "accounts")


def _meet(client: "Client", entrant: "Entrant", meeting: Meeting, as_json: bool) -> float:
    with client.join(meeting.join, entrant) if meeting.join else client.invite(entrant) as pending:
        if not meeting.join:
            _show_invitation(pending.link, as_json)
        return pending.wait(
            progress=lambda stage, *_: note(f"{stage}..."), patience=meeting.patience
        )


def _show_invitation(link: str, as_json: bool) -> None:
    if as_json:
        print_json({"link": link})
        return
    import segno
    from rich.console import Console

    from textkin.client.http import is_local

    drawing = io.StringIO()
    segno.make_qr(link).terminal(drawing, compact=True)
    # The blocks are the code's light modules, so the terminal's own colours will not do.
    Console(stderr=True).out(drawing.getvalue(), style="bright_white on black", end="")
    if is_local(link):
        note("This link opens only on this computer; a phone needs a server with a public URL:")
    else:
        note("Let one person scan this code, or send them the link:")
    say(link)
    sys.stdout.flush()

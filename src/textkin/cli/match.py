"""The match and leave commands."""

import io
import signal
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from textkin.cli.inputs import Inputs, Me
from textkin.cli.options import AsJson, grouped
from textkin.cli.output import note, print_json, say
from textkin.errors import InvalidValue

if TYPE_CHECKING:
    from textkin.client import Client, PendingMatch
    from textkin.match import Invitation, PaperSignature, Profile
    from textkin.match.measures import Entrant
    from textkin.messages import Message

commands = typer.Typer()

_PAPER = "The paper's protocol"

Accounts = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        envvar="TEXTKIN_ACCOUNTS",
        help="The folder of your accounts with servers, and of interrupted matches.",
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
    subjects: Annotated[
        bool,
        typer.Option(
            "--subjects",
            help="Also compare what you write about, if your partner agrees too. A partner who "
            "cheats could then test whether you often use a few words of their choice.",
        ),
    ] = False
    trust_lexicon: Annotated[
        bool,
        typer.Option("--trust-lexicon", help="With --subjects, accept a server's own word list."),
    ] = False
    patience: Annotated[
        int,
        typer.Option(min=1, metavar="SECONDS", help="How long a partner may be silent mid-match."),
    ] = 120

    def place(self) -> "tuple[str, Invitation | None]":
        """Return the server's address, and the invitation if there is one."""
        from textkin.match import read_link

        if self.subjects and self.protocol == "paper":
            raise InvalidValue("The paper's protocol compares only words", "leave out --subjects")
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

    def profile(
        self, client: "Client", own: "list[Message]", invitation: "Invitation | None"
    ) -> "Profile":
        """Say what a private match discloses, and profile what the user agrees to."""
        from textkin.match import Profile
        from textkin.match.disclosure import DISCLOSURES

        note("\n".join(DISCLOSURES["private"]))
        lexicon = None
        if "subjects" in invitation.measures if invitation else self.subjects:
            if not self.subjects:
                note("Your partner offers to compare subjects too, which --subjects agrees to.")
            note("\n".join(DISCLOSURES["subjects"]))
            if _agrees(self.subjects):
                lexicon = client.lexicon(trust=self.trust_lexicon)
        return Profile.from_texts([message.text for message in own], subjects=lexicon)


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

    def sign(self, client: "Client", own: "list[Message]") -> "PaperSignature":
        """Return a sender's up-to-date signature, registering them if they are new."""
        from textkin.client import account_in
        from textkin.match.disclosure import DISCLOSURES, keeping
        from textkin.words.profile import require_words
        from textkin.words.tokens import count_words

        bag, paper = count_words(message.text for message in own), client.paper_info()
        require_words(bag, client.unchecked_lexicon())
        account = account_in(_folder(self.accounts), client, min(m.sender for m in own))
        note("\n".join([*DISCLOSURES["paper"], keeping(paper.keep_days)]))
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
    from textkin.client.folder import take_up
    from textkin.files import write_private
    from textkin.match import Match
    from textkin.messages import in_time_order, own_messages

    address, invitation = meeting.place()
    if signing.output and (invitation or meeting.protocol != "paper"):
        raise InvalidValue("-o writes a signature", "use it with --server and --protocol paper")
    if signing.k != Signing.k and meeting.protocol != "paper":
        raise InvalidValue("A private match has no signature", "leave out --k")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the partner is told.
    folder = _folder(signing.accounts)
    with _connect(address) as client:
        if not (pending := take_up(folder, client, invitation)):
            own = in_time_order(own_messages(inputs.read(), me))
            if invitation:
                client.check(invitation)
            entrant: Entrant
            if meeting.protocol == "private":
                entrant = meeting.profile(client, own, invitation)
            else:
                entrant = signature = signing.sign(client, own)
                if signing.output:
                    write_private(signing.output, signature.to_bytes())
                    if as_json:
                        print_json({"output": str(signing.output), "model": signature.basis})
                    else:
                        note(f"Wrote {signing.output}.")
                    return
            side = Match.join(invitation.code, entrant) if invitation else Match.invite(entrant)
            pending = client.prepare(side)
        _meet(pending, meeting, folder, as_json)
    _show_scores(pending, meeting, as_json)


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


def _agrees(default: bool) -> bool:
    """Ask at a terminal. A script has said all that it will, in its options."""
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return default
    return typer.confirm("Compare subjects too?", default=default, err=True)


def _meet(pending: "PendingMatch", meeting: Meeting, folder: Path, as_json: bool) -> None:
    from textkin.client.folder import put_aside
    from textkin.match.errors import ServerUnreachable

    has_link = bool(meeting.join)
    try:
        pending.enter()
        if not has_link:
            _show_invitation(pending.link, as_json)
            has_link = True
        pending.wait(progress=lambda stage, *_: note(f"{stage}..."), patience=meeting.patience)
    except ServerUnreachable as error:
        if not has_link:
            raise
        put_aside(folder, pending)
        again = "the same command" if meeting.join else "it with --join LINK in place of --server"
        raise ServerUnreachable(error.cause, f"run {again} to carry on with this match") from error
    except BaseException:
        pending.leave()
        raise


def _show_scores(pending: "PendingMatch", meeting: Meeting, as_json: bool) -> None:
    first = next(iter(pending.scores.values()))
    if meeting.subjects and "subjects" not in pending.scores:
        note("Subjects were not compared, as you did not both choose that.")
    if as_json:
        scores = {measure: asdict(score) for measure, score in pending.scores.items()}
        print_json({**asdict(first), "protocol": meeting.protocol, "scores": scores})
        return
    for measure, score in pending.scores.items():
        title = "Similarity" if score is first else f"Similarity of {measure}"
        low, high = score.interval
        say(f"{title}: {score.similarity:.3f} (likely {low:.2f} to {high:.2f})\n{score.reading}")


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

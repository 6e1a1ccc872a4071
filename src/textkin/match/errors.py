"""The ways in which a match fails. None of their texts holds a link, which is a secret."""

from textkin.errors import TextkinError


class MatchFailed(TextkinError):
    """A match ended without a score."""


class InvalidLink(MatchFailed, ValueError):
    """The text is not a whole invitation that this textkin can accept."""


class NothingInCommon(InvalidLink):
    """The inviter and the joiner have agreed to no measure that is the same."""


class LinkExpired(MatchFailed):
    """The server has no such invitation any more."""


class LinkUsed(MatchFailed):
    """Somebody has accepted the invitation already."""


class PartnerLeft(MatchFailed):
    """The partner withdrew before the match was over."""


class Declined(PartnerLeft):
    """Someone opened the invitation, and left before sending anything."""


class PartnerSilent(MatchFailed):
    """The partner has not answered in time. Waiting again is safe."""


class DamagedEnvelope(MatchFailed):
    """An envelope was altered, or is not the one that the partner has to send next."""


class UntrustedLexicon(MatchFailed):
    """The lexicon is not a stock one, and the user has not agreed to it."""


class SmallLexicon(MatchFailed):
    """The lexicon has so few words that no consent makes it safe."""


class ServerUnreachable(MatchFailed):
    """The server gave no answer, also after retries. Trying again is safe."""


class ServerRefused(MatchFailed):
    """The server answered with a refusal, or with something that is not textkin's API."""


class UnknownAccount(ServerRefused):
    """The server does not know the token of an account for the paper's protocol."""

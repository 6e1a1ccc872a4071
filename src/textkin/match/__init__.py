"""Two people learn how alike they are: bytes in, bytes out."""

from textkin.match.errors import MatchFailed
from textkin.match.exchange import Match
from textkin.match.invitation import Invitation, read_link
from textkin.match.paper import PaperSignature
from textkin.match.private import Profile
from textkin.match.scores import MatchScore
from textkin.match.trust import check_lexicon

__all__ = [
    "Invitation",
    "Match",
    "MatchFailed",
    "MatchScore",
    "PaperSignature",
    "Profile",
    "check_lexicon",
    "read_link",
]

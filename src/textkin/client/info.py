"""What a server says about itself."""

import json
import re
from dataclasses import dataclass

from textkin.client.http import server_address


@dataclass(frozen=True)
class PaperInfo:
    """The paper's backend. `embedding` and `frequencies` are stamps that change when those do."""

    embedding: str
    frequencies: str
    min_share: float
    max_vocabulary: int


@dataclass(frozen=True)
class ServerInfo:
    """`lexicon` is a digest; `paper` is None unless the operator has turned that protocol on."""

    protocols: tuple[str, ...]
    public_url: str | None
    language: str
    lexicon: str
    paper: PaperInfo | None

    @classmethod
    def from_json(cls, body: bytes) -> "ServerInfo":
        """Read the answer to ``GET /v1/info``."""
        said = json.loads(body)
        if not re.fullmatch("[0-9a-f]{64}", said["lexicon"]):
            raise ValueError
        paper = said["paper"]
        if paper and not paper["embedding"].isascii():
            raise ValueError
        return cls(
            protocols=tuple(said["protocols"]),
            public_url=server_address(said["public_url"]) if said["public_url"] else None,
            language=str(said["language"]),
            lexicon=said["lexicon"],
            paper=PaperInfo(
                embedding=str(paper["embedding"]),
                frequencies=str(paper["frequencies"]),
                min_share=float(paper["min_share"]),
                max_vocabulary=int(paper["max_vocabulary"]),
            )
            if paper
            else None,
        )

"""What a server says about itself."""

import json
import re
from dataclasses import dataclass

from textkin.client.http import is_address


@dataclass(frozen=True)
class PaperInfo:
    """The paper's backend. `embedding` and `frequencies` are stamps that change when those do."""

    embedding: str
    frequencies: str
    min_share: float
    max_vocabulary: int
    keep_days: float | None


@dataclass(frozen=True)
class ServerInfo:
    """`lexicon` is a digest; `paper` is None unless the operator has turned that protocol on."""

    public_url: str | None
    lexicon: str
    paper: PaperInfo | None

    @classmethod
    def from_json(cls, body: bytes) -> "ServerInfo":
        """Read the answer to ``GET /v1/info``."""
        said = json.loads(body)
        public_url, paper = said["public_url"], said["paper"]
        if not re.fullmatch("[0-9a-f]{64}", said["lexicon"]):
            raise ValueError
        if public_url is not None and not is_address(public_url):
            raise ValueError
        if paper and not paper["embedding"].isascii():
            raise ValueError
        return cls(
            public_url=public_url,
            lexicon=said["lexicon"],
            paper=PaperInfo(
                embedding=str(paper["embedding"]),
                frequencies=str(paper["frequencies"]),
                min_share=float(paper["min_share"]),
                max_vocabulary=int(paper["max_vocabulary"]),
                keep_days=float(paper["keep_days"]) if "keep_days" in paper else None,
            )
            if paper
            else None,
        )

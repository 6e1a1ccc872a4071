"""What an operator chooses, and the limits that are fixed."""

import ipaddress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from textkin.errors import InvalidValue, Remedy

MAX_ENVELOPE_BYTES = 256 * 1024
MAX_VOCABULARY_BYTES = 4 * 1024 * 1024
MAX_VOCABULARY = 100_000
MAX_VECTOR_WORDS = 2_000
MAX_WAIT_SECONDS = 30


@dataclass(frozen=True, kw_only=True)
class RelaySettings:
    """The seconds that a mailbox lasts, how many may exist, and how many an address may open."""

    lifetime: int = 900
    max_mailboxes: int = 50_000
    rate_limit: int = 2_000


@dataclass(frozen=True, kw_only=True)
class PaperSettings:
    """How the paper's backend publishes counts and hands out vectors."""

    min_share: float = 0.05
    batch: int = 10
    jitter: float = 0.05
    quota: int = 5_000
    reference_users: bool = True
    keep_days: float = 30

    def __post_init__(self) -> None:
        for setting in ("min_share", "jitter"):
            if not 0 <= (share := getattr(self, setting)) <= 1:
                raise InvalidValue(
                    f"{share:g} is not a fraction", Remedy("give a number from 0 to 1", setting)
                )
        if not 0 < self.keep_days <= 3650:
            raise InvalidValue(
                f"A vocabulary cannot be kept for {self.keep_days:g} days",
                Remedy("give more than 0 and at most 3,650", "keep_days"),
            )


@dataclass(frozen=True, kw_only=True)
class Listener:
    """Where the server listens, and how it is reached from outside."""

    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    trusted_proxy: list[str] | None = None
    workers: int = 1

    def __post_init__(self) -> None:
        from textkin.client.http import is_address

        if self.tls_key and not self.tls_cert:
            raise InvalidValue("A key needs its certificate", Remedy("give that too", "tls_cert"))
        if self.public_url is not None and not is_address(self.public_url):
            raise InvalidValue(
                f"{self.public_url} is not a plain web address",
                Remedy("write it like https://match.example.org", "public_url"),
            )
        for proxy in self.trusted_proxy or ():
            try:
                ipaddress.ip_network(proxy)
            except ValueError:
                raise InvalidValue(
                    f"{proxy} is not an IP address or network",
                    Remedy("write it like 127.0.0.1 or 10.0.0.0/24", "trusted_proxy"),
                ) from None

    @property
    def link_base(self) -> str | None:
        """The public URL with one slash at its end."""
        return self.public_url and self.public_url.rstrip("/") + "/"

    def local_url(self, port: int) -> str:
        """Return the address that is listened on, once the port is known."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'https' if self.tls_cert else 'http'}://{host}:{port}"

    def warning(self) -> InvalidValue | None:
        """Say why links will not reach a phone, or not safely, if that is so."""
        from textkin.client.http import is_local

        address = self.public_url or self.local_url(self.port)
        if is_local(address):
            return InvalidValue(
                "Links from this server open only on this computer, and cannot reach a phone",
                Remedy("for that, serve it over HTTPS and give its public address", "public_url"),
            )
        if urlsplit(address).scheme == "http":
            return InvalidValue(
                "Links from this server use plain HTTP, so others on the network could alter the "
                "page that reads people's messages",
                "serve it over HTTPS (see docs/server.md)",
            )
        if not self.public_url:
            return InvalidValue(
                "Links will name the address that the inviter used, which a phone may not reach",
                Remedy("give its public address", "public_url"),
            )
        return None

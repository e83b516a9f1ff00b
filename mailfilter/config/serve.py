"""Settings of the running service: its listeners, next hop, access rules and limits."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from mailfilter.config.addresses import parse_address, parse_hop
from mailfilter.config.section import Section

MAX_WORKERS = 64

Count = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0, le=86400)]
Name = Annotated[str, Meta(pattern=r"^[\w-][\w.-]*\Z")]


class ServeSettings(Section, frozen=True):
    listen: str | bool = "127.0.0.1:10025"  # or off, which YAML reads as false
    next_hop: str | None = None
    web: str | None = None
    milter: str | None = None
    spamd: str | None = None
    hostname: Name | None = None
    workers: Annotated[int, Meta(ge=1, le=MAX_WORKERS)] | None = None

    trusted_networks: tuple[str, ...] = ()
    local_domains: tuple[Name, ...] = ()

    tls_certificate: Path | None = None
    tls_key: Path | None = None
    next_hop_starttls: bool = False
    next_hop_verify: bool = True
    next_hop_authorities: Path | None = None

    max_message_bytes: Count = 50 * 1024 * 1024
    max_recipients: Count = 1000
    max_connections: Count = 500
    idle_seconds: Seconds = 300
    next_hop_seconds: Seconds = 90  # under the 100 that Postfix waits for a before-queue filter
    analysis_seconds: Seconds = 5
    drain_seconds: Seconds = 60

    @property
    def relay_address(self) -> str | None:
        return None if self.listen in (False, "off") else str(self.listen)

    def __post_init__(self) -> None:
        _check("listen", self.relay_address, parse_address)
        for key in ("web", "milter", "spamd"):
            _check(key, getattr(self, key), parse_address)
        _check("next_hop", self.next_hop, parse_hop)
        for network in self.trusted_networks:
            _check("trusted_networks", network, _check_network)
        if self.tls_key and not self.tls_certificate:
            raise ValueError("tls_key has no certificate; set tls_certificate too")
        if self.next_hop_authorities and not self.next_hop_starttls:
            raise ValueError("next_hop_authorities has no effect; set next_hop_starttls to true")


def _check(key: str, value: str | None, parse: Callable[[str], object]) -> None:
    try:
        if value is not None:
            parse(value)
    except ValueError as mend:
        raise ValueError(f"{key} cannot be {value!r}; {mend}") from None


def _check_network(text: str) -> None:
    import ipaddress  # only here, to keep it out of every command's start-up

    try:
        network = ipaddress.ip_network(text, strict=False)
    except ValueError:
        raise ValueError("write it like 192.0.2.0/24") from None
    if network.prefixlen == 0:
        raise ValueError("that would be an open relay: list your own networks, or set local_domains")

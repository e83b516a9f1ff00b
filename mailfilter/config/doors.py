"""Settings of the milter, spamd and control doors."""

import ipaddress
from pathlib import Path

from mailfilter.config.section import Section


class DoorSettings(Section, frozen=True):
    control: Path | None = None
    delegates: tuple[str, ...] = ()
    milter_own_hosts: tuple[str, ...] = ("127.0.0.1", "::1")
    spamd_tell: bool = False

    def __post_init__(self) -> None:
        for network in self.milter_own_hosts:
            try:
                ipaddress.ip_network(network, strict=False)
            except ValueError:
                raise ValueError(f"milter_own_hosts has {network!r}; write it like 192.0.2.0/24") from None

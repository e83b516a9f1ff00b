"""Who may connect, and whom they may write to. These rules are what keeps the relay from being open."""

import ipaddress
import re
from functools import lru_cache

from mailfilter.config.addresses import ascii_domain
from mailfilter.config.serve import ServeSettings

_LOOPBACK = ("127.0.0.0/8", "::1")
# A next hop that trusts us would route user%far@local, far!user@local or "user@far"@local onward.
_ROUTING = re.compile(r"[%!@]")


class Access:
    def __init__(self, settings: ServeSettings) -> None:
        networks = settings.trusted_networks or _LOOPBACK
        self._networks = [ipaddress.ip_network(text, strict=False) for text in networks]
        self._trusts_host = lru_cache(1024)(self._in_networks)
        self._domains = {ascii_domain(domain) for domain in settings.local_domains}

    @property
    def open_to_strangers(self) -> bool:
        return bool(self._domains)

    def trusts(self, peer: object) -> bool:
        """`peer` is a socket's peer name. A Unix socket is guarded by its folder's permissions."""
        if isinstance(peer, tuple):
            return self._trusts_host(peer[0])
        return peer is not None  # None is a client that has already gone

    def _in_networks(self, host: str) -> bool:
        address = ipaddress.ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return any(address in network for network in self._networks)

    def is_local(self, recipient: str) -> bool:
        """May a stranger write to this address?"""
        local_part, _, domain = recipient.rpartition("@")
        if not local_part:
            return recipient.lower() == "postmaster"  # RFC 5321 section 4.5.1
        return ascii_domain(domain) in self._domains and not _ROUTING.search(local_part)

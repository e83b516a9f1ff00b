"""Who has models of their own, and which addresses are theirs."""

import os
from collections.abc import Iterable
from functools import cached_property

from mailfilter.config.addresses import ascii_domain
from mailfilter.config.section import Section
from mailfilter.errors import Failure

SITE = ""  # the owner of the models that everyone shares


class UserSettings(Section, frozen=True, dict=True):
    accounts: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 (msgspec copies an empty default)
    domains: tuple[str, ...] = ()
    detail_separators: str = "+"
    share_lessons: bool = False

    def __post_init__(self) -> None:
        if SITE in self.accounts:
            raise ValueError("accounts has an empty name; give the user one")
        claimed = [
            address
            for name, addresses in self.accounts.items()
            for address in {*map(_plain, (name, *addresses))}
        ]
        if len(claimed) > len(set(claimed)):
            twice = next(address for address in claimed if claimed.count(address) > 1)
            raise ValueError(f"accounts lists {twice} twice; give it to one user")

    @property
    def configured(self) -> bool:
        return bool(self.accounts or self.domains)

    def owner_of(self, recipients: Iterable[str]) -> str:
        """The one user behind these addresses or names; SITE if they are several, or nobody's."""
        if not self.configured:
            return SITE
        owners = {self._owner(_plain(recipient)) for recipient in recipients}
        return owners.pop() if len(owners) == 1 else SITE

    def named(self, name: str | None) -> str:
        """The owner that `--user NAME` means. With no users configured there is one model."""
        if not name or not self.configured:
            return SITE
        if owner := self.owner_of([name]):
            return owner
        raise Failure(f"{name!r} is not a user; add it under users.accounts in the config", os.EX_NOUSER)

    @cached_property
    def _owners(self) -> dict[str, str]:
        return {
            _plain(address): name.lower()
            for name, addresses in self.accounts.items()
            for address in (name, *addresses)
        }

    @cached_property
    def _domains(self) -> set[str]:
        return set(map(ascii_domain, self.domains))

    def _owner(self, address: str) -> str:
        if address in self._owners:
            return self._owners[address]
        local, _, domain = address.rpartition("@")
        for separator in self.detail_separators:
            local = local.partition(separator)[0]
        plain = f"{local}@{domain}"
        ours = local and domain in self._domains
        return self._owners.get(plain, plain if ours else SITE)


def _plain(address: str) -> str:
    local, at, domain = address.lower().rpartition("@")
    return f"{local}@{ascii_domain(domain)}" if at else domain

"""For whom a local account may act on the control socket.

Root and the service's own account act for anyone, and alone teach a site that has users. A delegate,
such as Dovecot's account, acts for any user. Any other account acts for the user of its own name.
"""

import os

from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.doors.control_client import account_name
from mailfilter.errors import Failure


def owner_to_filter_for(config: Config, uid: int, user: str | None) -> str:
    """As in the relay, mail for someone who is not a user gets the site's verdict."""
    if _is_administrator(uid) or _is_delegate(config, uid):
        return config.users.owner_of([user or account_name(uid)])
    return _own_user(config, uid, user)


def owner_to_teach(config: Config, uid: int, user: str | None) -> str:
    if _is_administrator(uid):
        return config.users.named(user)
    if _is_delegate(config, uid):
        return named_user(config, user)
    if owner := _own_user(config, uid, user):
        return owner
    raise Failure(
        f"{account_name(uid)} may not teach; list it under users.accounts or doors.delegates", os.EX_NOPERM
    )


def named_user(config: Config, user: str | None) -> str:
    """The owner whom a trusted caller teaches. It is the site only where there are no users."""
    if config.users.configured and not user:
        raise Failure("only the administrator teaches the site; name a user", os.EX_NOPERM)
    return config.users.named(user)


def _own_user(config: Config, uid: int, user: str | None) -> str:
    account = account_name(uid)
    own = config.users.owner_of([account])
    if not user or user == account or not config.users.configured:
        return own
    if own != SITE and config.users.owner_of([user]) == own:
        return own
    # The same words whether or not that user exists.
    raise Failure(f"{account} may not act for {user}; see doors.delegates", os.EX_NOPERM)


def _is_administrator(uid: int) -> bool:
    return uid in (0, os.geteuid())


def _is_delegate(config: Config, uid: int) -> bool:
    return account_name(uid) in config.doors.delegates

"""Test the config, the state folder, the store, the dictionary and the next hop, and say how to mend each.

It sends no mail. Snapshots that are damaged or behind are made again from the ledger.

Example:
  sudo -u mailfilter mailfilter check
"""

import asyncio
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from mailfilter.config.addresses import HopUrl, parse_hop
from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.doors.smtp.maildir_hop import USER_PLACEHOLDER
from mailfilter.doors.smtp.pool import Pool
from mailfilter.doors.smtp.route import Route
from mailfilter.doors.smtp.tls import client_context
from mailfilter.errors import Failure
from mailfilter.learning.follower import publish_all
from mailfilter.service.exposure import check_addresses
from mailfilter.store.audit import audit_state, audit_store, require_writable
from mailfilter.store.database import exists
from mailfilter.store.snapshots import Snapshots
from mailfilter.text.display import printable
from mailfilter.text.japanese import tagger

_NEXT_HOP_SECONDS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--next-hop", dest="serve.next_hop", metavar="URL", help="try this one instead of the config's"
    )


def run(args: Namespace, config: Config) -> int:
    checks: dict[str, Callable[[Config], str]] = {
        "config": _config,
        "state": lambda config: audit_state(config.state),
        "store": audit_store,
        "models": _models,
        "dictionary": _dictionary,
        "next hop": _next_hop,
    }
    failed = False
    for name, check in checks.items():
        try:
            outcome, finding = "ok", check(config)
        except (Failure, OSError) as fault:
            outcome, finding, failed = "FAILED", str(fault), True
        print(f"{outcome:6}  {name:10}  {printable(finding)}", flush=True)
    return os.EX_CONFIG if failed else os.EX_OK


def _config(config: Config) -> str:
    """Every key was checked when the config was read. This is the rest of what `serve` would refuse."""
    Route(config)
    check_addresses(config)
    return "serve would accept it"


def _models(config: Config) -> str:
    if exists(config):
        publish_all(config)
    missing = Snapshots(config.state).get(SITE).spam.missing()
    return f"current; verdicts begin after {missing}" if missing else "current"


def _dictionary(_: Config) -> str:
    mend = "run `pip install --force-reinstall mecab-python3 unidic-lite`"
    try:
        words = tagger("-Owakati").parse("予算の会議").split()
    except (ImportError, RuntimeError) as error:
        raise Failure(f"MeCab cannot load its dictionary ({type(error).__name__}); {mend}") from error
    if words != ["予算", "の", "会議"]:
        raise Failure(f"MeCab splits Japanese wrongly; {mend}")
    return "MeCab reads Japanese"


def _next_hop(config: Config) -> str:
    if not config.serve.relay_address and not config.serve.next_hop:
        return "not needed, since serve.listen is off"
    route = Route(config)
    url = parse_hop(route.url)
    if url.scheme == "maildir":
        require_writable(Path(str(url.address).partition(USER_PLACEHOLDER)[0]).expanduser(), "serve.next_hop")
        unset = "" if config.serve.next_hop else "; behind a mail server, set serve.next_hop"
        return f"{route.url} can be written{unset}"
    try:
        asyncio.run(_greet(url, config, route.host_name))
    except OSError as error:
        cause = str(error) or "it does not answer"
        raise Failure(f"{route.url}: {cause}; start that server, or mend serve.next_hop") from error
    return f"{route.url} answers"


async def _greet(url: HopUrl, config: Config, host_name: str) -> None:
    settings = replace(config.serve, next_hop_seconds=min(config.serve.next_hop_seconds, _NEXT_HOP_SECONDS))
    client = await Pool(url, settings, host_name, client_context(settings)).open()
    await client.ask("QUIT")
    client.abort()

"""Run the relay, and any other doors that are asked for, until SIGTERM. SIGHUP reloads the config.

ADDR is HOST:PORT or unix:PATH. URL is smtp://HOST:PORT, lmtp://HOST:PORT, smtp://unix:PATH,
lmtp://unix:PATH or maildir:PATH.

Example:
  mailfilter serve --listen 127.0.0.1:10025 --next-hop smtp://127.0.0.1:10026
"""

import logging
from argparse import ArgumentParser, Namespace

from mailfilter.config.schema import Config

_ADDRESS_FLAGS = {
    "listen": "take mail by SMTP or LMTP here, or `off` (default: 127.0.0.1:10025)",
    "web": "serve the review pages, /metrics and /health here",
    "milter": "answer as a milter here",
    "spamd": "answer as SpamAssassin's spamd here",
}


def add_arguments(parser: ArgumentParser) -> None:
    for name, purpose in _ADDRESS_FLAGS.items():
        parser.add_argument(f"--{name}", dest=f"serve.{name}", metavar="ADDR", help=purpose)
    parser.add_argument(
        "--next-hop",
        dest="serve.next_hop",
        metavar="URL",
        help="where filtered mail goes (default: a Maildir in the state folder)",
    )
    parser.add_argument(
        "--require-next-hop", action="store_true", help="refuse to relay into that default Maildir"
    )
    parser.add_argument(
        "--workers", dest="serve.workers", type=int, metavar="N", help="processes (default: one a core)"
    )


def run(args: Namespace, config: Config) -> int:
    # Here, so that `--help` and shell completion need not load the whole service.
    from mailfilter.doors.log import LineFormatter
    from mailfilter.service.supervisor import Supervisor

    handler = logging.StreamHandler()
    handler.setFormatter(LineFormatter())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("mailfilter").setLevel(logging.INFO)
    Supervisor(config, args.require_next_hop).run(args.load_config)
    return 0

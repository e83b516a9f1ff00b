"""The relay's two ends, as the config describes them. Building one checks them and opens nothing."""

import os
import socket

from mailfilter.config.addresses import HopUrl, parse_hop
from mailfilter.config.schema import Config
from mailfilter.doors.smtp.hop import NextHop
from mailfilter.doors.smtp.maildir_hop import USER_PLACEHOLDER, MaildirHop
from mailfilter.doors.smtp.pool import Pool
from mailfilter.doors.smtp.server_hop import ServerHop
from mailfilter.doors.smtp.tls import client_context, server_context
from mailfilter.errors import Failure


class Route:
    def __init__(self, config: Config) -> None:
        self.host_name = config.serve.hostname or socket.gethostname()
        self.tls = server_context(config.serve)
        self.url = config.serve.next_hop or f"maildir:{config.state / 'Maildir'}"
        self.hop = self._next_hop(parse_hop(self.url), config)

    def _next_hop(self, url: HopUrl, config: Config) -> NextHop:
        if url.scheme != "maildir":
            pool = Pool(url, config.serve, self.host_name, client_context(config.serve))
            return ServerHop(pool, lmtp=url.scheme == "lmtp")
        if USER_PLACEHOLDER in self.url and not config.users.configured:
            raise Failure("serve.next_hop has {user}, but there are none; set users.accounts", os.EX_CONFIG)
        return MaildirHop(str(url.address), config.users, self.host_name)

"""A message that cannot be spooled is deferred at every door, with a line that says why."""

import os
import resource
from contextlib import suppress

from tests.support.daemons import free_port, public_folder
from tests.support.milter import Mta
from tests.support.relay import running_relay
from tests.support.site import SENDER, mail
from tests.support.spamc import spamc


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))


def test_a_full_disk_defers():
    raw, milter, spamd = mail("lunch") + b"x" * 1_100_000, free_port(), free_port()
    flags = ["--milter", f"127.0.0.1:{milter}", "--spamd", f"127.0.0.1:{spamd}"]
    with (
        public_folder() as folder,
        running_relay(folder, {"doors": {"control": f"{folder}/c"}}, *flags, preexec_fn=limit_files) as relay,
    ):
        spamc(spamd, raw, status=os.EX_IOERR)  # as spamc calls any refusal
        assert relay.logged("spamd: cannot keep the message")

        with Mta(milter) as mta, suppress(ConnectionError):
            mta.begin(SENDER)
            assert mta.finish(raw, SENDER) == [b""]
        assert relay.logged("milter: cannot keep the message")

        relay.command("filter", stdin=raw + bytes(1_000_000), status=os.EX_TEMPFAIL)
        assert "cannot keep the message" in relay.logged("door=control")[0]

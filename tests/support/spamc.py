"""Debian's spamc."""

import os
import subprocess

from tests.support.programs import require
from tests.support.site import SALES


def spamc(port, raw, *flags, user=SALES, status=0):
    """Its output. It reads no config, takes large messages, and fails rather than passing mail through."""
    command = [require("spamc"), "-F", os.devnull, "-s", "9000000", "-x", "-d", "127.0.0.1", "-p", str(port)]
    done = subprocess.run([*command, "-u", user, *flags], input=raw, capture_output=True)
    assert done.returncode == status, (done.returncode, done.stderr)
    return done.stdout

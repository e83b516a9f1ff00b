"""Sends message files to a relay on this machine: python3 examples/send.py FILE..."""

import smtplib
import sys
from pathlib import Path

with smtplib.SMTP("127.0.0.1", 10025) as relay:
    for name in sys.argv[1:]:
        lines = Path(name).read_bytes().splitlines()
        relay.sendmail("", "me@home.example", b"\r\n".join([*lines, b""]))
        print("sent", name)
